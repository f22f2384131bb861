// The player's own place in a tournament.

import { get, post, remove } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { ask, confirmed, toast } from "../kit/notices.js";
import { isRegistered } from "../kit/session.js";
import { action, link, registerFirst } from "../kit/widgets.js";
import { coins } from "../kit/words.js";
import { refreshBalance } from "../masthead.js";
import { confirmedSpending, means } from "../spending.js";
import { isArena, isPaused } from "./arena.js";

const STATUSES = {
  waiting: "You are on the waiting list.",
  entered: "You have a place.",
  left_out: "You were left out.",
  playing: "You are playing.",
  finished: "You have no more games to play.",
  withdrawn: "You are withdrawn.",
  no_show: "You were dropped as a no-show.",
  disqualified: "You are disqualified.",
};

const PRICE_OF_PAUSING =
  "A game that you have joined goes on. One that you have not is lost, and costs a point.";

/** `game` is the one that awaits the player, and `update` draws the screen again. */
export async function entryControls(event, entry, game, update) {
  if (event.status === "cancelled") return null;
  const path = `/tournaments/${event.id}`;
  const send = (request) => request.finally(() => Promise.all([update(), refreshBalance()]));
  async function enter() {
    const [now, { may_enter, detail }] = await Promise.all([get(path), get(`${path}/eligibility`)]);
    if (!may_enter) await Promise.all([toast(detail), update()]);
    else if (await agreesToEnter(now, entry)) await send(post(`${path}/entry`).catch(offerTheNext));
  }
  async function pause() {
    if (!game || (await confirmed("Pause?", PRICE_OF_PAUSING, "Pause")))
      await send(remove(`${path}/entry`));
  }
  async function withdraw() {
    const [now, own] = await Promise.all([get(path), get(`${path}/entry`)]);
    if (await confirmed("Withdraw?", priceOfLeaving(now, own), "Withdraw"))
      await send(remove(`${path}/entry`));
  }
  const isIn = ["waiting", "entered", "playing"].includes(entry?.status);
  const mayEnter =
    event.takes_entries && !isIn && !["finished", "disqualified"].includes(entry?.status);
  const eligibility = mayEnter && isRegistered() && (await get(`${path}/eligibility`));
  const isInArena = isArena(event) && entry?.status === "playing";
  function wayIn() {
    if (!eligibility) return registerFirst("enter");
    if (!eligibility.may_enter) return h("p.notice", eligibility.detail);
    return action(isPaused(event, entry) ? "Return" : "Enter", enter, "primary");
  }
  const checkedIn = isIn && event.status === "open" && entry.checked_in && " You are checked in.";
  return [
    entry && h("p.entry", { role: "status" }, statusOf(event, entry, game), checkedIn),
    game && link("Go to your table", `#/games/${game}`, "primary"),
    isIn &&
      event.is_checking_in &&
      !entry.checked_in && [
        h("p.notice", "Check in now, or you will be left out."),
        action("Check in", () => send(post(`${path}/check-in`)), "primary"),
      ],
    isIn && (isInArena ? action("Pause", pause) : action("Withdraw", withdraw)),
    mayEnter && wayIn(),
    event.reopens && event.status !== "open" && link("Find another sit-and-go", "#/tournaments"),
  ];
}

function statusOf(event, entry, game) {
  if (isPaused(event, entry)) return "You are paused. Your points are kept.";
  if (isArena(event) && entry.status === "playing" && !game) return "Waiting for an opponent…";
  if (event.starts_when_full && entry.status === "entered")
    return `You have a seat. Once all are taken, you have ${event.join_seconds} seconds to join.`;
  return STATUSES[entry.status];
}

function offerTheNext(refusal) {
  if (!refusal.next_tournament) throw refusal;
  toast("That one has just filled, and you have paid nothing. Here is the next.");
  location.hash = `#/tournaments/${refusal.next_tournament}`;
}

async function agreesToEnter(event, entry) {
  const { name, capacity, entry_fee: fee } = event;
  if (event.status === "open" && capacity !== null && event.entrants >= capacity) {
    if (!event.waiting_list)
      return ask(`${name} is full`, () => h("p", "Every place is taken."), { dismiss: "Close" });
    const price = fee ? ` You pay ${coins(fee)} only if one comes free.` : "";
    return confirmed(`${name} is full`, `Every place is taken.${price}`, "Join the waiting list");
  }
  if (isPaused(event, entry)) return true;
  if (entry?.seed) return confirmed(`Return to ${name}?`, "Returning costs nothing.", "Return");
  const cut = event.house_cut ? `The house keeps ${event.house_cut}% of the fees.` : "";
  return !fee || confirmedSpending(`Enter ${name}?`, fee, await means(), cut);
}

function priceOfLeaving({ status }, { fee_paid: fee }) {
  if (status === "open") return `You lose your place.${fee ? ` You get ${coins(fee)} back.` : ""}`;
  return `You give up any game in progress.${fee ? ` Your fee of ${coins(fee)} is not refunded.` : ""}`;
}
