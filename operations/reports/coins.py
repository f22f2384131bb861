"""A day of the ledger, by the house's own accounts: what they issued, and what they took back."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

from django.db.models import Case, CharField, Count, OuterRef, Subquery, Sum, Value, When
from django.db.models.functions import Coalesce

from economy import ledger
from economy.models import Kind, Policy, Posting
from operations.reports.models import NO_APP

# A measure, an app and a detail.
Tally = Counter[tuple[str, str, str]]

SOURCES = (ledger.GRANTS, ledger.SALES)
SINKS = (ledger.SUMMONS, ledger.SHOP, ledger.CUTS)


def count_coins(since: datetime, until: datetime) -> Tally:
    """Each figure is net of reversals.

    `issued` and `burned` are by kind, and `gained` by promotion. For forecasts, `coins` and `times`
    are by kind and by what decides the amount: the day of a streak, or the item.
    """
    tally: Tally = Counter()
    for row in _groups(since, until):
        kind, app, gain = row["kind"], row["app"], row["gain"]
        is_source = row["house"] in SOURCES
        coins = -row["coins"] if is_source else row["coins"]
        tally["issued" if is_source else "burned", app, kind] += coins
        if promotion := row["transfer__promotion"]:
            tally["gained", app, str(promotion)] += gain

        times, unit = row["entries"] * (-1 if row["transfer__kind"] == Kind.REVERSAL else 1), ""
        if kind == Kind.DAILY_REWARD:
            unit = day[1] if (day := re.match(r"Day (\d+)", row["streak"])) else "1"
        elif kind == Kind.ITEM:
            unit = str(row["item"])
        elif kind == Kind.SUMMON:  # A Misty at twice the first price counts twice.
            times = round((coins + gain) / (row["first_price"] or Policy().summon_price))
        elif kind == Kind.PURCHASE:  # A bonus is a share of the packs' usual coins.
            times = coins - gain
        tally["coins", app, f"{kind}:{unit}"] += coins
        tally["times", app, f"{kind}:{unit}"] += times
    return tally


def _groups(since: datetime, until: datetime) -> list[dict[str, Any]]:
    postings = Posting.objects.filter(
        transfer__at__gte=since, transfer__at__lt=until, house__in=SOURCES + SINKS
    )
    wallets = Posting.objects.filter(transfer=OuterRef("transfer"), house="")
    policies = Policy.objects.filter(at__lte=OuterRef("transfer__at")).order_by("-pk")
    reason = Coalesce("transfer__reverses__reason", "transfer__reason", output_field=CharField())
    keyed = postings.annotate(kind=Coalesce("transfer__reverses__kind", "transfer__kind")).values(
        *("kind", "house", "transfer__kind", "transfer__promotion"),
        app=Coalesce(Subquery(wallets.values("wallet__player__journey__app")[:1]), Value(NO_APP)),
        streak=Case(When(kind=Kind.DAILY_REWARD, then=reason)),
        item=Case(When(kind=Kind.ITEM, then="transfer__cause_id")),
        first_price=Case(When(kind=Kind.SUMMON, then=policies.values("summon_price")[:1])),
    )
    gain = Sum("transfer__promotion_coins", default=0)
    return list(keyed.annotate(coins=Sum("amount"), gain=gain, entries=Count("*")))
