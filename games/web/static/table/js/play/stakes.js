// What rests on a game: a rating, or a place in a tournament.

import { onInbox } from "../inbox.js";
import { get, missing, remove } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { isUnderMaintenance } from "../kit/maintenance.js";
import { toast } from "../kit/notices.js";
import { HANDED_OVER, UNRATED } from "../kit/ratings.js";
import { action, link } from "../kit/widgets.js";
import { minutes, signed } from "../kit/words.js";

const RATING_CHANGES = {
  game: (change, isHandedOver) => `Your rating: ${change}.${isHandedOver ? ` ${HANDED_OVER}` : ""}`,
  cpu: (change) => `Your rating: ${change}.`,
  repeat: () => `Your rating is unchanged: ${UNRATED.repeat}.`,
  ceiling: () => `Your rating is unchanged: ${UNRATED.ceiling}.`,
  void: (change) => `Staff have voided this game, and taken it out of your rating: ${change}.`,
};

const SET_ASIDE = "The tournament's staff have set its result aside.";

export class Stakes {
  table = null; // The game's place in its tournament.
  #changes = []; // To the viewer's rating, newest first.
  #game;
  #reads = 0;
  #readAt = null;

  constructor(game) {
    this.#game = game;
  }

  /** Reads them again whenever they may have changed. */
  watch(onChange) {
    const refresh = () => this.read().then(onChange);
    const matters = ({ type }) => ["deal", "clock", "abort", "game_end"].includes(type);
    this.#game.on("change", (news) => news.some(matters) && refresh());
    onInbox(refresh, this.#game.signal);
  }

  async read() {
    const { id, view, signal } = this.#game;
    const read = ++this.#reads;
    if (view.mode === "tournament") {
      const table = await get(`/games/${id}/tournament`, signal).catch(missing);
      if (read === this.#reads) [this.table, this.#readAt] = [table, view.version];
    } else if (this.#isRated && view.result) {
      const path = `/players/${view.seats[view.you].player.id}/rating-history?game=${id}`;
      const { results } = await get(path, signal);
      if (read === this.#reads) this.#changes = results.filter((change) => change.game === id);
    }
  }

  /** A headline for a game whose result decides nothing, or may not. Otherwise null. */
  get setAside() {
    const { view } = this.#game;
    if (this.table?.status === "cancelled") return "The tournament was cancelled";
    if (this.table?.counts === false) return "This game does not count";
    // Only the tournament knows whether it stopped a game for lack of time, or called it off.
    const isUnexplained = view.result?.reason === "adjudicated" && this.#readAt < view.version;
    return this.table && isUnexplained ? "The game was stopped" : null;
  }

  /** Sentences for the result. */
  get consequences() {
    if (this.table?.status === "cancelled") return ["No game counts, and any fee was refunded."];
    if (this.table?.counts === false) {
      const isCutShort = this.table.arena && this.#game.view.result?.reason === "adjudicated";
      return [isCutShort ? "It was stopped, and scores nothing." : SET_ASIDE];
    }
    if (!this.#isRated) return [];
    const worded = ({ reason, before: { rating: before }, after: { rating: after }, handed_over }) =>
      RATING_CHANGES[reason]?.(`${before} → ${after} (${signed(after - before)})`, handed_over);
    return this.#changes.length
      ? this.#changes.map(worded).reverse()
      : ["Your rating has not changed yet."];
  }

  get place() {
    const { table } = this;
    const round = table?.arena ? "" : `round ${table?.round}, `;
    return table && `${table.tournament.name} · ${round}table ${table.table}`;
  }

  get wayBack() {
    if (this.table) return ["Back to the tournament", `#/tournaments/${this.table.tournament.id}`];
    if (this.#game.view.mode !== "ranked") return ["Back to the lobby", "#/"];
    return ["Back to the ladder", ["#/ranked", this.#changes[0]?.ladder].filter(Boolean).join("/")];
  }

  onwardLink(look = "primary") {
    return link(...this.wayBack, look);
  }

  /** An arena pairs a player again at once, so this is the time to step out of it. */
  pauseButton() {
    const pause = async () => {
      await remove(`/tournaments/${this.table.tournament.id}/entry`);
      toast("You are paused. This game still counts, and no other follows until you return.");
    };
    return this.table?.arena && action("Pause after this game", pause);
  }

  /** A ticking line. When it runs out, the game is scored as it stands. */
  roundClock() {
    const clock = h("p.round-clock");
    const tick = () => {
      const endsAt = this.#game.isLive && !isUnderMaintenance() && this.table?.ends_at;
      clock.hidden = !endsAt;
      if (!endsAt) return;
      const left = minutes(Math.ceil(this.#game.secondsUntil(endsAt)));
      clock.textContent = `Scored as it stands in ${left}`;
    };
    const timer = setInterval(tick, 500);
    this.#game.signal.addEventListener("abort", () => clearInterval(timer));
    tick();
    return clock;
  }

  get #isRated() {
    const { mode, you } = this.#game.view;
    return mode === "ranked" && you !== null;
  }
}
