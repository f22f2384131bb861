import { post } from "../kit/api.js";
import { h, paint } from "../kit/dom.js";
import { confirmed, dismissDialogs } from "../kit/notices.js";
import { ensurePlayer } from "../kit/session.js";
import { action, badge, copyLink, link } from "../kit/widgets.js";
import { clockFor } from "../play/clock.js";
import { emoteButton } from "../play/emotes.js";
import { followGame, wholeGame } from "../play/following.js";
import { keyLegend } from "../play/keyboard.js";
import { LiveTable } from "../play/live-table.js";
import { showRounds } from "../play/results.js";
import { heading, room } from "../play/room.js";
import { Stakes } from "../play/stakes.js";
import { calledOff, waitingRoom } from "../play/waiting-room.js";

export async function gameScreen({ show, signal, reload }, id) {
  await ensurePlayer();
  const game = await followGame(id, { signal, reload });
  const [clock, stakes] = [clockFor(game), new Stakes(game)];
  let dealt = null;
  let wasWaiting = false;
  function update() {
    const isWaiting = game.view.status === "waiting";
    if (wasWaiting && !isWaiting && !signal.aborted) dismissDialogs();
    wasWaiting = isWaiting;
    if (isWaiting) show(waitingRoom(game, clock, stakes));
    else if (game.view.status === "aborted") show(calledOff(game, stakes));
    else if (dealt) dealt.update();
    else show((dealt = gameRoom(game, clock, stakes)).element);
  }
  stakes.watch(() => (update(), dealt?.table.paint()));
  await stakes.read();
  game.on("change", update);
  update();
  await game.done;
}

export async function joinScreen({ signal }, code) {
  await ensurePlayer();
  const view = await post("/games/join", { code }, signal);
  location.replace(`#/games/${view.id}`);
}

function gameRoom(game, clock, stakes) {
  const table = new LiveTable(game, { clock, stakes, afterwards: () => afterwards(game, stakes) });
  const [lead, buttons] = [h("header.lead"), h("div.buttons")];
  const roundClock = game.view.mode === "tournament" && stakes.roundClock();
  const { you, seats } = game.view;
  const hasCompany = you !== null && seats.some(({ player }, seat) => player && seat !== you);
  function update() {
    const { view } = game;
    const playing = view.you !== null && view.status === "active" && !view.seats[view.you].left;
    const isPublic = view.mode === "ranked" || view.mode === "tournament";
    paint(lead, heading(view, stakes), roundClock, view.you === null && badge("Watching"));
    paint(
      buttons,
      game.isLive && scoresButton(game),
      isPublic && copyLink("Copy link to watch", `#/games/${view.id}`),
      hasCompany && link("Report or block", `#/games/${view.id}/report`),
      playing && stakes.pauseButton(),
      playing && action("Resign", () => resign(game)),
      game.isLive && stakes.table && stakes.onwardLink("plain"),
    );
  }
  update();
  const element = room(table.felt, lead, table.log, keyLegend(), buttons);
  if (hasCompany) table.felt.element.after(emoteButton(game, table.felt.element));
  return { element, table, update };
}

async function resign(game) {
  const price = "You will place below everyone still playing.";
  if (await confirmed("Resign this game?", price, "Resign")) await game.play({ type: "resign" });
}

const scoresButton = ({ id, view, signal }) =>
  view.ruleset === "rivals" &&
  action("Scores", async () => showRounds(view, (await wholeGame(id, signal)).events));

/** However many of the players ask for a rematch, they are given the same table. */
async function playAgain({ id, signal }) {
  location.hash = `#/games/${(await post(`/games/${id}/rematch`, {}, signal)).id}`;
}

const afterwards = (game, stakes) => [
  game.view.mode === "exhibition"
    ? game.view.you !== null && action("Play again", () => playAgain(game), "primary")
    : stakes.onwardLink(),
  link("Review the game", `#/games/${game.id}/review`),
  link("Watch the replay", `#/games/${game.id}/replay`),
  scoresButton(game),
];
