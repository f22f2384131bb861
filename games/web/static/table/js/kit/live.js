import { onInbox } from "../inbox.js";
import { keepDoing } from "./api.js";
import { h, paintIfChanged } from "./dom.js";

const REFRESH_SECONDS = 5;

/** An element that `build` fills: now, every few seconds, on a notice, and when it calls `update`. */
export async function live(build, signal) {
  const element = h("div.stack");
  let builds = 0;
  async function update() {
    const number = ++builds;
    const fresh = await build(update);
    if (number === builds || !element.hasChildNodes()) paintIfChanged(element, fresh);
  }
  onInbox(update, signal);
  await update();
  // A repaint would close up the lists of whoever has asked for more of them.
  const isLeftAlone = () =>
    !element.isConnected || document.hidden || element.querySelector("[data-extended]");
  keepDoing(() => isLeftAlone() || update(), REFRESH_SECONDS, signal);
  return element;
}
