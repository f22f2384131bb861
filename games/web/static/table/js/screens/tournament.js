import { noticeReader } from "../inbox.js";
import { get, missing } from "../kit/api.js";
import { named, prizeItem } from "../kit/avatar.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ensurePlayer, isMe } from "../kit/session.js";
import { amount, facts, page, paged, panel, row, rows, standingsTable } from "../kit/widgets.js";
import { ordinal, plural, sentence, timeOfDay, when } from "../kit/words.js";
import { isArena, isPaused, ownScore, scoring, streakNote, timeLeft } from "./arena.js";
import { entryControls } from "./entry.js";
import { tablesOf, tablesTitle } from "./tables.js";
import { describe } from "./tournaments.js";

const GONE = {
  withdrawn: "Withdrawn",
  left_out: "Left out",
  no_show: "No-show",
  disqualified: "Disqualified",
};

function columnsOf(event) {
  const note = (line) =>
    isPaused(event, line)
      ? "Paused"
      : (GONE[line.status] ?? (isUnderWay(event) && streakNote(line)));
  return {
    Rank: (line) => line.rank,
    Player: (line) => [named(line.player), note(line) && h("small", note(line))],
    Points: (line) => line.points,
    ...(event.status === "finished" && event.pool > 0 && PRIZES),
  };
}
const PRIZES = { Prize: (line) => line.prize > 0 && amount(line.prize) };

const isUnderWay = ({ status }) => status === "running" || status === "paused";

export async function tournamentScreen({ show, signal }, id) {
  await ensurePlayer();
  const path = `/tournaments/${id}`;
  const readNotices = noticeReader(signal);
  let lastGame;
  async function build(update) {
    const [event, entry, notices] = await Promise.all([
      get(path, signal),
      get(`${path}/entry`, signal).catch(missing),
      readNotices(),
    ]);
    const overview = isUnderWay(event) ? await get("/me/overview", signal) : null;
    const game = ownGameIn(entry, event, overview);
    // Whoever waits here for a table that may come at any moment is taken to it.
    const isAwaited = isArena(event) || event.starts_when_full;
    if (isAwaited && game && lastGame !== undefined && game !== lastGame && !signal.aborted)
      location.hash = `#/games/${game}`;
    lastGame = game;
    const news = notices.filter(
      ({ type, tournament }) => type === "tournament" && tournament.id === id,
    );
    const newsLine = ({ at, detail }) => h("li", h("small", when(at)), h("p", detail));
    const now = panel(
      sentence(event.status),
      situation(event, overview?.now),
      entry?.seed &&
        isArena(event) &&
        ownScore(entry, entry.status === "playing" ? overview?.tournament?.rank : null),
      await entryControls(event, entry, game, update),
      news.length > 0 && h("ul.news", { "aria-label": "News" }, news.map(newsLine).reverse()),
    );
    const play = h("div.stack", await progress(event, game, signal));
    // On a phone, whoever may yet enter needs the terms before a long list of entrants.
    const rules = h("div", h("div.stack", isArena(event) && scoring(), terms(event)));
    const parts = event.round ? [now, play, rules] : [now, rules, play];
    return page(event.name, describe(event), h("div.columns.uneven.event", parts));
  }
  show(await live(build, signal));
}

/** One who has paused may still have a game to finish. */
function ownGameIn(entry, event, overview) {
  if (entry?.status === "playing") return overview?.tournament?.game ?? null;
  const isTheirs = ({ mode }) => mode === "tournament" && !overview.tournament;
  return (isPaused(event, entry) && overview?.games.find(isTheirs)?.id) || null;
}

