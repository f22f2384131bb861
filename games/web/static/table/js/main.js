// Shows the screen that the address names. A screen's work stops when its `signal` aborts.

import { watchInbox } from "./inbox.js";
import { Refusal, client } from "./kit/api.js";
import { h, loadArt, paint } from "./kit/dom.js";
import { config, overview } from "./kit/launch.js";
import { watchMaintenance } from "./kit/maintenance.js";
import { dismissDialogs, dismissToastsFor, toast } from "./kit/notices.js";
import { checkWhetherRegistered, isRegistered, session } from "./kit/session.js";
import { link, page } from "./kit/widgets.js";
import { explained } from "./kit/words.js";
import { markSection, onCoinsElsewhere, refreshBalance, showPlayer } from "./masthead.js";
import { accountScreen } from "./screens/account.js";
import { coursesScreen } from "./screens/courses.js";
import { devicesScreen } from "./screens/devices.js";
import { gameScreen, joinScreen } from "./screens/game.js";
import { historyScreen } from "./screens/history.js";
import { homeScreen } from "./screens/home.js";
import { lessonScreen } from "./screens/lesson.js";
import { messagesScreen } from "./screens/news/messages.js";
import { noticesScreen } from "./screens/notices.js";
import { friendsScreen } from "./screens/people/friends.js";
import { inviteScreen } from "./screens/people/invite.js";
import { playerScreen } from "./screens/people/player.js";
import { profileScreen } from "./screens/people/profile.js";
import { rankedScreen, seasonScreen } from "./screens/ranked.js";
import { replayScreen } from "./screens/replay.js";
import { reviewScreen, reviewedReplayScreen } from "./screens/review/review.js";
import { blocksScreen, reportScreen } from "./screens/safety.js";
import { shopScreen } from "./screens/shop.js";
import { rememberScreen, signedOutPage } from "./screens/sign-in.js";
import { tournamentScreen } from "./screens/tournament.js";
import { tournamentsScreen } from "./screens/tournaments.js";
import { walletScreen } from "./screens/wallet.js";
import { watchScreen } from "./screens/watch.js";

const ROUTES = [
  [/^$/, homeScreen],
  [/^account$/, accountScreen],
  [/^account\/devices$/, devicesScreen],
  [/^account\/blocks$/, blocksScreen],
  [/^account\/profile$/, profileScreen],
  [/^friends$/, friendsScreen],
  [/^invite\/(\w+)$/, inviteScreen],
  [/^players\/([\w-]+)$/, playerScreen],
  [/^messages$/, messagesScreen],
  [/^notices$/, noticesScreen],
  [/^shop$/, shopScreen],
  [/^wallet$/, walletScreen],
  [/^lessons$/, coursesScreen],
  [/^lessons\/([\w-]+)$/, lessonScreen],
  [/^(games|practice)$/, historyScreen],
  [/^games\/([\w-]+)$/, gameScreen],
  [/^games\/([\w-]+)\/replay$/, replayScreen],
  [/^games\/([\w-]+)\/review$/, reviewScreen],
  [/^games\/([\w-]+)\/review\/(\d+)$/, reviewedReplayScreen],
  [/^games\/([\w-]+)\/report$/, reportScreen],
  [/^join\/(\w+)$/, joinScreen],
  [/^ranked(?:\/([\w-]+))?$/, rankedScreen],
  [/^ranked\/([\w-]+)\/seasons\/(\d+)$/, seasonScreen],
  [/^tournaments$/, tournamentsScreen],
  [/^tournaments\/([\w-]+)$/, tournamentScreen],
  [/^watch$/, watchScreen],
];

const main = document.getElementById("screen");
let leaving = new AbortController();

async function route() {
  leaving.abort();
  dismissDialogs();
  dismissToastsFor(location.hash);
  const { signal } = (leaving = new AbortController());
  const path = location.hash.replace(/^#\/?/, "");
  const show = (...content) => signal.aborted || paint(main, content);
  markSection(path);
  rememberScreen(path);
  show(h("p.loading", "Shuffling…"));
  scrollTo(0, 0);
  main.focus({ preventScroll: true });

  const [pattern, screen] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
  if (!screen) return show(deadEnd("There is no such page."));
  try {
    await screen({ show, signal, reload: route }, ...path.match(pattern).slice(1));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(session() || error.status !== 401 ? deadEnd(explained(error)) : signedOutPage(route));
  }
}

const deadEnd = (why) =>
  page("Nothing to see here", why, h("p", link("Back to the lobby", "#/", "primary")));

// A button's refusal needs no handling of its own: its `detail` is written for the player.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) toast(explained(event.reason));
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});

function welcome() {
  showPlayer();
  watchInbox();
  config().then(({ maintenance }) => maintenance && watchMaintenance());
}

let wasSignedIn = Boolean(session());

/** The player may have changed in this tab or in another. */
function followPlayer() {
  // A newcomer becomes a guest in the midst of opening a screen, which then carries on.
  const isNewGuest = !wasSignedIn && !isRegistered();
  wasSignedIn = Boolean(session());
  welcome();
  if (!session() && location.hash !== "#/account") location.hash = "#/account";
  else if (!isNewGuest) route();
}

await loadArt();
addEventListener("hashchange", route);
client.on("connection", (isOnline) => (document.getElementById("offline").hidden = isOnline));
client.on("maintenance", watchMaintenance);
client.on("player", followPlayer);
onCoinsElsewhere(refreshBalance);
welcome();
route();
checkWhetherRegistered(async () => (await overview()).profile);
