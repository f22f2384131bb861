"""Counts the days in order, from the first player's. A day is counted again until it is final."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from time import monotonic

from django.db import transaction
from django.db.models import Count, Sum
from django.db.models.functions import TruncDate

from common import clock
from common.db import lists
from common.db.turns import take_turns_at
from common.ids import time_of
from operations.overview.roll_ups import SETTLES_IN
from operations.reports import journeys
from operations.reports.coins import Tally, count_coins
from operations.reports.journeys import DAY, start_of
from operations.reports.models import Figure, Journey, Progress

OF_A_DAY = [
    *("daily", "monthly", "returned", "orders", "packs", "pack_coins"),
    *("issued", "burned", "gained", "coins", "times"),
]
OF_A_FUNNEL = ["joined", "reached", "followed"]
OF_REFUNDS = ["refunds", "refunded_coins"]
OF_WALLETS = ["holders", "balance"]


def progress() -> Progress | None:
    return Progress.objects.first()


def refresh(*, seconds: float = float("inf")) -> None:
    """With many days to catch up on, it stops after about `seconds`. The next call goes on."""
    stop_at, today = monotonic() + seconds, clock.now().date()
    if (day := _open_day()) is None:
        return
    while day <= today:
        if monotonic() > stop_at or not _count_day(day):
            return
        day += DAY

    changed = Journey.objects.filter(has_changed=True)
    for joined in list(changed.values_list("joined", flat=True).distinct()):
        with transaction.atomic():
            take_turns_at("figures")
            changed.filter(joined=joined).update(has_changed=False)
            _replace(OF_A_FUNNEL, {joined: journeys.count_funnel(joined)})
    _replace(OF_REFUNDS, _count_refunds(), on_every_day=True)
    _replace(OF_WALLETS, {today: journeys.count_balances()})
    Progress.objects.update(counted_at=clock.now())


def _open_day() -> date | None:
    if so_far := progress():
        return so_far.open_day
    if first := journeys.people().order_by("pk").first():
        begun = {"open_day": time_of(first.pk).date()}
        return Progress.objects.get_or_create(pk=1, defaults=begun)[0].open_day
    return None


def _count_day(day: date) -> bool:
    """False if another worker has got further meanwhile, which may have spoilt this count."""
    open_day = Progress.objects.get().open_day
    if day < open_day:
        return False
    is_final = day == open_day and clock.now() > start_of(day + DAY) + SETTLES_IN
    journeys.follow(day)
    tally = count_coins(start_of(day), start_of(day + DAY))
    tally.update(journeys.count_actives(day, open_day))
    sales = journeys.real_purchases().filter(pk__range=journeys.ids_of(day, day))
    for app, pack, *sums in sales.values_list("app", "product_id").annotate(
        Count("pk"), Sum("quantity"), Sum("coins")
    ):
        for measure, value in zip(("orders", "packs", "pack_coins"), sums, strict=True):
            tally[measure, app, pack] = value

    with transaction.atomic():
        unmoved = Progress.objects.filter(open_day=open_day)
        if not unmoved.update(open_day=day + DAY if is_final else open_day):
            return False
        _replace(OF_A_DAY, {day: tally})
        if is_final:
            journeys.active_between(day, day).update(last_active=day)
    return True


def _count_refunds() -> dict[date, Tally]:
    """By the day of the sale. A store may refund it, or undo that, at any time after."""
    tallies: dict[date, Tally] = defaultdict(Counter)
    refunded = journeys.real_purchases().filter(refunded__gt=0)
    groups = refunded.values_list(TruncDate("at"), "app", "product_id")
    for day, app, pack, orders, coins in groups.annotate(n=Count("pk"), back=Sum("refunded")):
        tallies[day].update({("refunds", app, pack): orders, ("refunded_coins", app, pack): coins})
    return tallies


@transaction.atomic
def _replace(
    measures: Sequence[str], tallies: Mapping[date, Tally], *, on_every_day: bool = False
) -> None:
    take_turns_at("figures")
    old = Figure.objects.filter(measure__in=measures)
    (old if on_every_day else old.filter(day__in=tallies)).delete()
    lists.insert(
        [
            Figure(measure=measure, day=day, app=app, detail=detail, value=value)
            for day, tally in tallies.items()
            for (measure, app, detail), value in tally.items()
            if value
        ]
    )
