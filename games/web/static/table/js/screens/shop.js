// The shop, which is also the wardrobe: what is on sale, and whatever else the player owns.

import { client, get, post } from "../kit/api.js";
import { avatar, backedBy, clothedIn, pictureOf } from "../kit/avatar.js";
import { spread } from "../kit/cards.js";
import { h } from "../kit/dom.js";
import { live } from "../kit/live.js";
import { ask, toast } from "../kit/notices.js";
import { ensurePlayer, isRegistered } from "../kit/session.js";
import { action, amount, badge, everyPage, page, panel, registerFirst } from "../kit/widgets.js";
import { when } from "../kit/words.js";
import { refreshBalance, showFace } from "../masthead.js";
import { confirmedSpending, means } from "../spending.js";

const SLOTS = {
  card_back: "Card backs",
  table: "Tables",
  avatar: "Avatars",
  emote_pack: "Emote packs",
};

export async function shopScreen({ show, signal }) {
  await ensurePlayer();
  async function build(update) {
    const [me, onSale, owned] = await Promise.all([
      get("/me", signal),
      everyPage("/shop?limit=200", signal),
      everyPage("/me/items?limit=200", signal),
    ]);
    const items = [...onSale, ...owned.filter((item) => !item.on_sale)];
    const shelf = ([slot, title]) => {
      const tiles = items.filter((item) => item.slot === slot).map((it) => tile(it, me, update));
      return tiles.length > 0 && panel(title, h("ul.shelf", { "data-slot": slot }, tiles));
    };
    showFace(me);
    return [mirror(me), ...Object.entries(SLOTS).map(shelf)];
  }
  const shelves = await live(build, signal);
  show(page("Shop", "Nothing here changes a game, and nothing is left to chance.", shelves));
}

/** The player, as their opponents see them. */
const mirror = ({ name, wearing }) =>
  h(
    "section.felt.mirror",
    { "aria-label": "How you look", ...clothedIn(wearing) },
    avatar({ name, ...wearing }, "large"),
    h("div", h("strong", name), h("small", "Your opponents see this.")),
    h("div", backedBy(wearing), spread(Array(5).fill(null))),
  );

function tile(item, me, update) {
  const isWorn = me.wearing[item.slot] === item.slug;
  const ending = !item.owned && item.sale_ends_at && `On sale until ${when(item.sale_ends_at)}.`;
  return h(
    "li.tile",
    { is: { worn: isWorn }, "data-item": item.slug },
    h("img", { src: pictureOf(item.slug), alt: "" }),
    h("strong", item.name),
    h("small", [item.description, ending].filter(Boolean).join(" ")),
    item.slot === "emote_pack" && button(item, "Look inside", () => lookInside(item), "quiet"),
    offer(item, isWorn, update),
  );
}

function offer(item, isWorn, update) {
  const wear = (slug) => () =>
    client.patch("/me", { wearing: { [item.slot]: slug } }).finally(update);
  if (!item.owned) {
    const usual = h("s", item.usual_price.toLocaleString("en"));
    return [
      item.price < item.usual_price && h("span.sale", "On offer, was ", usual),
      button(item, ["Buy ", amount(item.price)], () => buy(item, update), "primary"),
    ];
  }
  if (item.slot === "emote_pack") return badge("Yours", "good");
  return isWorn ? button(item, "Take off", wear("")) : button(item, "Wear", wear(item.slug));
}

function button({ slug, name }, label, work, look) {
  const element = action([label, h("span.unseen", `: ${name}`)], work, look);
  element.dataset.key = look === "quiet" ? `${slug}/inside` : slug;
  return element;
}

async function buy({ slug, name, price }, update) {
  if (!isRegistered()) return ask(name, () => registerFirst("earn calicoins and spend them here"));
  if (!(await confirmedSpending(`Buy ${name}?`, price, await means()))) return;
  try {
    await post(`/shop/${slug}/purchase`, { price });
    toast(`${name} is yours.`);
  } finally {
    await Promise.all([refreshBalance(), update()]);
  }
}

async function lookInside({ slug, name }) {
  const emotes = await everyPage(`/emotes?pack=${slug}`);
  const line = ({ emoji, text }) => h("li.option", h("span.emoji", emoji), text);
  ask(name, () => h("ul.options", emotes.map(line)), { dismiss: "Close" });
}
