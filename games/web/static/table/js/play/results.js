import { spread } from "../kit/cards.js";
import { h } from "../kit/dom.js";
import { ask } from "../kit/notices.js";
import { listed, ordinal, plural, seatName, signed, youOrName } from "../kit/words.js";
import { departure } from "./narration.js";

const REASONS = {
  went_out: "The last card was discarded.",
  turn_limit: "Nobody went out in time, so the lightest hand wins.",
  target_passed: "The target was passed.",
  round_limit: "That was the last round.",
  adjudicated: "The game was stopped, and scored as it stood.",
};
const OUT_OF_TIME = "The round's time ran out, and the game was scored as it stood.";

export function verdict(view, stakes) {
  if (stakes?.setAside) return stakes.setAside;
  const { places } = view.result;
  const winners = [...places.keys()].filter((seat) => places[seat] === 1);
  if (winners.length > 1)
    return `A draw between ${listed(winners.map((seat) => seatName(view, seat)))}`;
  return winners[0] === view.you ? "You win!" : `${seatName(view, winners[0])} wins`;
}

function howItEnded(view, stakes) {
  const { reason } = view.result;
  const isOutOfTime = reason === "adjudicated" && stakes?.table && !stakes.setAside;
  const departures = view.seats.map(({ left }, seat) => left && departure(view, seat));
  return [isOutOfTime ? OUT_OF_TIME : REASONS[reason], ...departures].filter(Boolean).join(" ");
}

export const bought = ({ misties_bought: count }) =>
  `${count || "No"} ${count === 1 ? "Misty" : "Misties"} bought`;

const scoreLine = (label, name, cards, score) =>
  h("li", h("span.place", label), h("strong", name), spread(cards), h("span.score", score));

/** `ending` is the `game_end` event, which shows every hand. */
export function resultSheet(view, ending, stakes, buttons) {
  const { places, scores } = view.result;
  const seats = [...places.keys()].sort((a, b) => places[a] - places[b]);
  const line = (seat) =>
    scoreLine(
      stakes?.setAside ? "" : ordinal(places[seat]),
      [youOrName(view, seat), view.ruleset === "rivals" && h("small", bought(view.seats[seat]))],
      ending.hands[seat],
      plural(scores[seat], "point") + (view.ruleset === "classic" ? " held" : ""),
    );
  return h(
    "section.paper.result",
    { "aria-label": "Result" },
    h("header", h("h2", verdict(view, stakes)), h("p", howItEnded(view, stakes))),
    stakes?.consequences.map((text) => h("p.consequence", text)),
    h("ol.scores", seats.map(line)),
    buttons && h("div.buttons", buttons),
  );
}

/** The score sheet of a `round_end` event. */
export function roundSheet(view, { round, hands, scores, totals }) {
  const line = (cards, seat) =>
    scoreLine(signed(scores[seat]), youOrName(view, seat), cards, `${totals[seat]} total`);
  return h("section.paper.sheet", h("h3", `Round ${round}`), h("ol.scores", hands.map(line)));
}

/** The sheet of each round that ended among these events, latest first. */
export function showRounds(view, events, dismiss = "Close") {
  const ends = events.filter((event) => event.type === "round_end").reverse();
  const sheets = ends.map((event) => roundSheet(view, event));
  const content = () =>
    sheets.length ? h("div.options", { tabindex: 0 }, sheets) : h("p", "No round has ended yet.");
  ask("Scores", content, { dismiss });
}
