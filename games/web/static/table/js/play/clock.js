import { h } from "../kit/dom.js";
import { isUnderMaintenance, watchMaintenance } from "../kit/maintenance.js";
import { announce } from "../kit/notices.js";
import { timeLeft } from "../kit/words.js";

const HURRY_SECONDS = 10;

/** One ticking element for a game. It is moved to whichever seat is on turn. */
export function clockFor(game) {
  const clock = h("span.clock", { role: "timer", "aria-label": "Time left" });
  function tick() {
    const left = isUnderMaintenance() ? null : game.secondsLeft;
    clock.hidden = left === null;
    const text = timeLeft(Math.ceil(left));
    if (clock.textContent === text) return;
    clock.textContent = text;
    clock.style.setProperty("--left", game.view.seat === null ? 1 : left / game.view.turn_seconds);
    clock.classList.toggle("hurry", left <= HURRY_SECONDS);
    // Nobody should watch their time run out when it is really standing still.
    if (left !== null && [HURRY_SECONDS, 0].includes(Math.ceil(left))) watchMaintenance();
    if (Math.ceil(left) === HURRY_SECONDS && game.view.seat === game.view.you) {
      announce(`${HURRY_SECONDS} seconds left.`);
    }
  }
  const timer = setInterval(tick, 200);
  game.signal.addEventListener("abort", () => clearInterval(timer));
  game.on("change", tick);
  tick();
  return clock;
}
