// Steps through a `timeline`, for players and for staff.

import { h, paint } from "../kit/dom.js";
import { badge } from "../kit/widgets.js";
import { Felt } from "./felt.js";
import { Hand } from "./hand.js";
import { spoken } from "./narration.js";
import { resultSheet, roundSheet } from "./results.js";
import { heading, room } from "./room.js";
import { plate } from "./seats.js";

const MILLISECONDS_A_MOVE = 900;

/** `onFrame` is told the number of each frame that is shown. A `chart` goes above the slider. */
export function replayViewer(frames, { onFrame, signal, stakes, chart }, ...notes) {
  const [felt, hand, lead] = [new Felt(), new Hand(), h("div")];
  const slider = h("input", { type: "range", max: frames.length - 1, "aria-label": "Move" });
  const toggle = h("button.primary", { onclick: () => play(!timer) }, "Play");
  let timer = null;

  function goTo(wanted) {
    slider.valueAsNumber = wanted;
    const { view, event } = frames[slider.valueAsNumber];
    hand.hold(view.hand ?? []);
    const own = view.you !== null && [h("div.bar", plate(view, view.you)), hand.render()];
    const between = event.type === "round_end" ? roundSheet(view, event) : own;
    const dock = view.result
      ? resultSheet(view, event, stakes)
      : [h("p.status", spoken(view, [event])), between];
    felt.show(view, { dock, mover: event.seat });
    paint(lead, heading(view, stakes), badge("Replay"));
    onFrame(slider.valueAsNumber);
    if (slider.value === slider.max) play(false);
  }
  const step = (by) => goTo(slider.valueAsNumber + by);
  function play(on) {
    clearInterval(timer);
    if (on && slider.value === slider.max) goTo(0);
    timer = on ? setInterval(step, MILLISECONDS_A_MOVE, 1) : null;
    toggle.textContent = on ? "Pause" : "Play";
  }
  slider.addEventListener("input", () => step(0));
  signal?.addEventListener("abort", () => play(false));
  const stepper = (label, by) =>
    h("button.plain", { onclick: () => (play(false), step(by)) }, label);
  const transport = h("div.transport", slider, stepper("Back", -1), toggle, stepper("Next", 1));
  return { element: room(felt, h("header.lead", lead, chart, transport), notes), goTo, step };
}
