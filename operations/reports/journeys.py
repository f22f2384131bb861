"""Players in numbers. One is active on a day if they were dealt into a game that was made on it."""

from bisect import bisect_left
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from itertools import accumulate
from math import ceil
from typing import Any
from uuid import UUID

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.models import Device, Player
from common.db import lists
from common.ids import first_id_at
from economy.purchases.models import Purchase
from games.play.models import Seat
from operations.overview.roll_ups import DEALT
from operations.reports.coins import Tally
from operations.reports.models import EVERY_APP, NO_APP, Journey

DAY = timedelta(days=1)
MONTH = timedelta(days=30)
RETENTION_DAYS = (1, 7, 30)
STEPS = ("played", "registered", "ranked", "paid")
PERCENTILES = (10, 25, 50, 75, 90, 99, 100)
ROWS_AT_ONCE = 2000


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def people() -> QuerySet[Player]:
    return Player.objects.filter(is_staff=False, service_key=None)


def ids_of(first: date, last: date) -> tuple[UUID, UUID]:
    """Ids sort by age, so these days' rows are one range of an index."""
    return first_id_at(start_of(first)), first_id_at(start_of(last + DAY))


def real_purchases() -> QuerySet[Purchase]:
    return Purchase.objects.filter(player__isnull=False, is_sandbox=False)


def active_between(first: date, last: date, **game: Any) -> QuerySet[Journey]:
    seats = Seat.objects.filter(game__id__range=ids_of(first, last), game__status__in=DEALT, **game)
    return Journey.objects.filter(pk__in=seats.values("player"))


def follow(day: date) -> None:
    """Notes who joined on this day, and who took a step. Doing it again changes nothing."""
    oldest = Device.objects.filter(player=OuterRef("pk")).order_by("created_at").values("app")[:1]
    joiners = people().filter(pk__range=ids_of(day, day), journey=None)
    new = joiners.annotate(app=Subquery(oldest)).values_list("pk", "app")
    while rows := list(new[:ROWS_AT_ONCE]):
        lists.insert_new([Journey(player_id=pk, app=app or NO_APP, joined=day) for pk, app in rows])

    buyers = real_purchases().filter(pk__range=ids_of(day, day)).values("player")
    for step, takers in {
        "played": active_between(day, day),
        # Whoever registers on a later day is noted by a receiver.
        "registered": Journey.objects.filter(joined=day, player__is_guest=False),
        "ranked": active_between(day, day, game__mode="ranked"),
        "paid": Journey.objects.filter(pk__in=buyers),
    }.items():
        note_step(takers, step)


def note_step(takers: QuerySet[Journey], step: str) -> None:
    takers.filter(**{step: False}).update(**{step: True}, has_changed=True)


def count_actives(day: date, open_day: date) -> Tally:
    """`returned` is by the days since joining. `open_day` is the first that `last_active` lacks."""
    tally: Tally = Counter()
    for app, joined, count in _by(active_between(day, day), "app", "joined"):
        tally["daily", app, ""] += count
        if (age := (day - joined).days) in RETENTION_DAYS:
            tally["returned", app, str(age)] += count
    lately = Q(last_active__gt=day - MONTH)
    for group in (Journey.objects.filter(lately), active_between(open_day, day).exclude(lately)):
        for app, count in _by(group, "app"):
            tally["monthly", app, ""] += count
    return tally


def count_funnel(joined: date) -> Tally:
    """Of those who joined that day: who `reached` each step, and who `followed` all up to it."""
    tally: Tally = Counter()
    for app, *taken, count in _by(Journey.objects.filter(joined=joined), "app", *STEPS):
        tally["joined", app, ""] += count
        for number, step in enumerate(STEPS):
            tally["reached", app, step] += count * taken[number]
            tally["followed", app, step] += count * all(taken[: number + 1])
    return tally


def count_balances() -> Tally:
    """Of the accounts that can hold coins now: the least that each percentage does not exceed."""
    holders = Journey.objects.filter(registered=True, player__is_active=True)
    spreads: dict[str, Counter[int]] = {}
    for app, balance, count in _by(holders, "app", Coalesce("player__wallet__balance", 0)):
        for group in (app, EVERY_APP):
            spreads.setdefault(group, Counter())[balance] += count
    tally: Tally = Counter()
    for app, spread in spreads.items():
        balances = sorted(spread)
        at_most = list(accumulate(spread[balance] for balance in balances))
        tally["holders", app, ""] = at_most[-1]
        for percent in PERCENTILES:
            place = bisect_left(at_most, ceil(at_most[-1] * percent / 100))
            tally["balance", app, str(percent)] = balances[place]
    return tally


def _by(journeys: QuerySet[Journey], *columns: Any) -> QuerySet[Journey, Any]:
    return journeys.values_list(*columns).annotate(count=Count("*")).order_by()
