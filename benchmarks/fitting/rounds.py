"""Rivals, a round at a time: what the totals after one are worth, from how other rounds went.

One game's result is a noisy lesson for its first rounds. The mean over many ways that it could have
gone on is not.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from games.cpu.evaluation.planes import Floats
from games.review.turns import Turn, turns_of
from games.rules import Record, State
from games.rules.rulesets import LAST_ROUND, TARGET

Round = list[Turn]  # To its end, though not always from its deal.

_TRIALS = 400
_SEAT_BITS = np.array([1, 2])


def rounds_of(record: Record) -> list[Round]:
    return [list(turns) for _, turns in groupby(turns_of(record), lambda turn: turn.start.round)]


class Outlook:
    """The rounds to come are taken to be like the whole ones among these, from either seat."""

    def __init__(self, rounds: Sequence[Round], rng: np.random.Generator) -> None:
        whole = [(turns[0].start, turns[-1].end) for turns in rounds if turns[0].start.turn == 1]
        scores = [np.subtract(end.totals, start.totals) for start, end in whole]
        self._scores, self._rng = _with_seats_swapped(scores), rng
        self._before = _with_seats_swapped([_unspent(start) for start, _ in whole]) @ _SEAT_BITS
        self._after = _with_seats_swapped([_unspent(end) for _, end in whole]) @ _SEAT_BITS

    def chances(self, ends: Sequence[State]) -> Floats:
        """For each game whose round has just ended, by seat."""
        totals = np.repeat([end.totals for end in ends], _TRIALS, axis=0)
        unspent = np.repeat([_unspent(end) for end in ends], _TRIALS, axis=0) @ _SEAT_BITS
        going = np.repeat([not end.result for end in ends], _TRIALS).nonzero()[0]
        for _ in range(LAST_ROUND):
            picks = self._next_rounds(unspent[going])
            totals[going] += self._scores[picks]
            unspent[going] &= self._after[picks]
            going = going[totals[going].max(axis=1) <= TARGET]
        first = (1 + np.sign(totals[:, 0] - totals[:, 1]).reshape(-1, _TRIALS).mean(axis=1)) / 2
        return np.column_stack([first, 1 - first]).astype(np.float32)

    def _next_rounds(self, unspent: np.ndarray) -> np.ndarray:
        """Ones that began with the same free Misties, if any did, which gives those a worth."""
        picks = self._rng.integers(len(self._scores), size=len(unspent))
        for misties in np.unique(self._before):
            alike = unspent == misties
            picks[alike] = self._rng.choice(np.flatnonzero(self._before == misties), alike.sum())
        return picks


def _unspent(state: State) -> list[int]:
    """By seat, 1 if it still has its free Misty."""
    return [int(not summons) for summons in state.summons]


def _with_seats_swapped(pairs: Sequence[np.ndarray | list[int]]) -> np.ndarray:
    rows = np.array(pairs)
    return np.vstack([rows, np.fliplr(rows)])
