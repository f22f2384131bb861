import { get } from "../../kit/api.js";
import { h } from "../../kit/dom.js";
import { empty, facts, panel } from "../../kit/widgets.js";
import { RULESETS, plural } from "../../kit/words.js";

const BEST_ROUND = { classic: "Lowest score", rivals: "Best round" };

export const record = ({ wins, draws, losses }) =>
  `${wins}\u00a0won, ${draws}\u00a0drawn, ${losses}\u00a0lost`;

export async function statisticsPanel({ id }, signal) {
  const { rulesets, complete } = await get(`/players/${id}/stats`, signal);
  const played = rulesets.filter(({ games }) => games > 0);
  return panel(
    "Statistics",
    !complete && h("p.notice", "Older games are still being counted."),
    played.length ? played.map(figures) : complete && empty("No finished games yet."),
  );
}

function figures(stats) {
  const met = stats.against_you && Object.values(stats.against_you).some(Boolean);
  return [
    h("h3", `${RULESETS[stats.ruleset]}, ${plural(stats.games, "game")}`),
    facts({
      Record: record(stats),
      "Against you": met ? record(stats.against_you) : false,
      "Wins in a row": `${stats.streak} now, ${stats.best_streak} at best`,
      [BEST_ROUND[stats.ruleset]]: stats.best_round ?? false,
      "Gone out": plural(stats.times_gone_out, "time"),
      "Turns to go out": stats.turns_to_go_out ? `${stats.turns_to_go_out} on average` : false,
    }),
  ];
}
