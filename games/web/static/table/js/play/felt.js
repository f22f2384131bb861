// The table itself, as a live game, a lesson and a replay all show it.

import { backedBy, clothedIn } from "../kit/avatar.js";
import { h, restyle } from "../kit/dom.js";
import { melds, piles } from "./middle.js";
import { withMotion } from "./motion.js";
import { patch } from "./patch.js";
import { opponents } from "./seats.js";
import { Viewport } from "./viewport.js";

export class Felt {
  #opponents = h("div.opponents");
  #piles = h("div.piles");
  #melds = h("div.melds", { role: "group", "aria-label": "Melds" });
  #viewport = new Viewport(this.#piles, this.#melds);
  #dock = h("div.dock");
  #last = null;
  element = h(
    "section.felt",
    { "aria-label": "The table" },
    this.#opponents,
    this.#viewport.element,
    this.#dock,
  );

  /** `dock` is what lies at the viewer's edge, and `pointed` a move to point out. */
  show(view, { dock, turn = null, clock = null, pointed = null, mover = null }) {
    const own = view.seats[view.you]?.player;
    restyle(this.element, clothedIn(own));
    restyle(this.#piles, backedBy(own));
    withMotion(this.element, mover, () => {
      patch(this.#opponents, opponents(view, clock));
      patch(this.#piles, piles(view, turn, pointed));
      patch(this.#melds, melds(view, turn, pointed));
      patch(this.#dock, dock);
      this.#viewport.show(this.#whatMatters(view, turn, pointed));
    });
    this.element.dataset.version = view.version;
  }

  /** What must be tapped, or else a meld that has just changed. */
  #whatMatters(view, turn, pointed) {
    const last = this.#last ?? { ...view, phase: "draw" };
    this.#last = view;
    if (turn && view.phase === "draw") return this.#piles;
    const hasChanged = ({ cards }, at) => cards.join() !== last.melds[at]?.cards.join();
    const meld = this.#melds.children[pointed?.meld ?? view.melds.findIndex(hasChanged)];
    return meld ?? (turn && last.phase === "draw" ? this.#melds : null);
  }
}
