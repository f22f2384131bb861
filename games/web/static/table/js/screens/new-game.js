// The lobby's ways to begin a game.

import { client, post } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { choice, field, form, panel } from "../kit/widgets.js";
import { RULESETS } from "../kit/words.js";

const LEVELS = { easy: "Easy", normal: "Normal", hard: "Hard", expert: "Expert" };
const CLOCKS = { 45: "45 s", 120: "2 min", 600: "10 min" };
export const LONG_CLOCKS = { 86400: "1 day", 604800: "1 week" };

export const startGame = (terms) => sitDown("/games", terms);

export async function sitDown(path, body) {
  await client.signInAsGuest();
  location.hash = `#/games/${(await post(path, body)).id}`;
}

export function cpuPanel() {
  const start = ({ ruleset, cpu, count, clock }) =>
    startGame({
      ruleset,
      turn_seconds: Number(clock),
      opponents: Array(seats(ruleset, count)).fill({ cpu }),
    });
  return panel(
    "Play the CPU",
    form(
      start,
      choice("Game", "ruleset", RULESETS),
      choice("Level", "cpu", LEVELS, "normal"),
      opponentCount(),
      choice("Time for a turn", "clock", CLOCKS, "120"),
      h("button.primary", "Deal"),
    ),
  );
}

export function friendPanel() {
  const name = field("Their name, or leave it empty for a code", "name", {
    maxlength: 30,
    autocomplete: "off",
  });
  return panel("Play a friend", gameForm({ open: true }, "Open a table", name));
}

/** Starts a game against `opponent`, or whoever is named in `nameField`. Other seats are open. */
export function gameForm(opponent, label, nameField) {
  function start({ ruleset, count, clock, name }) {
    const opponents = Array(seats(ruleset, count)).fill({ open: true });
    opponents[0] = name?.trim() ? { player: name.trim() } : opponent;
    return startGame({ ruleset, turn_seconds: Number(clock), opponents });
  }
  return form(
    start,
    choice("Game", "ruleset", RULESETS),
    nameField,
    opponentCount(),
    choice("Time for a turn", "clock", { ...CLOCKS, ...LONG_CLOCKS }, "45"),
    h("button.primary", label),
  );
}

export function codePanel() {
  const code = field("A friend's code", "code", {
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
  });
  return panel(
    "Join a table",
    form(
      (body) => sitDown("/games/join", body),
      h("div.inline", code, h("button.primary", "Join")),
    ),
  );
}

export const opponentCount = () =>
  h("div.classic-only", choice("Opponents", "count", { 1: "1", 2: "2", 3: "3" }));

export const seats = (ruleset, count) => (ruleset === "classic" ? Number(count) : 1);
