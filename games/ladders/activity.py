"""How the ladders are doing, for players and staff. It reads only the tickets and a sample."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, QuerySet

from common import clock
from common.db.reads import Read
from games.ladders.boards.awards import awards_of
from games.ladders.models import Ladder, Season, Ticket, Wait

SAMPLED_WAITS = 200
SAMPLED_SINCE = timedelta(hours=24)
BAND = 50


@dataclass(frozen=True)
class QueueSummary:
    """In seconds and rating points. The last three are of the latest waits, or None with none."""

    ladder: Ladder
    searching: int
    playing: int
    longest_wait: float
    median_wait: float | None
    p90_wait: float | None
    median_gap: float | None


def queue_summaries(ladders: Collection[Ladder] | None = None) -> list[QueueSummary]:
    """Of these ladders, or else of the open ones. A ticket counts on each of its ladders."""
    if ladders is None:
        ladders = list(Ladder.objects.filter(is_open=True).order_by("pk"))
    now, playing, queued = clock.now(), dict(_matched()), defaultdict(list)
    for first, also, queued_at in _searching():
        for slug in (first, *(slug for slug, *_ in also)):
            queued[slug].append(queued_at)
    summaries = []
    for ladder in ladders:
        queue = queued[ladder.slug] if ladder.is_open else []
        recent = [wait for at, *wait in _latest_waits(ladder.pk) if at > now - SAMPLED_SINCE]
        waits, gaps = [seconds for seconds, _ in recent], [gap for _, gap in recent]
        summary = QueueSummary(
            ladder=ladder,
            searching=len(queue),
            playing=playing.get(ladder.pk, 0),
            longest_wait=(now - min(queue, default=now)).total_seconds(),
            median_wait=percentile(waits, 50),
            p90_wait=percentile(waits, 90),
            median_gap=percentile(gaps, 50),
        )
        summaries.append(summary)
    return summaries


def queue_summary(ladder: Ladder) -> QueueSummary:
    return queue_summaries([ladder])[0]


@Read
def _searching() -> QuerySet[Ticket, tuple[str, Any, datetime]]:
    return Ticket.objects.filter(match=None).values_list("ladder__slug", "also", "queued_at")


@Read
def _matched() -> QuerySet[Ticket, Any]:
    return Ticket.objects.exclude(match=None).values_list("ladder").annotate(Count("pk"))


@Read
def _latest_waits(ladder_id: int) -> QuerySet[Wait, tuple[datetime, float, int]]:
    """Asked with `=`, PostgreSQL seeks a quiet ladder's waits backwards through all the others'."""
    own = Wait.objects.filter(ladder__gte=ladder_id, ladder__lte=ladder_id)
    latest = own.order_by("ladder_id", "-id")
    return latest.values_list("matched_at", "seconds", "rating_gap")[:SAMPLED_WAITS]


def rating_distribution(season: Season) -> dict[int, int]:
    """Listed players in each band of ratings, by the band's floor, with no band left out."""
    bands: Counter[int] = Counter()
    for rating, players in season.tallies.filter(players__gt=0).values_list("rating", "players"):
        bands[rating // BAND * BAND] += players
    floors = range(min(bands), max(bands) + 1, BAND) if bands else []
    return {floor: bands[floor] for floor in floors}


def tier_distribution(season: Season) -> dict[str, int]:
    awards = awards_of(season)
    tiers = {tier.name: 0 for tier in awards.tiers}
    for rating, players in season.tallies.values_list("rating", "players"):
        if name := awards.tier_name(rating):
            tiers[name] += players
    return tiers


def percentile(values: Sequence[float], percent: int) -> float | None:
    return sorted(values)[len(values) * percent // 100] if values else None
