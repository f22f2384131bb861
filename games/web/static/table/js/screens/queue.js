// A ladder's queue: finding a game, or why the player cannot yet.

import { get, keepDoing, missing, post, remove } from "../kit/api.js";
import { h, paint } from "../kit/dom.js";
import { action, form, link, tickBox } from "../kit/widgets.js";
import { duration, listed, timeOfDay } from "../kit/words.js";

const POLL_SECONDS = 1.5;
// As long as can be given to finding people, if everyone is to be seated within 15 seconds.
const CPU_AFTER_SECONDS = 13;

/** Nothing is shown until `update` is told whether the ladder is open. */
export function queueControls(ladder, ladders, signal) {
  const path = `/ladders/${ladder.slug}/queue`;
  const element = h("div.callout", { "aria-live": "polite" });
  let [ticket, cooldown, isOpen, shown] = [null, null, false, null];
  let changes = 0;

  function draw() {
    const status = ticket?.status ?? (!isOpen ? "closed" : cooldown ? "cooling" : "idle");
    if (status === shown) return;
    // Only a match that comes while the player watches takes them away from the standings.
    if (status === "matched" && shown) location.hash = `#/games/${ticket.game}`;
    shown = status;
    const controls = {
      idle: searchForm(ladder, ladders, (terms) => change(post(path, terms))),
      cooling: cooldown && h("p.notice", cooldownText(cooldown)),
      searching: ticket && [
        h("p.searching", "Looking for a game…"),
        h("p", searchText(ticket, ladders)),
        action("Stop looking", () => change(remove(path))),
      ],
      matched: link("Go to your game", `#/games/${ticket?.game}`, "primary"),
    };
    paint(element, controls[status]);
  }
  async function change(request) {
    ticket = await request;
    changes++;
    draw();
  }
  async function read() {
    const before = changes;
    const held = await get(path, signal).catch(missing);
    const until = held ? null : (await get("/me/cooldown", signal)).until;
    if (before !== changes) return; // The answers are older than the player's last tap.
    [ticket, cooldown] = [held, until];
    draw();
  }
  keepDoing(() => (ticket || cooldown) && read(), POLL_SECONDS, signal);
  return { element, update: (open) => ((isOpen = open), read()) };
}

/** Who is on a ladder now. */
export function crowdText({ searching, playing, typical_wait_seconds: wait }) {
  const counts = `${searching.toLocaleString("en")} searching, ${playing.toLocaleString("en")} playing`;
  return wait === null ? counts : `${counts}, typical wait ${duration(Math.ceil(wait))}`;
}

function searchForm(ladder, ladders, search) {
  const others = ladders.filter((other) => other.open && other.slug !== ladder.slug);
  const submit = (ticked) =>
    search({
      also: others.map(({ slug }) => slug).filter((slug) => `also ${slug}` in ticked),
      cpu_after_seconds: ticked.cpus ? CPU_AFTER_SECONDS : null,
    });
  return form(
    submit,
    h("button.primary", { key: "find" }, "Find a game"),
    ladder.allows_cpus &&
      tickBox(
        `Play CPUs if nobody comes in ${CPU_AFTER_SECONDS} seconds`,
        "cpus",
        `They can lift your rating to ${ladder.cpu_ceiling}, but give no rank or calicoins.`,
        { checked: true },
      ),
    others.map((other) => tickBox(`Also look in ${other.name}`, `also ${other.slug}`)),
  );
}

function searchText({ ladder, also, cpu_after_seconds: seconds }, ladders) {
  const name = (slug) => ladders.find((one) => one.slug === slug)?.name ?? slug;
  const cpus = seconds === null ? "" : ` CPUs take any empty seats after ${duration(seconds)}.`;
  return `In ${listed([ladder, ...also].map(name))}.${cpus}`;
}

const cooldownText = (until) =>
  `You did not join your last match. You can look for another at ${timeOfDay(until)}.`;
