// A player's face, and the pictures of what they wear.

import { h } from "./dom.js";

export const pictureOf = (slug) => `/items/${slug}/picture`;

/** Properties for `h`, which put the player's card back or table on an element. */
export const backedBy = (player) => drawnWith(player?.card_back, "backed", "back");
export const clothedIn = (player) => drawnWith(player?.table, "clothed", "cloth");

const drawnWith = (slug, look, variable) => ({
  is: { [look]: slug },
  vars: { [variable]: slug ? `url(${pictureOf(slug)})` : "none" },
});

/** Their avatar, or else their initial. `size` is "small", "medium" or "large". */
export function avatar(player, size = "medium") {
  if (player?.avatar) return h(`img.avatar.${size}`, { src: pictureOf(player.avatar), alt: "" });
  const initial = [...(player?.name ?? "?")][0].toUpperCase();
  // The style sheet draws it, so that it is no part of the text that a name is found in.
  return h(`span.avatar.${size}`, { "aria-hidden": true, "data-initial": initial });
}

export const prizeItem = (slug, alt = "An item") => h("img.prize", { src: pictureOf(slug), alt });

/** A name with its face before it, for a line of a list. */
export const named = (player, label = player.name) =>
  h("span.named", avatar(player, "small"), h("span", label));
