from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Sum

from common import clock
from economy.bulk.decisions import AWAITING_APPROVAL
from economy.flows import Flow, Flows, flows_between
from economy.models import Adjustment, BooksCheck, BulkGrant, Kind, Posting, Transfer

TRANSFERS_A_SLICE = 2000
ENTRIES_SEARCHED_FOR_SUMMONS = 200


class DayTotal(NamedTuple):
    """Coins that entered wallets, that left them, and that they held at the day's end."""

    day: date
    issued: int
    spent: int
    held: int


def daily_totals(days: int) -> list[DayTotal]:
    """For this many days up to today, oldest first."""
    last = clock.now().date()
    first = last - timedelta(days=days - 1)
    return totals_by_day(first, last, *flows_between(first, last))


def totals_by_day(first: date, last: date, held: int, flows: Flows) -> list[DayTotal]:
    by_day: dict[date, Flow] = defaultdict(Flow)
    for key, flow in flows.items():
        by_day[key.day] = by_day[key.day].plus(flow)
    totals = []
    for day in map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)):
        issued, spent, _ = by_day[day]
        held += issued - spent
        totals.append(DayTotal(day, issued, spent, held))
    return totals


def latest_check() -> BooksCheck | None:
    return BooksCheck.objects.filter(at__isnull=False).order_by("at").last()


def pending_adjustments() -> QuerySet[Adjustment]:
    return Adjustment.objects.filter(status=Adjustment.Status.PENDING)


def pending_bulk_grants() -> QuerySet[BulkGrant]:
    return BulkGrant.objects.filter(status__in=AWAITING_APPROVAL)


def pending_approvals() -> int:
    return pending_adjustments().count() + pending_bulk_grants().count()


def standing_summons(player_id: UUID) -> list[Posting]:
    """What a player lately paid for summons and has not had back, newest first."""
    entries = Posting.objects.filter(wallet=player_id).select_related("transfer__reversal")
    return [
        entry
        for entry in entries.order_by("-id")[:ENTRIES_SEARCHED_FOR_SUMMONS]
        if entry.transfer.kind == Kind.SUMMON and not hasattr(entry.transfer, "reversal")
    ]


def transfers_in_slices(since: datetime, until: datetime) -> Iterator[QuerySet[Transfer]]:
    """Oldest first, so that an export of any length holds neither memory nor the database."""
    remaining = Transfer.objects.filter(at__gte=since, at__lt=until).order_by("at")
    while edge := remaining.values_list("at", flat=True)[TRANSFERS_A_SLICE:].first():
        yield remaining.filter(at__lte=edge)
        remaining = Transfer.objects.filter(at__gt=edge, at__lt=until).order_by("at")
    yield remaining


def cuts_between(since: datetime, until: datetime) -> int:
    """What the house took from tournaments' pools then, and has not returned."""
    taken = Transfer.objects.filter(kind=Kind.HOUSE_CUT, at__gte=since, at__lt=until, reversal=None)
    entries = Posting.objects.filter(transfer__in=taken, amount__gt=0)
    return int(entries.aggregate(coins=Sum("amount", default=0))["coins"])
