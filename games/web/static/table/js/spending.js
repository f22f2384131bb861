// Asking before coins are spent. Whoever cannot pay is told why, and is offered nothing.

import { h } from "./kit/dom.js";
import { ask, confirmed } from "./kit/notices.js";
import { isRegistered } from "./kit/session.js";
import { everyPage, registerFirst } from "./kit/widgets.js";
import { coins, when } from "./kit/words.js";
import { refreshBalance } from "./masthead.js";

/** The player's balance, and any sanction that freezes it. */
export async function means() {
  const [balance, sanctions] = await Promise.all([
    refreshBalance(),
    everyPage("/me/sanctions?limit=200"),
  ]);
  return { balance, freeze: sanctions.find((one) => one.in_force && one.scope === "wallet") };
}

export function confirmedSpending(title, price, { balance, freeze }, more = "") {
  const cost = `This costs ${coins(price)}.`;
  const text = `${cost} You have ${coins(balance)}. ${more}`.trim();
  const refuse = (heading, ...content) => ask(heading, () => content, { dismiss: "Close" });
  if (freeze) {
    const until = freeze.ends_at ? ` until ${when(freeze.ends_at)}` : "";
    const why = `A moderator froze it${until}: ${freeze.reason}`;
    return refuse("Your wallet is frozen", h("p", why));
  }
  if (balance >= price) return confirmed(title, text, `Pay ${coins(price)}`);
  const short = isRegistered()
    ? [h("p", text)]
    : [h("p", `${cost} A guest has none.`), registerFirst("get calicoins")];
  return refuse("Not enough calicoins", ...short);
}
