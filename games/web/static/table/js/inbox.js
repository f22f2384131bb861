// Listens on /me/events for as long as somebody is signed in, whatever screen they are on.

import { client, get } from "./kit/api.js";
import { toast } from "./kit/notices.js";
import { session } from "./kit/session.js";
import { HANDED_OVER, UNRATED } from "./kit/ratings.js";
import { RULESETS, coins, day, plural, signed, timeOfDay, when } from "./kit/words.js";
import { refreshBalance, showPlayer } from "./masthead.js";

const toGame = (event, label) => event.game && { href: `#/games/${event.game}`, label };
const toFriends = (label) => ({ href: "#/friends", label });
const toTournament = (event) => ({ href: `#/tournaments/${event.tournament.id}`, label: "Open" });

const LEFT_QUEUE = {
  lapsed: "you were away for a minute",
  tournament: "your tournament has started",
  sanctioned: "a moderator has restricted your account",
  ladder_closed: "the ladder has closed",
};

const seasonPay = ({ coins: paid, items = [] }) =>
  [paid && coins(paid), items.length && plural(items.length, "item")].filter(Boolean).join(" and ");

const held = (notice) => (notice.coins ? coins(notice.coins) : "items");

const NOTICES = {
  invitation: (e) => [
    `${e.inviter.name} invites you to a game of ${RULESETS[e.ruleset]}.`,
    toGame(e, "Answer"),
  ],
  friend_request: (e) => [`${e.player.name} asks to be your friend.`, toFriends("Answer")],
  friend_added: (e) => [`${e.player.name} is now your friend.`, toFriends("Friends")],
  reminder: (e) => [
    `Your ${e.awaits === "turn" ? "turn in" : "invitation to"} a game of ${RULESETS[e.ruleset]} ` +
      `ends ${when(e.deadline)}.`,
    toGame(e, "Go to it"),
  ],
  match_found: (e) => ["A ranked game was found for you.", toGame(e, "Go to it")],
  match_cancelled: (e) => [
    "Your ranked game was called off." +
      (e.requeued ? " You are back in the queue." : "") +
      (e.cooldown_until ? ` You can look for another at ${timeOfDay(e.cooldown_until)}.` : ""),
  ],
  queue_left: (e) => [`You are out of the ranked queue: ${LEFT_QUEUE[e.reason]}.`],
  game_rated: (e) => [
    e.rated
      ? `Your rating is ${e.rating_after} (${signed(e.rating_after - e.rating_before)}).` +
        (e.handed_over ? ` ${HANDED_OVER}` : "")
      : `Your rating stays at ${e.rating_after}: ${UNRATED[e.reason] ?? UNRATED.repeat}.`,
  ],
  season_reward: (e) => [
    `Season ${e.season} has paid you ${seasonPay(e)}.`,
    e.items?.length > 0 && { href: "#/shop", label: "Your items" },
  ],
  season_reward_held: (e) => [
    `Your ${held(e)} for season ${e.season} wait for a moderator's review. ` +
      `With no verdict by ${day(e.until)}, they are paid.`,
  ],
  season_reward_withheld: (e) => [
    `After a review, a moderator has withheld your ${held(e)} for season ${e.season}.`,
  ],
  pairing: (e) => [
    `${e.tournament.name}${e.arena ? "" : `, round ${e.round}`}: ` +
      (e.game ? "your table is ready." : "you have a bye."),
    toGame(e, "Go to it"),
  ],
  prize: (e) => [
    `${e.tournament.name}: ${e.amount > 0 ? "you won" : "a correction took back"} ${coins(Math.abs(e.amount))}.`,
  ],
  tournament: (e) => [
    e.detail.includes(e.tournament.name) ? e.detail : `${e.tournament.name}: ${e.detail}`,
    toTournament(e),
  ],
  item: (e) => [
    `${e.name} ${e.given ? "is yours" : "was taken back"}: ${e.reason}`,
    e.given && { href: "#/shop", label: "See it" },
  ],
  coins: (e) => [`${e.amount > 0 ? "+" : ""}${coins(e.amount)}: ${e.reason}`],
  message: () => ["You have a message from the house.", { href: "#/messages", label: "Read it" }],
  sanction: (e) => [`A moderator has restricted your account: ${e.reason}`],
  game_voided: (e) => [`One of your games no longer counts: ${e.reason}`],
  forced_rename: (e) => [`A moderator changed your name to ${e.name}.`],
};

/** A notice's text, and where it leads if anywhere. One of an unknown type has neither. */
export const worded = (notice) => NOTICES[notice.type]?.(notice) ?? [];

/** Gives a function that reads all of the player's notices, asking only for those that are new. */
export function noticeReader(signal) {
  const known = [];
  const last = () => known.at(-1)?.seq ?? 0;
  return async () => {
    const { events } = await get(`/me/events?after=${last()}`, signal);
    known.push(...events.filter(({ seq }) => seq > last()));
    return known;
  };
}

const MISSED_CHANGES_TOLD = 3;

/** These are never old news, since the player may still be counting on what they replace. */
const isChangeOfPlans = ({ type, news }) =>
  type === "tournament" && ["changed", "cancelled", "withdrawn", "left_out"].includes(news);

let watching = new AbortController();

export const onInbox = (listener, signal) => addEventListener("inbox", listener, { signal });

export const onEmote = (listener, signal) =>
  addEventListener("emote", ({ detail }) => listener(detail), { signal });

export async function watchInbox() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  if (!session()) return;
  const key = `meldhouse.inbox.${session().player.id}`;
  function hear(events, { cursor, isBacklog, isRewound }) {
    localStorage.setItem(key, cursor);
    // What happened while the page was closed is old news: the screens show how things now stand.
    const news = isBacklog ? events.filter(isChangeOfPlans).slice(-MISSED_CHANGES_TOLD) : events;
    if (news.length || (isRewound && !isBacklog)) tell(news);
    for (const { name } of events.filter((event) => event.type === "forced_rename")) {
      client.session = { ...session(), player: { ...session().player, name } };
      showPlayer();
    }
  }
  await client.followNotices(Number(localStorage.getItem(key)), hear, { signal });
}

function tell(events) {
  const isEmote = ({ type }) => type === "emote";
  for (const detail of events.filter(isEmote)) dispatchEvent(new CustomEvent("emote", { detail }));
  if (events.length && events.every(isEmote)) return;
  for (const event of events) {
    const [text, link] = worded(event);
    if (text && link?.href !== location.hash) toast(text, link);
    // A tournament's page lists its news, but perhaps out of view.
    else if (event.type === "tournament") toast(text);
  }
  refreshBalance();
  dispatchEvent(new Event("inbox"));
}
