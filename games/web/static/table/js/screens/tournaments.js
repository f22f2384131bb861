import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ensurePlayer } from "../kit/session.js";
import { amount, badge, page, paged, panel, rows } from "../kit/widgets.js";
import { RULESETS, coins, plural, sentence, when } from "../kit/words.js";

export const EVERY_FORMAT = "format=swiss,single_elimination,double_elimination,round_robin,arena";

export async function tournamentsScreen({ show, signal }) {
  await ensurePlayer();
  const list = (statuses, whenEmpty, { sitAndGos = false } = {}) => {
    const kinds = `${EVERY_FORMAT}&starts_when_full=${sitAndGos}`;
    const path = `/tournaments?status=${statuses}&${kinds}&limit=10`;
    return live(() => paged(path, rows(tournamentRow), whenEmpty, signal), signal);
  };
  const [coming, filling, started, past] = await Promise.all([
    list("open,running,paused", "No tournament is open just now."),
    list("open", "No sit-and-go is open just now.", { sitAndGos: true }),
    // Apart, or on a busy server they would push the open ones off the page.
    list("running,paused", "No sit-and-go is being played just now.", { sitAndGos: true }),
    list("finished,cancelled", "No tournament has ended yet."),
  ]);
  const present = h(
    "div.stack",
    panel("Open and running", coming),
    panel("Sit-and-gos to enter", filling),
    panel("Sit-and-gos being played", started),
  );
  const columns = h("div.columns", present, panel("Over", past));
  show(page("Tournaments", "Enter an event, or follow one round by round.", columns));
}

export function describe(event) {
  const { ruleset, format, minutes, entrants, capacity } = event;
  const isFilling = event.starts_when_full && event.status === "open";
  return [
    RULESETS[ruleset],
    minutes ? `${minutes}-minute arena` : sentence(format),
    isFilling ? `${entrants} of ${plural(capacity, "seat")} taken` : plural(entrants, "player"),
  ].join(" · ");
}

function tournamentRow(event) {
  const { id, name, status, starts_at, pool, entry_fee: fee } = event;
  return h(
    "li",
    h(
      "a.row",
      { href: `#/tournaments/${id}`, key: id },
      h(
        "div",
        h("strong", name),
        h("small", describe(event)),
        status === "open" && starts_at && h("small", `Starts ${when(starts_at)}`),
        event.takes_entries && fee > 0 && h("small", `${coins(fee)} to enter`),
        status === "cancelled" && fee > 0 && h("small", "Every fee was refunded."),
      ),
      pool > 0 && amount(pool),
      badge(sentence(status), status === "open" ? "good" : "plain"),
    ),
  );
}
