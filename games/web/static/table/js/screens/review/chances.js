// Each seat's chance to win, drawn along the frames of a replay.

import { h, svg } from "../../kit/dom.js";
import { youOrName } from "../../kit/words.js";

export const percent = (share, signDisplay = "auto") =>
  share.toLocaleString("en", { style: "percent", signDisplay });

/** The review's turns, each with the frames at which it `starts` and `ends`. */
export function placeTurns({ turns }, frames) {
  const firsts = new Map(
    frames.map(({ view }, at) => [`${view.round}/${view.turn}`, at]).reverse(),
  );
  const starts = turns.map(({ round, turn }) => firsts.get(`${round}/${turn}`));
  return turns.map((turn, n) => ({
    ...turn,
    starts: starts[n],
    ends: starts[n + 1] ?? frames.length - 1,
  }));
}

/** `{element, mark}`. `mark` puts the cursor at a frame. */
export function chancesChart({ game, review, turns, frames }) {
  const x = (frame) => (100 * frame) / (frames.length - 1);
  const points = review.deals.flatMap(({ round, chances }) => {
    const ofRound = turns.filter((turn) => turn.round === round);
    return [{ chances, ends: ofRound[0].starts }, ...ofRound];
  });
  // Between two, one line says it all.
  const seats = game.seats.length === 2 ? [game.you ?? 0] : [...game.seats.keys()];
  const line = (seat, n) =>
    svg("polyline", {
      class: `seat-${n}`,
      points: points
        .map(({ ends, chances }) => `${x(ends)},${100 - 100 * chances[seat]}`)
        .join(" "),
    });
  const figures = seats.map(() => h("span"));
  const key = (seat, n) =>
    h(
      "li",
      svg(
        "svg",
        { viewBox: "0 0 24 2", "aria-hidden": true },
        svg("polyline", { class: `seat-${n}`, points: "0,1 24,1" }),
      ),
      h("span", youOrName(game, seat)),
      figures[n],
    );
  const cursor = svg("line", { class: "cursor", y2: 100, visibility: "hidden" });
  const element = h(
    "div.chances",
    h(
      "div.chart",
      { role: "img", "aria-label": "The chance to win, from the deal to the end" },
      h("div", h("small", "100%"), h("small", "0%")),
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("line", { x2: 100, y1: 50, y2: 50 }),
        seats.map(line),
        cursor,
      ),
    ),
    h("ul", seats.map(key)),
  );
  function mark(frame) {
    const { chances } = points.findLast(({ ends }) => ends <= frame);
    seats.forEach((seat, n) => (figures[n].textContent = `${percent(chances[seat])} to win`));
    cursor.setAttribute("transform", `translate(${x(frame)})`);
    cursor.removeAttribute("visibility");
  }
  return { element, mark };
}
