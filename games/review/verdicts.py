"""What a loss of chance is called, and what a game's losses add up to."""

from collections.abc import Sequence
from math import exp
from statistics import fmean

from games.review.findings import Verdict

# How far out the evaluation is taken to be about the gap between two choices. To check it,
# benchmarks/review sets each verdict beside its cost in play-outs.
NOISE = 0.03
_AS_GOOD_AS_BEST = 0.002
_MISTAKE = 0.05
_BLUNDER = 0.15
# A turn that loses this much scores 37 in 100.
_ACCURACY_SCALE = 0.05


def verdict_on(lost: float) -> Verdict:
    if lost <= NOISE:
        return "best" if lost <= _AS_GOOD_AS_BEST else "good"
    if lost < _MISTAKE:
        return "inaccuracy"
    return "mistake" if lost < _BLUNDER else "blunder"


def accuracy_of(losses: Sequence[float]) -> int:
    """The mean of the turns' scores. A seat that had no turn did nothing wrong."""
    return round(100 * fmean([exp(-lost / _ACCURACY_SCALE) for lost in losses] or [1]))
