"""The limit on how often two players are rated against each other, on all ladders together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import combinations
from uuid import UUID

from django.db.models import QuerySet

from common import clock
from common.db import lists, pruning
from common.db.reads import Read
from games.ladders.models import Meeting

MOST_MEETINGS = {timedelta(hours=24): 5, timedelta(days=30): 15}
REMEMBERED_FOR = max(MOST_MEETINGS)


def is_over_limit(ages: Collection[timedelta]) -> bool:
    """`ages` say how long ago each of the pair's rated games was."""
    return any(sum(age < span for age in ages) >= most for span, most in MOST_MEETINGS.items())


class Meetings:
    """The recent meetings at some tables, to be added to and then saved. Lock the players first."""

    def __init__(self, tables: Iterable[Sequence[UUID]], *, since: datetime) -> None:
        pairs = [pair for table in tables for pair in combinations(sorted(table), 2)]
        firsts, seconds = {first for first, _ in pairs}, {second for _, second in pairs}
        self._new: list[Meeting] = []
        self._times = defaultdict(list)
        for first, second, at in _meetings(firsts, seconds, since - REMEMBERED_FOR):
            self._times[first, second].append(at)

    def count(self, player_ids: Sequence[UUID], at: datetime) -> set[tuple[int, int]]:
        """Counts a game. Gives the pairs of seats that it is over the limit for."""
        over = set()
        for one, other in combinations(range(len(player_ids)), 2):
            first, second = sorted([player_ids[one], player_ids[other]])
            times = self._times[first, second]
            if is_over_limit([at - met_at for met_at in times]):
                over.add((one, other))
            else:
                times.append(at)
                self._new.append(Meeting(first_id=first, second_id=second, at=at))
        return over

    def save(self) -> None:
        lists.insert(self._new)


@Read
def _meetings(
    firsts: Collection[UUID], seconds: Collection[UUID], after: datetime
) -> QuerySet[Meeting, tuple[UUID, UUID, datetime]]:
    met = Meeting.objects.filter(first__in=firsts, second__in=seconds, at__gt=after)
    return met.values_list("first", "second", "at")


def forget_old_meetings() -> None:
    pruning.delete_older(Meeting.objects.all(), clock.now() - REMEMBERED_FOR)
