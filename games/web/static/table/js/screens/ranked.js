import { get, missing } from "../kit/api.js";
import { named, prizeItem } from "../kit/avatar.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ensurePlayer, isMe, isRegistered } from "../kit/session.js";
import {
  amount,
  facts,
  link,
  page,
  paged,
  panel,
  registerFirst,
  row,
  rows,
  standingsTable,
  tabs,
} from "../kit/widgets.js";
import { day, ordinal, plural, when } from "../kit/words.js";
import { playerLink } from "./people/friendship.js";
import { crowdText, queueControls } from "./queue.js";
import { ratingHistory } from "./rating-history.js";

const LADDER_KEY = "meldhouse.ladder";

const MISTIES = {
  true: "Misties can be bought here, after the free one.",
  false: "Misties cannot be bought here. Each player has only the free one.",
};

const COLUMNS = {
  Rank: (line) => line.rank ?? "–",
  Player: (line) => [
    playerLink(line.player, named(line.player)),
    line.tier && h("small", line.tier),
  ],
  Games: (line) => line.games,
  Rating: (line) => [line.rating, line.provisional && h("small", "provisional")],
};

export async function rankedScreen({ show, signal }, slug) {
  await ensurePlayer();
  const { results: ladders } = await get("/ladders?limit=200", signal);
  const usual = ladders.find((one) => one.slug === sessionStorage.getItem(LADDER_KEY));
  const path = `/ladders/${slug ?? (usual ?? ladders[0])?.slug}`;
  const ladder = await get(path, signal);
  sessionStorage.setItem(LADDER_KEY, ladder.slug);

  const queue = isRegistered() ? queueControls(ladder, ladders, signal) : null;
  async function ownPart() {
    const [now, mine] = await Promise.all([
      get(path, signal),
      queue && get(`${path}/standings/me`, signal),
    ]);
    await queue?.update(now.open);
    return [
      !now.open && h("p.notice", `${now.name} is closed. No new ranked games are made here.`),
      mine && standing(mine),
      now.open && h("p.callout", `${crowdText(now)}.`),
      h("p.callout", `Season ${now.season} ends ${when(now.season_ends_at)}.`),
      now.ruleset === "rivals" && h("p.callout", MISTIES[now.paid_summons]),
      now.open && !queue && registerFirst("play ranked games"),
    ];
  }
  const [own, board, friends, history, seasons] = await Promise.all([
    live(ownPart, signal),
    live(() => standings(`${path}/standings?limit=25`, COLUMNS, signal), signal),
    queue && live(() => friendsBoard(path, signal), signal),
    queue && ratingHistory(ladder, signal),
    ladder.season > 1 && paged(`${path}/seasons?limit=6`, rows(seasonRow(ladder)), "", signal),
  ]);
  const terms = `${ladder.seats} players, ${plural(ladder.turn_seconds, "second")} a turn`;
  const names = ladders.map((one) => [
    `#/ranked/${one.slug}`,
    one.open ? one.name : `${one.name} (closed)`,
  ]);
  show(
    page(
      "Ranked",
      null,
      tabs("Ladders", Object.fromEntries(names), `#/ranked/${ladder.slug}`),
      h(
        "div.columns.uneven",
        h("div.stack", panel([ladder.name, h("small", terms)], own, queue?.element), history),
        h(
          "div.stack",
          friends,
          panel("Standings", board),
          awards(ladder),
          seasons && panel("Seasons", seasons),
        ),
      ),
    ),
  );
}

export async function seasonScreen({ show, signal }, slug, number) {
  await ensurePlayer();
  const path = `/ladders/${slug}`;
  const ladder = await get(path, signal);
  if (Number(number) === ladder.season) return location.replace(`#/ranked/${slug}`);
  const { Rank, Player, Rating } = COLUMNS;
  const columns = {
    Rank,
    Player,
    Rating,
    Reward: (line) => line.reward > 0 && amount(line.reward),
  };
  // A reward that is held can still be paid, or lost.
  async function results() {
    const [board, mine] = await Promise.all([
      standings(`${path}/standings?season=${number}&limit=25`, columns, signal),
      get(`${path}/standings/me?season=${number}`, signal).catch(missing),
    ]);
    return [
      mine && panel("Your season", standing(mine, { isOver: true })),
      panel("Final standings", board),
    ];
  }
  show(
    page(
      `${ladder.name}, season ${number}`,
      "This season is over.",
      h(
        "div.narrow",
        await live(results, signal),
        h("p", link("Back to the ladder", `#/ranked/${slug}`)),
      ),
    ),
  );
}

function standings(path, columns, signal) {
  const table = standingsTable(columns, (line) => isMe(line.player));
  return paged(path, table, "Nobody has finished their placement games.", signal);
}

async function friendsBoard(path, signal) {
  const { Rank, Player, Rating } = COLUMNS;
  const columns = { Rank, Player, Rating };
  const board = await standings(`${path}/standings/friends?limit=5`, columns, signal);
  const [table] = [board].flat();
  return table.querySelector("tbody tr:not(.mine)") && panel("You and your friends", board);
}

function standing(mine, { isOver } = {}) {
  const { rating, tier, rank, wins, draws, losses, reward, placement_games_left: left } = mine;
  const { provisional, opponents_needed: needed, reward_held_until: heldUntil } = mine;
  const awaited = left ? `after ${plural(left, "more game")}` : "after your next game";
  return [
    h("p.figure", rating, h("small", tier ?? (provisional ? "provisional" : "your rating"))),
    facts({
      Rank: rank ? ordinal(rank) : isOver ? "unranked" : awaited,
      "Won, drawn, lost": `${wins}, ${draws}, ${losses}`,
      Reward: reward > 0 && amount(reward),
    }),
    provisional &&
      !isOver &&
      h(
        "p.callout",
        `Your rating is provisional until you play ${plural(needed, "new opponent")}.`,
      ),
    heldUntil &&
      h(
        "p.notice",
        `Your reward waits for a moderator's review. With no verdict by ${day(heldUntil)}, it is paid.`,
      ),
  ];
}

function awards({ tiers, rank_rewards: ranks }) {
  const paid = ({ reward, item }) => [item && prizeItem(item), reward > 0 && amount(reward)];
  const ratings = (at) =>
    at ? `${tiers[at].from_rating} and up` : tiers[1] && `below ${tiers[1].from_rating}`;
  const tierRow = (tier, at) => row(tier.name, ratings(at), paid(tier));
  function rankRow({ down_to_rank: last, ...award }, at) {
    const first = (ranks[at - 1]?.down_to_rank ?? 0) + 1;
    return row([...new Set([first, last])].map(ordinal).join(" to "), null, paid(award));
  }
  return (
    tiers.length + ranks.length > 0 &&
    panel(
      "Tiers and rewards",
      h("p.callout", "When the season ends, each ranked player is paid for both tier and rank."),
      h(
        "div.columns",
        h("ul.rows", tiers.map(tierRow).reverse()),
        h("ul.rows", ranks.map(rankRow)),
      ),
    )
  );
}

const seasonRow = (ladder) => (season) =>
  row(
    `Season ${season.number}`,
    `${day(season.starts_at)} to ${day(season.ends_at)}`,
    season.status !== "running" &&
      link("Final standings", `#/ranked/${ladder.slug}/seasons/${season.number}`),
  );
