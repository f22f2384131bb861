"""Estimates with 95% confidence intervals. The games of one deal count as one sample."""

from collections.abc import Sequence
from math import ceil, sqrt
from statistics import NormalDist, fmean, variance

_Z = NormalDist().inv_cdf(0.975)


def share(wins: Sequence[float], games: int) -> tuple[float, float, float]:
    """A share of wins and its Wilson interval, which stays honest near 100%."""
    mean, spread = fmean(wins), variance(wins)
    # The number of independent games that would vary as these deals do, but never more than played.
    count = min(games, len(wins) * mean * (1 - mean) / spread) if spread else len(wins)
    centre = mean + _Z**2 / (2 * count)
    reach = _Z * sqrt(mean * (1 - mean) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    return mean, (centre - reach) / scale, (centre + reach) / scale


def lead_per_round(leads: Sequence[float], rounds: Sequence[int]) -> tuple[float, float]:
    """The mean lead over all rounds, and the half-width of its interval."""
    mean = sum(leads) / sum(rounds)
    residuals = [lead - mean * count for lead, count in zip(leads, rounds, strict=True)]
    return mean, _Z * sqrt(variance(residuals) / len(leads)) / fmean(rounds)


def mean_of(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and the half-width of its interval."""
    return fmean(values), _Z * sqrt(variance(values) / len(values))


def percentile(values: Sequence[float], part: float) -> float:
    return sorted(values)[ceil(part * len(values)) - 1]
