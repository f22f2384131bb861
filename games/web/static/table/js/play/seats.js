import { backedBy, clothedIn, avatar as faceOf } from "../kit/avatar.js";
import { spread } from "../kit/cards.js";
import { h, icon, restyle } from "../kit/dom.js";
import { rankOf, suitOf } from "../kit/notation.js";
import { isLesson, plural, seatName } from "../kit/words.js";

const MOST_BACKS = 15;
const GONE = { resigned: "resigned", timed_out: "timed out", no_show: "did not come" };

export function avatar(view, number) {
  const { player, cpu } = view.seats[number];
  if (cpu) return icon(isLesson(view) ? "marlene" : "cpu", "avatar");
  return faceOf(player);
}

/** A name plate. The seat on turn is marked in words, and holds the `clock`. */
export function plate(view, number, clock) {
  const seat = view.seats[number];
  const onTurn = view.status === "active" && view.seat === number;
  const facts = seat.left
    ? [GONE[seat.left_because] ?? "left the game"]
    : [plural(seat.cards, "card")];
  if (view.ruleset === "rivals") facts.push(`${seat.points} laid`, `${seat.total} total`);
  else if (seat.opened && !seat.left) facts.push("opened");
  return h(
    "div.plate",
    { is: { "on-turn": onTurn }, "data-seat": number },
    avatar(view, number),
    h("div", h("strong", seatName(view, number)), h("small", facts.join(" · "))),
    onTurn && [h("span.to-play", "to play"), clock],
  );
}

/** Everyone but the viewer, in the order in which they follow the viewer. */
export function opponents(view, clock) {
  const count = view.seats.length;
  const numbers = view.seats.map((_, step) => ((view.you ?? 0) + step) % count);
  const cards = (number) =>
    view.hands?.[number].toSorted((a, b) => suitOf(a) - suitOf(b) || rankOf(a) - rankOf(b)) ??
    Array(Math.min(view.seats[number].cards, MOST_BACKS)).fill(null);
  function opponent(number) {
    const { player } = view.seats[number];
    const hand = spread(cards(number));
    restyle(hand, backedBy(player));
    return h("div.opponent", clothedIn(player), plate(view, number, clock), hand);
  }
  return numbers.filter((number) => number !== view.you).map(opponent);
}
