"""What a choice costs, found without the evaluation: by playing on from it many times."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from benchmarks.cpu.matches import play_on
from games.cpu import bags, choose_moves
from games.cpu.memory import recall
from games.cpu.players.levels import PLAYERS
from games.rules import (
    SEED_BYTES,
    AnyEvent,
    Card,
    Cards,
    Discard,
    Drew,
    Move,
    State,
    apply_batch,
    event_seen_by,
    view_of,
    without,
)
from games.rules.state import put


def costs_of(
    state: State, events: list[AnyEvent], moves: Sequence[Move], rng: Random, count: int
) -> list[int]:
    """Hard's result less that after `moves`, for each of `count` guesses at the hidden cards."""
    seat, players = state.seat, [PLAYERS[state.terms.ruleset]["hard"]] * 2
    costs = []
    for _ in range(count):
        guess = _guess(state, events, rng)
        after, caused = apply_batch(guess, seat, moves)
        sound = play_on(guess, events, players, {}).result
        planted = play_on(after, events + caused, players, {}).result
        costs.append(planted.places[seat] - sound.places[seat])
    return costs


def _guess(state: State, events: list[AnyEvent], rng: Random) -> State:
    """The game as it might be, for all that the seat on turn has seen. There are two seats."""
    rules, other = state.rules, 1 - state.seat
    seen = [event_seen_by(event, state.seat) for event in events]
    rival = recall(rules, view_of(state, state.seat), seen).rival
    known = (rules.wild,) * rival.wilds + tuple(
        bags.name_of(rules, card)
        for card in bags.each(rival.holds)
        for _ in range(bags.copies(rival.holds, card))
    )
    pool = [*without(state.hands[other], known), *state.stock]
    rng.shuffle(pool)
    hidden = [pool.pop() for _ in range(rival.cards - len(known))]
    # A hand that has been drawing is better than a random one, so this one draws as often.
    for event in events:
        if isinstance(event, Drew) and (event.seat, event.source) == (other, "stock") and pool:
            hidden.append(pool.pop())
            spare = _spare(state, (*known, *hidden))
            spare = spare if spare in hidden else hidden[-1]
            hidden.remove(spare)
            pool.insert(0, spare)
    rng.shuffle(pool)
    hands = put(state.hands, other, (*known, *hidden))
    return replace(state, hands=hands, stock=tuple(pool), seed=rng.randbytes(SEED_BYTES))


def _spare(state: State, hand: Cards) -> Card | None:
    """What hard would discard from the other seat's hand, unless it would play."""
    other = 1 - state.seat
    hands = put(state.hands, other, hand)
    theirs = replace(state, hands=hands, seat=other, phase="play", owed=(), summons=(1, 1))
    first = choose_moves("hard", state.terms.ruleset, view_of(theirs, other), [])[0]
    return first.card if isinstance(first, Discard) else None
