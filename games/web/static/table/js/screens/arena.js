// What an arena's page has that other tournaments' do not.

import { h } from "../kit/dom.js";
import { facts, panel } from "../kit/widgets.js";
import { plural, timeOfDay } from "../kit/words.js";

const WINS_FOR_A_STREAK = 2;
const SCORING = [
  "A win scores 2 and a draw 1. After two wins in a row, games score double until you fail to win.",
  "Missing a game, or leaving in its first four turns, costs a point and ends your streak.",
  "A game that your opponent gives up so early scores 1, once for each opponent.",
];

export const isArena = (event) => event.format === "arena";

export const isPaused = (event, entry) =>
  isArena(event) && Boolean(entry?.seed) && ["withdrawn", "no_show"].includes(entry.status);

export const streakNote = ({ streak }) => streak >= WINS_FOR_A_STREAK && `${streak} wins in a row`;

export function timeLeft({ ends_at }, now) {
  const minutes = Math.round((new Date(ends_at) - new Date(now)) / 60_000);
  return `${timeOfDay(ends_at)}, in ${minutes > 0 ? plural(minutes, "minute") : "under a minute"}`;
}

export const ownScore = ({ score }, rank) =>
  facts({
    "Your points": score.points,
    "Your rank": rank ?? false,
    "Your streak": streakNote(score),
  });

export const scoring = () =>
  panel(
    "Scoring",
    SCORING.map((rule) => h("p", rule)),
  );
