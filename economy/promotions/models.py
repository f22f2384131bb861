from datetime import datetime
from typing import Literal

from django.db import models

from accounts.models import Player
from common import clock
from common.ids import new_id

LONGEST_NAME = 80
LONGEST_DESCRIPTION = 500
# In percent. An item that costs nothing is a grant, and not a sale.
LARGEST_DISCOUNT = 90
LARGEST_BONUS = 200

Status = Literal["coming", "running", "ended", "cancelled"]


class Promotion(models.Model):
    """Only its end is ever changed, so that the terms of any past moment can be worked out."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.CharField(max_length=LONGEST_NAME)
    description = models.CharField(max_length=LONGEST_DESCRIPTION, blank=True)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(db_index=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    # The amounts of `Policy` that it replaces, by name.
    policy = models.JSONField(default=dict)
    item_discount = models.PositiveSmallIntegerField(default=0)
    # The slugs of the discounted items. With none, all are.
    items = models.JSONField(default=list)
    pack_bonus = models.PositiveSmallIntegerField(default=0)
    is_cancelled = models.BooleanField(default=False)  # Before it started.
    created_by = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ["view", "add"]

    def __str__(self) -> str:
        return self.name

    @property
    def in_force_from(self) -> datetime:
        """A start in the past changes nothing that has already happened."""
        return max(self.starts_at, self.created_at)

    def status_at(self, moment: datetime) -> Status:
        if self.is_cancelled:
            return "cancelled"
        if moment < self.in_force_from:
            return "coming"
        return "running" if moment < self.ends_at else "ended"
