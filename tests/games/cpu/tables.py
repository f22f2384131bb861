"""Positions for the CPU's tests: written out, or made at random from a seed."""

from random import Random

from games.cpu import choose_moves
from games.rules import (
    RULESETS,
    SUITS,
    Position,
    TableMeld,
    Terms,
    apply_batch,
    event_seen_by,
    meld_readings,
    start_from,
    view_of,
    without,
)
from tests.stack import LONG

LEVELS = ("easy", "normal", "hard", "expert")


def seeds(quick):
    return range(quick * 20 if LONG else quick)


def table(ruleset, hand, *others, melds=(), stock="", discards="", phase="play", **fields):
    """A state with seat 0 on turn, from cards in strings. `melds` are (owner, cards) pairs."""
    position = Position(
        hands=tuple(tuple(cards.split()) for cards in (hand, *others)),
        stock=tuple(stock.split()),
        discards=tuple(discards.split()),
        melds=tuple(TableMeld(owner, tuple(cards.split())) for owner, cards in melds),
        phase=phase,
        **fields,
    )
    return start_from(Terms(ruleset, "exhibition"), position, bytes(32))[0]


def request(level, state, events=()):
    seat = state.seat
    history = [event_seen_by(event, seat) for event in events]
    return choose_moves(level, state.terms.ruleset, view_of(state, seat), history)


def play_turn(level, state, events=()):
    """The state after the seat's whole turn, and the moves that it made."""
    turn, events, made = (state.round, state.turn), list(events), []
    for _ in range(4):  # A draw, a summon, the plays; and one more if it had to undo.
        moves = request(level, state, events)
        state, caused = apply_batch(state, state.seat, moves)
        made += moves
        events += caused
        if state.result or (state.round, state.turn) != turn:
            return state, made
    raise AssertionError(f"The turn did not end: {made}")


def random_table(ruleset, seed, *, hand_size, wilds, phase="play"):
    """Cards crowd into a few ranks, so that plays are many and compete for them."""
    rules, rng = RULESETS[ruleset], Random(f"{ruleset}/{seed}")
    count = len(rules.rank_names)
    low = rng.randrange(count)
    ranks = [(low + step) % count + 1 for step in range(min(count, 4 + hand_size // 3))]
    pool = tuple(rules.natural(rank, suit) for rank in ranks for suit in SUITS) * rules.copies
    spare_wilds = rules.wilds_in_position - wilds
    seats = rng.choice(rules.seats)

    melds = []
    for _ in range(rng.randint(0, 3)):
        for _attempt in range(60):
            wild = rng.randint(0, min(2, spare_wilds))
            cards = rng.sample(pool, rng.randint(3, 4) - wild) + [rules.wild] * wild
            if readings := meld_readings(rules, cards):
                melds.append(TableMeld(rng.randrange(seats), rng.choice(readings)))
                pool, spare_wilds = without(pool, cards), spare_wilds - wild
                break
    hand = tuple(rng.sample(pool, min(hand_size - wilds, len(pool)))) + (rules.wild,) * wilds

    used = [card for meld in melds for card in rules.bare(meld.cards)] + list(hand)
    rest = [card for card in without(rules.pack, used) if card != rules.wild]
    rng.shuffle(rest)

    def take(cards):
        return tuple(rest.pop() for _ in range(min(cards, len(rest))))

    others = [take(rng.randint(1, 8)) or (rules.wild,) for _ in range(seats - 1)]
    position = Position(
        hands=(hand, *others),
        discards=take(rng.choice((0, 1, 5, 12))),
        stock=take(rng.choice((0, 1, 20))),
        melds=tuple(melds),
        phase=phase,
        turn=rng.choice((1, 30, 119, 120)),
    )
    return start_from(Terms(ruleset, "exhibition"), position, rng.randbytes(32))[0]
