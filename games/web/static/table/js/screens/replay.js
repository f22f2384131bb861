import { get } from "../kit/api.js";
import { h, paint } from "../kit/dom.js";
import { ensurePlayer } from "../kit/session.js";
import { action, link } from "../kit/widgets.js";
import { wholeGame } from "../play/following.js";
import { logLines } from "../play/narration.js";
import { replayViewer } from "../play/replay.js";
import { showRounds } from "../play/results.js";
import { Stakes } from "../play/stakes.js";
import { timeline } from "../play/timeline.js";

const LOGGED_EVENTS = 60;

export async function replayScreen({ show, signal }, id) {
  await ensurePlayer();
  const { game, events } = await wholeGame(id, signal);
  if (game.status !== "finished") return location.replace(`#/games/${id}`);
  const stakes = new Stakes({ id, view: game, signal });
  await stakes.read();

  const frames = timeline(game, events);
  const log = h("ol.log", { "aria-label": "Latest moves", tabindex: 0 });
  function onFrame(at) {
    const latest = frames.slice(Math.max(0, at - LOGGED_EVENTS), at + 1).map(({ event }) => event);
    paint(log, logLines(frames[at].view, latest));
  }
  const buttons = h(
    "div.buttons",
    link("Review the game", `#/games/${id}/review`),
    game.ruleset === "rivals" && action("Scores", () => showRounds(game, events)),
    action("Download the record", () => downloadRecord(id)),
  );
  const viewer = replayViewer(frames, { onFrame, signal, stakes }, log, buttons);
  show(viewer.element);
  viewer.goTo(0);
}

/** The file that `meldhouse verify` checks. */
async function downloadRecord(id) {
  const file = new Blob([JSON.stringify(await get(`/games/${id}/record`))], {
    type: "application/json",
  });
  h("a", { href: URL.createObjectURL(file), download: `game-${id}.json` }).click();
}
