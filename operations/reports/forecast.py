"""The last 30 days again, with the same activity but other rewards and prices."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from common import clock
from economy.models import Kind
from economy.promotions.terms import Terms
from economy.shop.models import Item
from operations.reports import roll_ups
from operations.reports.coins import count_coins
from operations.reports.journeys import DAY, start_of
from operations.reports.tables import Scope

REPLAYED = timedelta(days=30)
MEASURES = ["issued", "burned", "coins", "times"]


class Line(NamedTuple):
    kind: Kind
    is_source: bool
    happened: int
    forecast: int


def forecast(was: Terms, wanted: Terms) -> list[Line]:
    """By kind. What the two would pay alike stays as it happened, whatever its terms were then."""
    sums = _lately()
    items = {str(item.id): item for item in Item.objects.all()}
    changes: Counter[str] = Counter()
    for (measure, detail), times in sums.items():
        if measure == "times":
            kind, unit = detail.split(":")
            before, after = (replayed(terms, kind, unit, times, items) for terms in (was, wanted))
            if before != after:
                changes[kind] += after - sums["coins", detail]
    return [
        Line(Kind(kind), measure == "issued", coins, coins + changes[kind])
        for (measure, kind), coins in sorted(sums.items())
        if measure in ("issued", "burned")
    ]


def replayed(terms: Terms, kind: str, unit: str, times: int, items: Mapping[str, Item]) -> int:
    """The coins for some of `count_coins`' activity. 0 for a kind that no terms decide."""
    match kind:
        case Kind.WELCOME:
            return times * terms.welcome_grant().coins
        case Kind.DAILY_REWARD:
            return times * terms.daily_reward(int(unit)).coins
        case Kind.RANKED_WIN:
            return times * terms.ranked_win_reward().coins
        case Kind.SUMMON:
            return times * terms.policy.summon_price
        case Kind.ITEM:
            return times * terms.item_price(items[unit].slug, items[unit].price).coins
        case Kind.PURCHASE:
            return terms.pack_coins(times).coins
    return 0


def _lately() -> Counter[tuple[str, str]]:
    """From the final days' roll-ups and the ledger since, and so never stale."""
    today, so_far = clock.now().date(), roll_ups.progress()
    first = today - REPLAYED + DAY
    open_day = max(first, so_far.open_day) if so_far else first
    sums = Scope(first, open_day - DAY).sums(MEASURES, "detail")
    for (measure, _, detail), value in count_coins(
        start_of(open_day), start_of(today + DAY)
    ).items():
        sums[measure, detail] += value
    return sums
