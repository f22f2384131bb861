from datetime import datetime

from django.db.models import QuerySet

from common.db.reads import Read
from economy.promotions.models import Promotion


def _ending_after(moment: datetime) -> QuerySet[Promotion]:
    return Promotion.objects.filter(ends_at__gt=moment, is_cancelled=False)


@Read
def unended(moment: datetime) -> QuerySet[Promotion]:
    """Those that are running or coming, soonest first."""
    return _ending_after(moment).order_by("starts_at", "pk")


@Read
def during(since: datetime, until: datetime) -> QuerySet[Promotion]:
    """Those in force at any moment from `since` to `until`, both included."""
    return _ending_after(since).filter(starts_at__lte=until, created_at__lte=until)