function situation(event, now) {
  const { status, round, last_round, starts_at, next_round_at } = event;
  const unscheduled = event.starts_when_full ? "when it is full" : "when the director says";
  const lines = [
    status === "cancelled" && "This tournament was cancelled. Any fee was refunded.",
    status === "paused" && "The director has stopped every clock.",
    isUnderWay(event) && event.is_held && "The next round waits for the director.",
    status === "finished" &&
      event.pool > 0 &&
      !event.prizes_paid_at &&
      "Prizes are paid once the director signs them off.",
  ];
  return [
    lines.map((line) => line && h("p.notice", line)),
    facts({
      Starts: status === "open" && (starts_at ? when(starts_at) : unscheduled),
      "Check-in": status === "open" && checkIn(event),
      Ends: event.ends_at !== null && timeLeft(event, now),
      Round:
        isUnderWay(event) && !isArena(event) && `${round}${last_round ? ` of ${last_round}` : ""}`,
      "Next round": status === "running" && next_round_at !== null && timeOfDay(next_round_at),
    }),
  ];
}

function checkIn({ check_in_minutes: minutes, is_checking_in }) {
  if (minutes === null) return false;
  return is_checking_in
    ? "required, open now"
    : `required, from ${plural(minutes, "minute")} before`;
}

const itemRow = ({ item, name, places }) =>
  row(name, `A prize for the ${places > 1 ? `first ${places}` : "winner"}`, prizeItem(item, ""));

function terms(event) {
  const { capacity, min_rating: low, max_rating: high } = event;
  const limits = [low !== null && `from ${low}`, high !== null && `up to ${high}`].filter(Boolean);
  const prize = (share, at) => [`${ordinal(at + 1)} prize`, `${share}% of the pool`];
  const hasPrizes = event.status !== "cancelled" && event.pool + event.entry_fee > 0;
  const [ending, more] = isArena(event)
    ? [
        "When the time is up, games are scored as they stand. One in its first four turns does not count.",
        "The public page",
      ]
    : [
        "When a round's time is up, its games are scored as they stand.",
        "Every round, the bracket and tie-breaks",
      ];
  return panel(
    "Terms",
    event.description && h("p", event.description),
    event.prize_items.length > 0 && h("ul.rows", event.prize_items.map(itemRow)),
    facts({
      "Entry fee": event.entry_fee ? amount(event.entry_fee) : "free",
      "House cut": event.entry_fee > 0 && event.house_cut > 0 && `${event.house_cut}% of the fees`,
      "Prize pool": hasPrizes ? amount(event.pool) : "none",
      ...(hasPrizes && Object.fromEntries(event.prize_shares.map(prize))),
      Places:
        capacity !== null && `${capacity}${event.waiting_list ? ", then a waiting list" : ""}`,
      Rating: limits.length > 0 && `${limits.join(", ")} (${event.ladder} ladder)`,
      "Rated games needed": event.min_rated_games > 0 && event.min_rated_games,
      "A match": event.best_of > 1 && `best of ${event.best_of}`,
      "Time to join a table": plural(event.join_seconds, "second"),
      "Time for a turn": plural(event.turn_seconds, "second"),
      "Time for a round": !isArena(event) && plural(event.round_minutes, "minute"),
      Director: event.director.name,
    }),
    h("p.callout", ending),
    h("a.more", { href: event.page, key: "page" }, more),
  );
}

async function progress(event, game, signal) {
  const path = `/tournaments/${event.id}`;
  if (!event.round) {
    const entrants = rows(({ player, checked_in }) =>
      row(named(player), checked_in && "Checked in"),
    );
    const list = await paged(`${path}/entries?status=entered`, entrants, "No entrants.", signal);
    return panel("Entrants", list);
  }
  const table = standingsTable(columnsOf(event), (line) => isMe(line.player));
  const [tables, standings] = await Promise.all([
    tablesOf(event, game, signal),
    paged(
      `${path}/standings${isArena(event) ? "?limit=20" : ""}`,
      table,
      "No standings yet.",
      signal,
    ),
  ]);
  const [ranks, games] = [panel("Standings", standings), panel(tablesTitle(event), tables)];
  return isArena(event) ? [ranks, isUnderWay(event) && games] : [games, ranks];
}
