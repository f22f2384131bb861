import { get } from "../kit/api.js";
import { chart } from "../kit/chart.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { HANDED_OVER } from "../kit/ratings.js";
import { session } from "../kit/session.js";
import { link, paged, panel, row, rows } from "../kit/widgets.js";
import { ordinal, signed, when } from "../kit/words.js";

const CHARTED = 100;
const RESET = "A new season moves every rating towards the middle.";

const REASONS = {
  game: ({ place, handed_over }) => [`${ordinal(place)} place`, handed_over && HANDED_OVER],
  cpu: ({ place }) => [`${ordinal(place)} place`, "With a CPU, so it earned no rank."],
  ceiling: ({ place }) => [
    `${ordinal(place)} place, unrated`,
    "You were above the rating to which CPUs can carry you.",
  ],
  repeat: ({ place }) => [
    `${ordinal(place)} place, unrated`,
    "You had met these opponents too often.",
  ],
  reset: ({ season }) => [`Season ${season} began`, RESET],
  void: () => ["A game was voided", "Staff took it out of your rating."],
};

export function ratingHistory({ slug }, signal) {
  const path = `/players/${session().player.id}/rating-history?ladder=${slug}`;
  return live(async () => {
    const [{ results }, list, mine] = await Promise.all([
      get(`${path}&limit=${CHARTED}`, signal),
      paged(`${path}&limit=5`, rows(changeRow), "You have played no ranked game here.", signal),
      get(`/ladders/${slug}/standings/me`, signal),
    ]);
    if (!results.length) return panel("Your history", list);
    const [last, first] = [results[0], results.at(-1)];
    // A reset enters the history only with the player's first game of the season.
    const isReset = last.season < mine.season;
    const ratings = [first.before.rating, ...results.map(({ after }) => after.rating).reverse()];
    const reset = `Season ${mine.season} took you from ${last.after.rating} to ${mine.rating}.`;
    return panel(
      "Your history",
      isReset && h("p.notice", `${reset} ${RESET}`),
      chart("Your rating", isReset ? [...ratings, mine.rating] : ratings),
      list,
    );
  }, signal);
}

function changeRow(change) {
  const [title, why] = REASONS[change.reason](change);
  const { before, after, game, at } = change;
  return row(
    `${title}: ${after.rating} (${signed(after.rating - before.rating)})`,
    [when(at), why].filter(Boolean).join(" · "),
    game && link("Replay", `#/games/${game}/replay`),
  );
}
