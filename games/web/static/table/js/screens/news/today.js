// The home screen's panels that come from the overview. One with nothing to say is left out.

import { named } from "../../kit/avatar.js";
import { h } from "../../kit/dom.js";
import { badge, panel } from "../../kit/widgets.js";
import { coins, plural, when } from "../../kit/words.js";
import { dailyPanel } from "../wallet.js";
import { messageList } from "./messages.js";

const FRIENDS_SHOWN = 5;

const more = (label, href) => h("a.more", { href, key: href }, label);

const linkRow = (href, title, detail, after) =>
  h(
    "li",
    h("a.row", { href, key: href }, h("div", h("strong", title), h("small", detail)), after),
  );

export const messagesPanel = ({ messages, unread_messages }, update) =>
  messages.length > 0 &&
  panel(
    ["Messages", unread_messages > 0 && h("small", `${unread_messages} unread`)],
    messageList(messages, update),
    more("All messages", "#/messages"),
  );

export const todayPanels = (overview, update) => [
  !overview.profile.guest && dailyPanel(overview.daily_reward, update),
  ratingsPanel(overview.ratings),
  friendsPanel(overview.friends_online),
  eventsPanel(overview.coming_events),
];

function ratingsPanel(ratings) {
  const line = ({ ladder, name, rating, rank, tier }) =>
    linkRow(
      `#/ranked/${ladder}`,
      name,
      rank ? `${tier ?? "Ranked"}, no. ${rank.toLocaleString("en")}` : "Not on the board",
      h("strong", rating),
    );
  return ratings.length > 0 && panel("Your ratings", h("ul.rows", ratings.map(line)));
}

function friendsPanel(friends) {
  const line = (friend) => linkRow(`#/players/${friend.id}`, named(friend));
  return (
    friends.length > 0 &&
    panel(
      ["Friends online", h("small", friends.length)],
      h("ul.rows", friends.slice(0, FRIENDS_SHOWN).map(line)),
      more("All friends", "#/friends"),
    )
  );
}

function eventsPanel(events) {
  const line = ({ id, name, starts_at, entry_fee, entrants, entered }) =>
    linkRow(
      `#/tournaments/${id}`,
      name,
      [
        starts_at && `${when(starts_at)} · `,
        `${entry_fee ? coins(entry_fee) : "Free"} · ${plural(entrants, "entrant")}`,
      ],
      entered && badge("Entered", "good"),
    );
  return events.length > 0 && panel("Coming events", h("ul.rows", events.map(line)));
}
