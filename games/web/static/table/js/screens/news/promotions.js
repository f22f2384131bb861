import { h, paint } from "../../kit/dom.js";
import { config } from "../../kit/launch.js";
import { badge, link, panel } from "../../kit/widgets.js";
import { coins, listed, plural, when } from "../../kit/words.js";

const MOST_SHOWN = 3;
// Staff may schedule or stop one at any time.
const LONGEST_WAIT_MS = 60_000;

const AMOUNTS = {
  welcome_grant: (n) => `${coins(n)} for a new account`,
  daily_reward: (n) => (n ? `a daily reward of ${coins(n)}` : "no daily reward"),
  streak_bonus: (n) => `${coins(n)} more for each day in a row`,
  streak_days: (n) => `a streak that grows for ${plural(n, "day")}`,
  ranked_win_reward: (n) => `${coins(n)} for a ranked win`,
  summon_price: (n) => `paid Misties from ${coins(n)}`,
};

/** Keeps the promotions in `element` up to date, and calls `onChange` when one starts or ends. */
export async function showPromotions(element, signal, onChange) {
  let shown = null;
  while (!signal.aborted) {
    const { promotions, changes_at, now } = await config();
    const latest = JSON.stringify(promotions);
    if (latest !== shown) {
      paint(element, promotions.length > 0 && promotionsPanel(promotions));
      if (shown) onChange();
      shown = latest;
    }
    const wait = changes_at ? new Date(changes_at) - new Date(now) : Infinity;
    await new Promise((resolve) => setTimeout(resolve, Math.min(wait, LONGEST_WAIT_MS)));
  }
}

function promotionsPanel(promotions) {
  const [first, rest] = [promotions.slice(0, MOST_SHOWN), promotions.slice(MOST_SHOWN)];
  return panel(
    null,
    h("ul.rows", first.map(promotionRow)),
    rest.length > 0 &&
      h("details", h("summary", `${rest.length} more`), h("ul.rows", rest.map(promotionRow))),
  );
}

function promotionRow(promotion) {
  const { name, description, status, starts_at, ends_at, item_discount } = promotion;
  const isOn = status === "running";
  return h(
    "li.row.promotion",
    h(
      "div",
      h("h2", name, isOn ? badge("On now", "good") : badge("Coming")),
      description && h("p", description),
      h("p", offerOf(promotion)),
      h("small", isOn ? `Until ${when(ends_at)}` : `From ${when(starts_at)} to ${when(ends_at)}`),
    ),
    isOn && item_discount > 0 && link("To the shop", "#/shop", "primary"),
  );
}

function offerOf({ policy, item_discount, items, pack_bonus }) {
  const discounted = items.length ? plural(items.length, "item") : "everything";
  const offers = [
    item_discount > 0 && `${item_discount}% off ${discounted} in the shop`,
    ...Object.entries(policy).map(([name, amount]) => AMOUNTS[name]?.(amount)),
    pack_bonus > 0 && `${pack_bonus}% more calicoins in the apps’ packs`,
  ];
  const text = listed(offers.filter(Boolean));
  return text && `${text[0].toUpperCase()}${text.slice(1)}.`;
}
