// What can be done about another player, wherever they are listed.

import { client, get, remove } from "../../kit/api.js";
import { avatar } from "../../kit/avatar.js";
import { h } from "../../kit/dom.js";
import { ask, confirmed } from "../../kit/notices.js";
import { action, link } from "../../kit/widgets.js";
import { gameForm } from "../new-game.js";

/** All of the player's friends and requests. */
export async function friendEntries(signal) {
  const entries = [];
  for (let path = "/me/friends?limit=1000"; path;) {
    const { results, next } = await get(path, signal);
    entries.push(...results);
    path = next?.slice(next.indexOf("/me/friends"));
  }
  return entries;
}

export const playerLink = (player, label = player.name) =>
  h("a.player", { href: `#/players/${player.id}`, key: player.id }, label);

export const playerRow = (player, detail, buttons) =>
  h(
    "li.row.person",
    avatar(player),
    h("div", h("strong", playerLink(player)), detail && h("small", detail)),
    h("span.buttons", buttons),
  );

export function standingWith(entry) {
  if (!entry) return null;
  if (entry.status === "sent") return "You have asked to be friends";
  if (entry.status === "received") return "Asks to be your friend";
  if (!entry.online) return "Offline";
  return h("span.online", entry.playing ? "Playing" : "Online");
}

/** `entry` is the player's line in one's own list, if they have one. `update` follows a change. */
export function friendButtons(player, entry, update) {
  // The list is refreshed after a refusal too, which may mean that it was out of date.
  const add = () => client.put(`/me/friends/${player.id}`).finally(update);
  const drop = () => remove(`/me/friends/${player.id}`).finally(update);
  const button = (...about) => playerAction(player, ...about);
  if (!entry) return button("Add friend", add);
  if (entry.status === "sent") return button("Withdraw", drop);
  if (entry.status === "received")
    return [button("Accept", add, "primary"), button("Decline", drop)];
  return [entry.game && link("Watch", `#/games/${entry.game}`), inviteButton(player)];
}

export function inviteButton(player) {
  const terms = () => gameForm({ player_id: player.id }, "Send the invitation");
  return playerAction(player, "Invite", () => ask(`Play ${player.name}`, terms));
}

export const removeButton = (player, update) =>
  action("Remove friend", async () => {
    const effect = "To be friends again, one of you must ask and the other accept.";
    if (await confirmed(`Remove ${player.name}?`, effect, "Remove"))
      await remove(`/me/friends/${player.id}`).finally(update);
  });

/** A list has many buttons with one label, and the focus must stay with this player's. */
function playerAction(player, label, ...about) {
  const button = action(label, ...about);
  button.dataset.key = `${label} ${player.id}`;
  return button;
}
