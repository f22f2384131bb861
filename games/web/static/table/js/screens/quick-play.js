// A game with whoever else is looking for one, or with CPUs.

import { h } from "../kit/dom.js";
import { choice, form, panel } from "../kit/widgets.js";
import { RULESETS } from "../kit/words.js";
import { LONG_CLOCKS, opponentCount, seats, sitDown } from "./new-game.js";

/** Everyone who presses the one Play button asks for the same, so that they meet. */
export const playNow = () => sitDown("/quick-play", { ruleset: "classic" });

export function strangersPanel() {
  const start = ({ ruleset, count, clock }) =>
    sitDown("/quick-play", {
      ruleset,
      seats: seats(ruleset, count) + 1,
      turn_seconds: Number(clock),
    });
  return panel(
    "Play anyone",
    form(
      start,
      choice("Game", "ruleset", RULESETS),
      opponentCount(),
      choice("Time for a turn", "clock", { 45: "45 s", ...LONG_CLOCKS }),
      h("button.primary", "Find players"),
    ),
  );
}
