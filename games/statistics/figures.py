"""The figures of a run of games. Two runs can be joined, so older games can be counted later."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import NamedTuple

from games.statistics.models import Performance, Totals
from games.statistics.performances import best_of


class Figures(NamedTuple):
    games: int = 0
    wins: int = 0
    draws: int = 0
    opening_streak: int = 0
    streak: int = 0
    best_streak: int = 0
    best_round: int | None = None
    times_gone_out: int = 0
    turns_going_out: int = 0


def stored_in(totals: Totals) -> Figures:
    return Figures(*(getattr(totals, field) for field in Figures._fields))


def of_run(ruleset: str, oldest_first: Iterable[Performance]) -> Figures:
    return reduce(partial(joined, ruleset), map(_of_game, oldest_first), Figures())


def joined(ruleset: str, earlier: Figures, later: Figures) -> Figures:
    bridge = earlier.streak + later.opening_streak
    return Figures(
        games=earlier.games + later.games,
        wins=earlier.wins + later.wins,
        draws=earlier.draws + later.draws,
        opening_streak=bridge if earlier.wins == earlier.games else earlier.opening_streak,
        streak=bridge if later.wins == later.games else later.streak,
        best_streak=max(earlier.best_streak, bridge, later.best_streak),
        best_round=best_of(ruleset, [earlier.best_round, later.best_round]),
        times_gone_out=earlier.times_gone_out + later.times_gone_out,
        turns_going_out=earlier.turns_going_out + later.turns_going_out,
    )


def _of_game(game: Performance) -> Figures:
    wins = int(game.place == 1 and not game.is_shared)
    return Figures(
        games=1,
        wins=wins,
        draws=int(game.place == 1 and game.is_shared),
        opening_streak=wins,
        streak=wins,
        best_streak=wins,
        best_round=game.best_round,
        times_gone_out=game.times_gone_out,
        turns_going_out=game.turns_going_out,
    )
