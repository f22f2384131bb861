"""Each report as plain rows, for its page and its export alike. A share is in percent."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet, Sum

from common import clock
from economy.models import Kind
from economy.promotions import selectors as promotions
from economy.promotions.models import Promotion
from operations.reports.journeys import DAY, PERCENTILES, RETENTION_DAYS, STEPS, start_of
from operations.reports.models import EVERY_APP, Figure

WEEKS_BEFORE = 4
MOST_PROMOTIONS = 20
STEP_NAMES = ("Played a game", "Registered", "Played ranked", "Paid")


class Table(NamedTuple):
    headers: list[str]
    rows: list[list[Any]]


@dataclass(frozen=True)
class Scope:
    """The days from `first` to `last`, for one app or with None for all."""

    first: date
    last: date
    app: str | None = None

    @property
    def days(self) -> list[date]:
        return [self.first + n * DAY for n in range((self.last - self.first).days + 1)]

    def figures(self, *measures: str) -> QuerySet[Figure]:
        found = Figure.objects.filter(measure__in=measures, day__range=(self.first, self.last))
        return found if self.app is None else found.filter(app=self.app)

    def sums(self, measures: Iterable[str], *by: str) -> Counter[Any]:
        """By the measure, and then by these columns."""
        groups = self.figures(*measures).values_list("measure", *by).annotate(total=Sum("value"))
        return Counter({tuple(key): total for *key, total in groups})


def share(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole > 0 else None


def retention(scope: Scope) -> Table:
    """Each share is of those whose day has ended, so a young cohort is not counted as lost."""
    today, first = clock.now().date(), scope.first - scope.first.weekday() * DAY
    last = min(scope.last + (6 - scope.last.weekday()) * DAY, today)
    joined = Scope(first, last, scope.app).sums(["joined"], "day")
    returned = Scope(first, today, scope.app).sums(["returned"], "day", "detail")
    rows = []
    for monday in Scope(first, last).days[::7]:
        week = Scope(monday, monday + 6 * DAY).days
        row: list[Any] = [monday, sum(joined["joined", day] for day in week)]
        for age in RETENTION_DAYS:
            old_enough = [day for day in week if day + age * DAY < today]
            back = sum(returned["returned", day + age * DAY, str(age)] for day in old_enough)
            row.append(share(back, sum(joined["joined", day] for day in old_enough)))
        rows.append(row)
    return Table(["Week from", "Joined", *(f"Day {age} (%)" for age in RETENTION_DAYS)], rows)


def actives(scope: Scope) -> Table:
    measures = ["joined", "daily", "monthly"]
    sums = scope.sums(measures, "day")
    rows = [[day, *(sums[measure, day] for measure in measures)] for day in scope.days]
    return Table(["Day", "Joined", "Daily actives", "Monthly actives"], rows)


def funnel(scope: Scope) -> Table:
    sums = scope.sums(["joined", "followed", "reached"], "detail")
    joined = sums["joined", ""]
    rows: list[list[Any]] = [["Joined", joined, share(joined, joined), joined]]
    for step, name in zip(STEPS, STEP_NAMES, strict=True):
        followed = sums["followed", step]
        rows.append([name, followed, share(followed, joined), sums["reached", step]])
    headers = ["Step", "With every earlier step", "Of those who joined (%)", "In all"]
    return Table(headers, rows)


def packs(scope: Scope) -> Table:
    measures = ["orders", "packs", "pack_coins", "refunds", "refunded_coins"]
    sums = scope.sums(measures, "detail")
    sold = sorted({pack for _, pack in sums})
    return Table(
        ["Pack", "Orders", "Packs sold", "Coins", "Orders refunded", "Coins refunded"],
        [[pack, *(sums[measure, pack] for measure in measures)] for pack in sold],
    )


def balances(scope: Scope) -> Table:
    """As last counted in the period."""
    counted = Scope(scope.first, scope.last, EVERY_APP if scope.app is None else scope.app)
    headers = ["Day", "Accounts", "Percentile", "Balance"]
    if (day := counted.figures("holders").aggregate(day=Max("day"))["day"]) is None:
        return Table(headers, [])
    sums = Scope(day, day, counted.app).sums(["holders", "balance"], "detail")
    holders = sums["holders", ""]
    return Table(headers, [[day, holders, p, sums["balance", str(p)]] for p in PERCENTILES])


def sinks(scope: Scope) -> Table:
    sums = scope.sums(["issued", "burned"], "detail")
    issued, burned = (
        {Kind(kind).label: coins for (of, kind), coins in sorted(sums.items()) if of == measure}
        for measure in ("issued", "burned")
    )
    sources = sum(issued.values())
    lines = {**issued, "All sources": sources, **burned, "All sinks": sum(burned.values())}
    rows = [[name, coins, share(coins, sources)] for name, coins in lines.items()]
    return Table(["Kind", "Coins", "Of all sources (%)"], rows)


def promotions_compared(scope: Scope) -> Table:
    """The latest that ran in the period, each above the same days of the week before it."""
    now = clock.now()
    begun = promotions.during(start_of(scope.first), min(start_of(scope.last + DAY), now))
    latest = sorted(begun, key=lambda each: each.in_force_from, reverse=True)[:MOST_PROMOTIONS]
    headers = ["Promotion", "When", "From", "To", "Actives", "Joined", "Packs"]
    rows = [row for promotion in latest for row in _compared(promotion, scope.app)]
    return Table([*headers, "Issued", "Burned", "Gained"], rows)


def _compared(promotion: Promotion, app: str | None) -> list[list[Any]]:
    today = clock.now().date()
    first = promotion.in_force_from.date()
    last = min((promotion.ends_at - timedelta.resolution).date(), today)
    weeks = ceil(((last - first).days + 1) / 7)  # So that no two stretches overlap.
    stretches = {
        n * weeks: Scope(first - 7 * n * weeks * DAY, last - 7 * n * weeks * DAY)
        for n in range(WEEKS_BEFORE + 1)
    }
    measures = ["daily", "joined", "packs", "issued", "burned"]
    sums = Scope(stretches[max(stretches)].first, last, app).sums(measures, "day")
    # A game keeps its price, and a refund can come later.
    gained = Scope(first, today, app).figures("gained").filter(detail=str(promotion.id))
    rows = []
    for ago, stretch in stretches.items():
        days = stretch.days
        daily, *totals = (sum(sums[measure, day] for day in days) for measure in measures)
        when = f"{ago} week{'s' * (ago > 1)} before" if ago else "During"
        gain = None if ago else gained.aggregate(n=Sum("value", default=0))["n"]
        mean = round(daily / len(days), 1)
        rows.append([promotion.name, when, stretch.first, stretch.last, mean, *totals, gain])
    return rows
