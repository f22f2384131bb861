import { onInbox } from "../inbox.js";
import { keepDoing } from "../kit/api.js";
import { cardElement } from "../kit/cards.js";
import { h, paint, paintIfChanged } from "../kit/dom.js";
import { overview } from "../kit/launch.js";
import { isRegistered, session } from "../kit/session.js";
import { action, empty, link, panel } from "../kit/widgets.js";
import { isLesson } from "../kit/words.js";
import { showBalance } from "../masthead.js";
import { byUrgency, gameRow } from "./history.js";
import { codePanel, cpuPanel, friendPanel } from "./new-game.js";
import { showPromotions } from "./news/promotions.js";
import { messagesPanel, todayPanels } from "./news/today.js";
import { playNow, strangersPanel } from "./quick-play.js";

const FAN = ["10S", "JK", "KC", "QH", "M"];
// No notice says that a correspondence opponent has moved, or that a friend has come online.
const REFRESH_SECONDS = 20;

export async function homeScreen({ show, signal }) {
  const [games, promotions, messages, today] = [h("div"), h("div"), h("div"), h("div.stack")];
  const yours = panel(
    "Your games",
    games,
    session() && h("a.more", { href: "#/games" }, "Past games and replays"),
  );
  yours.classList.add("yours");
  const headlines = h("div.headlines", promotions, messages);
  const side = h("div.stack.side", yours, today);
  show(
    h(
      "div.page",
      hero(),
      headlines,
      h(
        "div.columns.three",
        h("div.stack", strangersPanel(), cpuPanel()),
        h("div.stack", friendPanel(), codePanel()),
        side,
      ),
    ),
  );

  let updates = 0;
  async function update() {
    if (!session()) return paint(games, gameList([]));
    const number = ++updates;
    const home = await overview();
    if (number < updates || signal.aborted) return;
    if (isRegistered()) showBalance(home);
    paintIfChanged(games, gameList([...home.invitations.map(({ game }) => game), ...home.games]));
    // A game that awaits the player goes before any news.
    const place = games.querySelector(".row") ? headlines : side;
    if (yours.parentElement !== place) place.prepend(yours);
    paintIfChanged(messages, messagesPanel(home, update));
    paintIfChanged(today, todayPanels(home, update));
  }
  showPromotions(promotions, signal, update);
  onInbox(update, signal);
  addEventListener("visibilitychange", () => document.hidden || update(), { signal });
  await keepDoing(() => document.hidden || update(), REFRESH_SECONDS, signal);
}

function gameList(views) {
  const open = views.filter((view) => !isLesson(view));
  return open.length
    ? h("ul.rows", open.sort(byUrgency).map(gameRow))
    : empty("Games in progress and invitations appear here.");
}

function hero() {
  const fanned = (card, at) =>
    h("span", { vars: { lean: at - (FAN.length - 1) / 2 } }, cardElement(card));
  return h(
    "section.felt.hero",
    h(
      "div",
      h("h1", "Pull up a chair."),
      h(
        "p",
        "Classic Rummy and Rivals, against anyone, a friend, the CPU or the ladder. You need no account to begin.",
      ),
      h(
        "div.buttons",
        action("Play now", playNow, "primary"),
        link("Learn with Marlène", "#/lessons"),
      ),
    ),
    h("div.fan", { "aria-hidden": true }, FAN.map(fanned)),
  );
}
