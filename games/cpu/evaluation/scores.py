"""Rivals: how a seat's score stands against the target and the other seat's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from games.cpu.evaluation.planes import Floats
from games.rules.rulesets import TARGET

# A score this near to the target, or to the other's, may well end on either side of it.
_CLOSE = 40


def capped(totals: Sequence[int]) -> list[int]:
    """Totals that a position has put far past the target, brought back with their lead."""
    excess = max(0, max(totals) - TARGET - _CLOSE)
    return [total - excess for total in totals]


def race(mine: Floats, theirs: Floats) -> list[ArrayLike]:
    """What it would mean if the round ended with these totals."""
    over = (1 + np.tanh((np.maximum(mine, theirs) - TARGET) / _CLOSE)) / 2
    return [mine - theirs, over, over * np.tanh((mine - theirs) / _CLOSE)]


def style(totals: Sequence[int], rounds: int) -> list[float]:
    """What so many finished rounds say of the players.

    A round swings five times as far between players who hold their melds back as between those who
    lay at once, so the same lead is far less safe.
    """
    if not rounds:
        return [0.0] * 4
    lead = max(totals) - min(totals)
    return [rounds, min(totals) / rounds, max(totals) / rounds, lead / rounds**0.5]
