"""What CPUs in ranked seats are worth. It reads no clock and touches no database."""

from collections.abc import Mapping

from games.cpu import Level
from games.ladders.rating.skill import FIRST_MU, FIRST_RATING, POINTS_PER_MU, Skill
from games.rules import RulesetName

# Games between CPUs give only differences, so one level is said to be as good as a newcomer.
ANCHOR: tuple[Level, int] = ("normal", FIRST_RATING)
# From `python -m benchmarks.cpu.ratings`. A level that is not here is never chosen.
RATINGS: Mapping[RulesetName, Mapping[Level, int]] = {
    "classic": {"easy": 1251, "normal": 1500, "hard": 1788},
    "rivals": {"easy": 669, "normal": 1500, "hard": 2228},
}
SETTLED_SIGMA = 3.0
USUAL_CEILING = 1600


def nearest_level(ruleset: RulesetName, rating: float) -> Level:
    ratings = RATINGS[ruleset]
    return min(ratings, key=lambda level: abs(ratings[level] - rating))


def skill_of(ruleset: RulesetName, level: Level) -> Skill:
    return Skill(_mu(RATINGS[ruleset][level]), SETTLED_SIGMA)


def is_rated(rating: int, ceiling: int) -> bool:
    """Above the ceiling a game with a CPU could only cost rating, so it moves none."""
    return rating <= ceiling


def capped(after: Skill, ceiling: int) -> Skill:
    return Skill(min(after.mu, _mu(ceiling)), after.sigma)


def _mu(rating: int) -> float:
    return FIRST_MU + (rating - FIRST_RATING) / POINTS_PER_MU
