import { get } from "./kit/api.js";
import { avatar } from "./kit/avatar.js";
import { h, paint, paintIfChanged } from "./kit/dom.js";
import { overview } from "./kit/launch.js";
import { isRegistered, session } from "./kit/session.js";
import { amount } from "./kit/widgets.js";

const BALANCE_KEY = "meldhouse.balance";

const purse = h("a.purse", { href: "#/wallet", title: "Your wallet" });
const face = h("span");

export function showPlayer() {
  const name = session()?.player.name;
  paint(purse);
  paint(face);
  paint(
    document.getElementById("who"),
    isRegistered() && purse,
    h("a.name", { href: "#/account" }, face, name ?? "Sign in"),
  );
  if (isRegistered()) overview().then((home) => (showBalance(home), showFace(home.profile)));
}

export const showFace = (me) => paintIfChanged(face, me.avatar && avatar(me));

/** Shows the balance as it now is, and returns it. */
export async function refreshBalance() {
  return isRegistered() ? showBalance(await get("/me/wallet")) : 0;
}

export function showBalance({ balance }) {
  paint(purse, amount(balance));
  localStorage.setItem(BALANCE_KEY, balance);
  return balance;
}

/** Calls `listener` when another tab finds that the balance has changed. */
export const onCoinsElsewhere = (listener, signal) =>
  addEventListener("storage", ({ key }) => key === BALANCE_KEY && listener(), { signal });

export function markSection(path) {
  const section = path.split("/")[0].replace(/^(games|join|practice)$/, "");
  for (const anchor of document.querySelectorAll(".masthead nav a")) {
    anchor.ariaCurrent = anchor.hash === `#/${section}` ? "page" : null;
  }
}
