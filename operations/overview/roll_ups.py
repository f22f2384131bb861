"""Counts each day once it is over, and today every few minutes. Ids sort by age, so that a day's
rows are one range of an index."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, F
from django.db.models.functions import Greatest

from accounts.models import Player
from common import clock
from common.ids import first_id_at
from games.ladders.models import Wait
from games.play.models import Game, Seat
from operations.overview.models import Day

CHARTED_DAYS = 30
FEWEST_CHARTED_DAYS = 7
# A game that is made just before midnight may be dealt, or called off, a little after it.
SETTLES_IN = timedelta(hours=1)
DEALT = [Game.Status.ACTIVE, Game.Status.FINISHED]


def charted_days() -> list[Day]:
    """Up to today, with none left out after the first on which anything happened."""
    dates = _recent_dates()
    stored = Day.objects.in_bulk(dates)
    days = [stored.get(day) or Day(date=day) for day in dates]
    while len(days) > FEWEST_CHARTED_DAYS and not (days[0].new_players or days[0].active_players):
        del days[0]
    return days


def refresh() -> None:
    dates = _recent_dates()
    final = set(Day.objects.filter(date__in=dates, is_final=True).values_list("date", flat=True))
    for day in dates:
        if day not in final:
            _update(day, **_count(day))


def add_lateness(lateness: Sequence[float]) -> None:
    _update(
        clock.now().date(),
        deadlines=F("deadlines") + len(lateness),
        total_lateness=F("total_lateness") + sum(lateness),
        worst_lateness=Greatest("worst_lateness", max(lateness)),
    )


def _recent_dates() -> list[date]:
    today = clock.now().date()
    return [today - timedelta(days=ago) for ago in reversed(range(CHARTED_DAYS))]


def _update(day: date, **columns: Any) -> None:
    if not Day.objects.filter(date=day).update(**columns):
        Day.objects.bulk_create([Day(date=day)], ignore_conflicts=True)
        Day.objects.filter(date=day).update(**columns)


def _count(day: date) -> dict[str, Any]:
    start = datetime.combine(day, time(), UTC)
    end = start + timedelta(days=1)
    ids = (first_id_at(start), first_id_at(end))
    games = Game.objects.filter(pk__range=ids, status__in=DEALT)
    seats = Seat.objects.filter(game__id__range=ids, game__status__in=DEALT)
    waits = Wait.objects.filter(matched_at__gte=start, matched_at__lt=end)
    ordered, count = waits.order_by("seconds").values_list("seconds", flat=True), waits.count()
    return {
        "is_final": clock.now() > end + SETTLES_IN,
        "new_players": Player.objects.filter(
            pk__range=ids, is_staff=False, service_key=None
        ).count(),
        "active_players": seats.values("player").distinct().count(),
        "games_by_mode": dict(games.values_list("mode").annotate(Count("pk"))),
        "median_wait": ordered[count // 2] if count else None,
        "p90_wait": ordered[count * 9 // 10] if count else None,
    }
