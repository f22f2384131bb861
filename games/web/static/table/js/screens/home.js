import { onInbox } from "../inbox.js";
import { get, keepDoing } from "../kit/api.js";
import { cardElement } from "../kit/cards.js";
import { h, paint } from "../kit/dom.js";
import { session } from "../kit/session.js";
import { action, empty, link, panel } from "../kit/widgets.js";
import { isLesson } from "../kit/words.js";
import { byUrgency, gameRow } from "./history.js";
import { codePanel, cpuPanel, friendPanel } from "./new-game.js";
import { playNow, strangersPanel } from "./quick-play.js";

const FAN = ["10S", "JK", "KC", "QH", "M"];
// No notice says that a correspondence opponent has moved.
const REFRESH_SECONDS = 20;

export async function homeScreen({ show, signal }) {
  const games = h("div");
  const yours = panel(
    "Your games",
    games,
    session() && h("a.more", { href: "#/games" }, "Past games and replays"),
  );
  show(
    h(
      "div.page",
      hero(),
      h(
        "div.columns.three",
        h("div.stack", strangersPanel(), cpuPanel()),
        h("div.stack", friendPanel(), codePanel()),
        h("div.stack.yours", yours),
      ),
    ),
  );

  async function listGames() {
    const { results } = session()
      ? await get("/games?status=waiting,active&limit=200", signal)
      : { results: [] };
    const open = results.filter((view) => !isLesson(view)).sort(byUrgency);
    paint(
      games,
      open.length
        ? h("ul.rows", open.map(gameRow))
        : empty("Games in progress and invitations appear here."),
    );
  }
  onInbox(listGames, signal);
  addEventListener("visibilitychange", () => document.hidden || listGames(), { signal });
  await keepDoing(() => document.hidden || listGames(), REFRESH_SECONDS, signal);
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
