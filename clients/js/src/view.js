// A game's view after an event. Events say what changed, so this needs no rules.

const CHANGES = {
  deal(view, event) {
    const { round, phase, stock, discards, melds, commitment } = event;
    Object.assign(view, { round, phase, stock, discards, melds, commitment, owed: [] });
    view.summon_price = event.summon_prices[view.you] ?? null;
    view.seats.forEach((seat, n) => {
      Object.assign(seat, {
        left: !event.hands[n].length,
        opened: event.opened[n],
        points: event.points[n],
        total: event.totals[n],
      });
      setHand(view, n, event.hands[n]);
    });
  },
  draw(view, event) {
    if (event.from === "stock") view.stock -= 1;
    else view.discards = view.discards.slice(0, -event.cards.length);
    exchange(view, event.seat, [], event.cards);
    view.phase = "play";
  },
  meld(view, event) {
    view.melds.push({ owner: event.seat });
    view.seats[event.seat].opened = true;
    CHANGES.layoff(view, event);
  },
  layoff(view, event) {
    exchange(view, event.seat, event.cards, []);
    view.melds[event.meld].cards = event.shown;
    view.seats[event.seat].points = event.points;
    if (!view.seats[event.seat].cards) forgiveTimeouts(view, event);
  },
  swap(view, event) {
    exchange(view, event.seat, [event.card], [event.taken]);
    view.melds[event.meld].cards = event.shown;
  },
  summon(view, event) {
    exchange(view, event.seat, [], [event.card]);
    if (event.price) view.seats[event.seat].misties_bought += 1;
    if (event.seat === view.you) view.summon_price = event.next_price;
  },
  discard(view, event) {
    exchange(view, event.seat, [event.card], []);
    view.discards.push(event.card);
    forgiveTimeouts(view, event);
  },
  pass: forgiveTimeouts,
  timeout(view, event) {
    if (event.card) CHANGES.discard(view, event);
    if (event.left) CHANGES.resign(view, { ...event, left_because: "timed_out" });
    view.seats[event.seat].timeouts = event.timeouts;
  },
  resign(view, event) {
    Object.assign(view.seats[event.seat], {
      cards: 0,
      left: true,
      left_because: event.left_because,
    });
    if (event.seat === view.you) view.hand = [];
  },
  reshuffle: (view, { stock, discards }) => Object.assign(view, { stock, discards }),
  round_end: (view, event) => view.seats.forEach((seat, n) => (seat.total = event.totals[n])),
  game_end(view, { result }) {
    Object.assign(view, { result, status: "finished", owed: [], summon_price: null });
    Object.assign(view, { deadline: null, paused: false });
  },
  clock: (view, { paused }) => Object.assign(view, { paused }),
  rename: (view, { seat, player }) => Object.assign(view.seats[seat], { player }),
  // These have only the fields that `advance` reads of any event.
  undo() {},
  adjudicate() {},
};

/** Before the deal, and for an event of a newer server, the view has to be fetched. */
export const canAdvance = (view, event) => view.status === "active" && event.type in CHANGES;

/**
 * A new view, as it is after the next event. If the view has `hands`, the events hide no card, and
 * every seat's hand is followed there.
 */
export function advance(before, next) {
  const [view, event] = JSON.parse(JSON.stringify([before, next]));
  if (event.restored) {
    const { seat, hand, opened, points, discards, melds, phase } = event.restored;
    Object.assign(view, { discards, melds, phase, owed: [] });
    Object.assign(view.seats[seat], { opened, points });
    setHand(view, seat, hand);
  }
  if (event.next_seat != null) {
    Object.assign(view, { seat: event.next_seat, turn: event.turn, phase: "draw" });
  }
  if ("deadline" in event) view.deadline = event.deadline;
  CHANGES[event.type]?.(view, event);
  return Object.assign(view, { version: event.seq, now: event.at, owed: event.owed ?? view.owed });
}

/** A turn that a player finishes themselves ends their run of timeouts. */
function forgiveTimeouts(view, event) {
  view.seats[event.seat].timeouts = 0;
}

function setHand(view, seat, cards) {
  view.seats[seat].cards = cards.length;
  if (seat === view.you) view.hand = cards;
  if (view.hands) view.hands[seat] = cards;
}

function exchange(view, seat, lost, gained) {
  const exchanged = (hand) => [...lost.reduce(withoutOne, hand), ...gained];
  view.seats[seat].cards += gained.length - lost.length;
  if (seat === view.you) view.hand = exchanged(view.hand);
  if (view.hands) view.hands[seat] = exchanged(view.hands[seat]);
}

const withoutOne = (hand, card) => hand.filter((_, at) => at !== hand.indexOf(card));
