"""What a loss of chance is called, and what a game's losses add up to."""

from collections.abc import Mapping, Sequence
from math import exp
from statistics import fmean

from games.review.findings import Verdict
from games.rules import RulesetName

# An expert fitted to other games is charged more than this for under one choice in a hundred, as
# `python -m benchmarks.review --only noise` measures.
NOISE: Mapping[RulesetName, float] = {"classic": 0.03, "rivals": 0.04}
_AS_GOOD_AS_BEST = 0.002
_MISTAKE = 0.05
_BLUNDER = 0.15
# A turn that loses this much scores 37 in 100.
_ACCURACY_SCALE = 0.05


def verdict_on(ruleset: RulesetName, losses: Sequence[float], *, passed_up_win: bool) -> Verdict:
    """For a turn's choices. Two that are each within the noise do not add up to an error."""
    lost = sum(losses)
    # The networks are at their worst near certainty, and it takes none of them to see a sure win.
    if passed_up_win and lost < _BLUNDER:
        return "mistake"
    if max(losses) <= NOISE[ruleset]:
        return "best" if lost <= _AS_GOOD_AS_BEST else "good"
    if lost < _MISTAKE:
        return "inaccuracy"
    return "mistake" if lost < _BLUNDER else "blunder"


def accuracy_of(losses: Sequence[float]) -> int:
    """The mean of the turns' scores. A seat that had no turn did nothing wrong."""
    return round(100 * fmean([exp(-lost / _ACCURACY_SCALE) for lost in losses] or [1]))
