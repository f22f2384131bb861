"""An arena's points, pairs and ranks. A result needs only its players' sheets, and no history."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.ladders.queueing import seating

from .ranking import Standing
from .state import Match, Player

WIN, DRAW, HANDED_WIN = 2, 1, 1
# Or throwing in poor hands, and declining strong opponents, would score more in an hour.
PRICE_OF_LEAVING = 1
WINS_FOR_A_STREAK = 2

# The widest gap in points between two who are paired, and how fast it grows as they wait.
FIRST_GAP, GAP_A_SECOND = 6, 20
# Two who have just met wait this long for someone else, or they would play each other all day.
SECONDS_BEFORE_A_REMATCH = 5
# After this long a player is paired before closer pairs are, so that nobody stays the odd one out.
SECONDS_TO_GO_FIRST = 2


class Sheet(Struct, frozen=True, omit_defaults=True):
    """A player's results so far. `games` leaves out those that they gave up early."""

    points: int = 0
    streak: int = 0
    games: int = 0
    handed_by: tuple[Player, ...] = ()
    last_opponent: Player | None = None

    @property
    def is_on_streak(self) -> bool:
        return self.streak >= WINS_FOR_A_STREAK


class Waiter(NamedTuple):
    player: Player
    sheet: Sheet
    seconds: float


def scored(sheet: Sheet, player: Player, match: Match, *, was_left_early: bool) -> Sheet:
    """The player's sheet after a decided match."""
    (other,) = set(match.players) - {player}
    own, theirs = match.place_of[player], match.place_of[other]
    sheet = replace(sheet, last_opponent=other)
    if player in match.absent or (was_left_early and own > theirs):
        return replace(sheet, points=max(0, sheet.points - PRICE_OF_LEAVING), streak=0)

    sheet = replace(sheet, games=sheet.games + 1)
    if other in match.absent or was_left_early:
        if other in sheet.handed_by:
            return sheet
        return replace(sheet, points=sheet.points + HANDED_WIN, handed_by=(*sheet.handed_by, other))

    points = WIN if own < theirs else DRAW if own == theirs else 0
    if sheet.is_on_streak:
        points *= 2
    return replace(sheet, points=sheet.points + points, streak=(sheet.streak + 1) * (own < theirs))


def pair_arena(waiters: Iterable[Waiter], *, has_others: bool) -> list[list[Player]]:
    """The closest in points. `has_others` says that more than two are playing."""

    def seeker(player: Player, sheet: Sheet, seconds: float) -> seating.Seeker[Player]:
        last = () if sheet.last_opponent is None else (sheet.last_opponent,)
        return seating.Seeker(
            player,
            rating=sheet.points,
            deviation=FIRST_GAP,
            waited=seconds,
            goes_first=seconds >= SECONDS_TO_GO_FIRST,
            last_opponents=last,
            blocked=last if has_others and seconds < SECONDS_BEFORE_A_REMATCH else (),
        )

    tables = seating.form_tables([seeker(*waiter) for waiter in waiters], 2, GAP_A_SECOND)
    return [[each.player for each in table] for table in tables]


def rank_arena(sheets: Mapping[Player, Sheet], disqualified: Collection[Player]) -> list[Standing]:
    """Best first. Equals share a rank, and keep the order of `sheets`."""

    def merit(player: Player) -> tuple[bool, bool, int]:
        return player not in disqualified, sheets[player].games > 0, sheets[player].points

    rows: list[Standing] = []
    for (is_allowed, has_played, points), equals in groupby(
        sorted(sheets, key=merit, reverse=True), key=merit
    ):
        rank = len(rows) + 1
        rows += [Standing(rank, each, points, (), is_allowed and has_played) for each in equals]
    return rows
