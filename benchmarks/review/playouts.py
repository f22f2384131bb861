"""What a choice costs, found without the evaluation: by playing on from it many times."""

from collections.abc import Sequence
from random import Random

import numpy as np
from msgspec.structs import replace
from numpy.random import default_rng

from benchmarks.cpu.matches import rest_of_round
from benchmarks.fitting.rounds import Outlook, rounds_of
from games.cpu import bags, choose_moves
from games.cpu.evaluation.chances import shares_of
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
    Record,
    State,
    apply_batch,
    event_seen_by,
    view_of,
    without,
)
from games.rules.state import put


class Playouts:
    """Hard plays to the end of the round. In Rivals, the rounds of `games` stand for the rest."""

    def __init__(self, games: Sequence[Record], rng: Random) -> None:
        self._players, self._rng = [PLAYERS[games[0].terms.ruleset]["hard"]] * 2, rng
        rounds = [turns for game in games for turns in rounds_of(game)]
        self._outlook = Outlook(rounds, default_rng(rng.getrandbits(64)))

    def costs(
        self, state: State, events: list[AnyEvent], moves: Sequence[Move], count: int
    ) -> list[float]:
        """The chance after hard's choice less that after `moves`, by guess at the hidden cards."""
        ends = []
        for _ in range(count):
            guess = _guess(state, events, self._rng)
            after, caused = apply_batch(guess, state.seat, moves)
            is_over = after.result or after.round != state.round
            ends += [
                self._end(guess, events),
                after if is_over else self._end(after, events + caused),
            ]
        if state.rules.scores_rounds:
            chances = self._outlook.chances(ends)
        else:
            chances = np.array([shares_of(end.result) for end in ends if end.result])
        costs: list[float] = (chances[::2] - chances[1::2])[:, state.seat].tolist()
        return costs

    def _end(self, state: State, events: list[AnyEvent]) -> State:
        *_, last = rest_of_round(state, events, self._players)
        return last.after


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
