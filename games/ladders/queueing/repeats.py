"""The limit on how often two players are rated against each other, on all ladders together.

It is applied once, at the ready check, and the game keeps the answer. So what a player is told
before the deal is what happens.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import combinations
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from common import clock
from common.db import pruning
from common.db.reads import Read
from games.ladders.models import Meeting
from games.play.models import Game, Seat
from games.play.selectors import unsettled_seats

MOST_MEETINGS = {timedelta(hours=24): 5, timedelta(days=30): 15}
REMEMBERED_FOR = max(MOST_MEETINGS)

Pair = tuple[UUID, UUID]  # The lower id first.


def is_over_limit(ages: Collection[timedelta]) -> bool:
    """`ages` say how long ago each of the pair's rated games was."""
    return any(sum(age < span for age in ages) >= most for span, most in MOST_MEETINGS.items())


def pairs_at(player_ids: Iterable[UUID]) -> list[Pair]:
    return list(combinations(sorted(player_ids), 2))


def over_limit_at(tables: Sequence[Collection[UUID]]) -> set[Pair]:
    """Lock the players first. A game of theirs that is yet to be settled counts as well."""
    if not (pairs := [pair for table in tables for pair in pairs_at(table)]):
        return set()
    unsettled = defaultdict(list)
    for game_id, player_id in _unsettled_seats({pk for table in tables for pk in table}):
        unsettled[game_id].append(player_id)
    return _over_limit(pairs, [pair for table in unsettled.values() for pair in pairs_at(table)])


def over_limit_among(player_ids: Collection[UUID]) -> set[Pair]:
    """For a whole queue, whose pairs are too many to look up one by one."""
    present = set(player_ids)
    regulars = _regulars(present, clock.now() - REMEMBERED_FOR) if len(present) > 1 else ()
    pairs = [(first, second) for first, second, _ in regulars if second in present]
    return _over_limit(pairs) if pairs else set()


def _over_limit(pairs: Collection[Pair], meeting_now: Iterable[Pair] = ()) -> set[Pair]:
    now, ages = clock.now(), defaultdict(list)
    firsts, seconds = {first for first, _ in pairs}, {second for _, second in pairs}
    for first, second, at in _meetings(firsts, seconds, now - REMEMBERED_FOR):
        ages[first, second].append(now - at)
    for pair in meeting_now:
        ages[pair].append(timedelta())
    return {pair for pair in pairs if is_over_limit(ages[pair])}


@Read
def _meetings(
    firsts: Collection[UUID], seconds: Collection[UUID], after: datetime
) -> QuerySet[Meeting, tuple[UUID, UUID, datetime]]:
    met = Meeting.objects.filter(first__in=firsts, second__in=seconds, at__gt=after)
    return met.values_list("first", "second", "at")


@Read
def _regulars(
    firsts: Collection[UUID], after: datetime
) -> QuerySet[Meeting, tuple[UUID, UUID, int]]:
    pairs = Meeting.objects.filter(first__in=firsts, at__gt=after).values_list("first", "second")
    return pairs.annotate(games=Count("*")).filter(games__gte=min(MOST_MEETINGS.values()))


@Read
def _unsettled_seats(player_ids: Collection[UUID]) -> QuerySet[Seat, tuple[UUID, UUID]]:
    dealt = Q(mode="ranked", status__in=[Game.Status.ACTIVE, Game.Status.FINISHED])
    return unsettled_seats(player_ids, dealt).values_list("game", "player")


def forget_old_meetings() -> None:
    pruning.delete_older(Meeting.objects.all(), clock.now() - REMEMBERED_FOR)
