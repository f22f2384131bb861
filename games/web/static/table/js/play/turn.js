// Turns taps into moves. It judges none of them: the referee does, and says why not.

import { get } from "../kit/api.js";
import { spread } from "../kit/cards.js";
import { h } from "../kit/dom.js";
import { bare, faceOf, rankOf, shortName, without } from "../kit/notation.js";
import { ask } from "../kit/notices.js";
import { refreshBalance } from "../masthead.js";
import { confirmedSpending, means } from "../spending.js";
import { isWaiting } from "./unplayed.js";

export class Turn {
  isAsking = false; // For a hint or the balance, and then the player's answer.

  /** `onChange` gets a refusal to show, or null when anything else about the turn has changed. */
  constructor(game, hand, onChange) {
    Object.assign(this, { game, hand, onChange });
    game.on("play", (play) => this.#hear(play));
  }

  /** Moves on their way. One that is held up, as by a lack of coins, must not stop another. */
  get sent() {
    const plays = this.game.plays.filter((play) => isWaiting(play) && !play.refusal);
    return plays.flatMap((play) => play.moves);
  }

  get sentCards() {
    return cardsOf(this.sent);
  }

  /** Whether the turn is over, once the moves on their way have been played. */
  get isEnding() {
    return this.sent.some(({ type }) => ["discard", "pass", "resign"].includes(type));
  }

  draw(from, depth = 1) {
    this.#send({ type: "draw", from, depth });
  }

  discard() {
    this.#send({ type: "discard", card: this.hand.selection[0] });
  }

  swap(meld) {
    this.#send({ type: "swap", meld, card: this.hand.selection[0] });
  }

  meld() {
    this.#send({ type: "meld", cards: this.#highToLow() });
  }

  layOff(meld) {
    this.#send({ type: "layoff", meld, cards: this.#highToLow() });
  }

  /** `undo` or `pass`. */
  simply(type) {
    this.#send({ type });
  }

  summon() {
    const price = this.game.view.summon_price;
    if (!price) return this.#send({ type: "summon" });
    return this.#sendChosen(async () => {
      const own = await means();
      const agrees = this.game.isMyTurn && (await confirmedSpending("Summon Misty?", price, own));
      return agrees && { type: "summon" };
    });
  }

  hint() {
    return this.#sendChosen(async () => {
      const { hints } = await get(`/games/${this.game.id}/hints`, this.game.signal);
      return this.game.isMyTurn && (await chooseHint(hints))?.moves;
    });
  }

  /** Sent low to high, the cards would pick a reading. High to low leaves that to the player. */
  #highToLow() {
    return this.hand.selection.sort((a, b) => rankOf(b) - rankOf(a));
  }

  #send(moves, version) {
    this.hand.select([]);
    this.game.play(moves, { version });
  }

  /** Moves carry the version that the player was looking at, however long a dialog stays open. */
  async #sendChosen(choose, version = this.game.view.version) {
    this.isAsking = true;
    this.onChange(null);
    try {
      const moves = await choose();
      if (moves) this.#send(moves, version);
    } finally {
      this.isAsking = false;
      this.onChange(null);
    }
  }

  #hear({ moves, version, state, refusal }) {
    if (state === "played" && moves[0].type === "summon") refreshBalance();
    if (state === "overtaken") return; // It has a lasting report of its own.
    if (state !== "refused" || !this.game.isMyTurn) return this.onChange(null);
    if (!this.hand.selection.length) this.hand.select(cardsOf(moves));
    if (refusal.code !== "ambiguous_meld") return this.onChange(refusal);
    const [move] = moves;
    const alreadyThere = this.game.view.melds[move.meld]?.cards ?? [];
    this.#sendChosen(async () => {
      const reading = await chooseReading(refusal.readings);
      return reading && { ...move, cards: without(reading, alreadyThere) };
    }, version);
  }
}

const cardsOf = (moves) => moves.flatMap((move) => move.cards ?? move.card ?? []).map(bare);

function chooseHint(hints) {
  const option = (answer) => (hint) =>
    h("button.option", { onclick: () => answer(hint) }, hint.text);
  const content = (answer) =>
    hints.length
      ? h("div.options", hints.map(option(answer)))
      : h("p", "Nothing yet. Choose a discard.");
  return ask("What you can play", content, { dismiss: "Close" });
}

function chooseReading(readings) {
  const option = (answer) => (reading) => {
    const meaning = reading
      .filter((card) => faceOf(card).wild)
      .map(shortName)
      .join(", ");
    const attributes = { "data-reading": reading.join(" "), onclick: () => answer(reading) };
    return h("button.option", attributes, spread(reading), meaning);
  };
  return ask("Which do you mean?", (answer) => h("div.options", readings.map(option(answer))));
}
