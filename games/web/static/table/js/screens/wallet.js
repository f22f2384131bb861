import { get, post } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { toast } from "../kit/notices.js";
import { isRegistered } from "../kit/session.js";
import { action, amount, page, paged, panel, registerFirst, row, rows } from "../kit/widgets.js";
import { coins, plural, sentence, signed, when } from "../kit/words.js";
import { onCoinsElsewhere, refreshBalance } from "../masthead.js";

const LEAD = "Calicoins pay for the shop, for summoning Misty and for entering tournaments.";

export async function walletScreen({ show, signal, reload }) {
  if (!isRegistered())
    return show(page("Wallet", LEAD, h("div.narrow", panel(null, registerFirst("have a wallet")))));
  onCoinsElsewhere(reload, signal);
  const [balance, daily, entries] = await Promise.all([
    refreshBalance(),
    get("/me/daily-reward", signal),
    paged("/me/wallet/entries?limit=20", rows(entryRow), "No coins have come or gone yet.", signal),
  ]);
  const holdings = h(
    "div.stack",
    panel("Balance", h("p.figure", amount(balance))),
    dailyPanel(daily, reload),
  );
  show(page("Wallet", LEAD, h("div.columns.uneven", holdings, panel("History", entries))));
}

export function dailyPanel({ streak, claimed_today, next_amount, next_at }, reload) {
  async function claim() {
    toast(`You claimed ${coins((await post("/me/daily-reward")).amount)}.`);
    reload();
  }
  return (
    next_amount > 0 &&
    panel(
      ["Daily reward", streak > 0 && h("small", `${plural(streak, "day")} in a row`)],
      claimed_today
        ? h(
            "p.callout",
            `Claimed for today. Come back after ${when(next_at)} for ${coins(next_amount)}.`,
          )
        : action(`Claim ${coins(next_amount)}`, claim, "primary"),
    )
  );
}

const entryRow = (entry) =>
  row(
    sentence(entry.kind),
    [when(entry.at), entry.reason].filter(Boolean).join(" · "),
    h("span.amount", signed(entry.amount)),
  );
