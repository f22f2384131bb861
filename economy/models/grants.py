from uuid import UUID

from django.db import models
from django.db.models import F, Q

from accounts.models import Player
from common import clock
from common.ids import new_id
from common.models import Internal
from economy.models.ledger import Transfer


class Adjustment(models.Model):
    """A grant, deduction or reversal by staff. A large one waits for a second person."""

    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting approval"
        APPLIED = "applied"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="adjustments")
    amount = models.BigIntegerField()
    reason = models.TextField()
    reverses = models.ForeignKey(Transfer, models.PROTECT, null=True, related_name="+")
    # Then the item is granted or taken back in place of coins, and `amount` is what it is worth.
    item = models.ForeignKey(
        "shop.Item", models.PROTECT, null=True, related_name="+", db_index=False
    )
    # False if staff said that it returns no summon.
    may_be_refund = models.BooleanField(default=True, db_default=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    requested_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    reviewed_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    review_reason = models.TextField(blank=True, db_default="")
    at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ["view", "add"]
        permissions = [("review_adjustment", "Can approve or reject an adjustment")]
        indexes = [models.Index(fields=["status", "id"], name="adjustments_by_status")]
        constraints = [
            models.CheckConstraint(
                condition=~Q(requested_by=F("player")), name="adjustment_is_not_for_oneself"
            )
        ]

    def __str__(self) -> str:
        return f"{self.change} for {self.player}"

    @property
    def change(self) -> str:
        if self.item is None:
            return f"{self.amount:+,}"
        return f"{'Grant' if self.amount > 0 else 'Removal'} of “{self.item}”"


class BulkGrant(models.Model):
    """Grants to many players, paid in the order of their numbers. `paid` is where to resume."""

    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting approval"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"
        PAYING = "paying"
        PAID = "paid"
        REVERSAL_PENDING = "reversal_pending", "Reversal awaiting approval"
        REVERSING = "reversing"
        REVERSED = "reversed"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    reason = models.TextField()
    audience = models.TextField(help_text="How the recipients were chosen.")
    recipients = models.PositiveIntegerField()
    total = models.BigIntegerField()
    status = models.CharField(max_length=20, choices=Status, db_index=True)
    paid = models.PositiveIntegerField(default=0)
    taken_back = models.PositiveIntegerField(default=0)
    requested_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    reviewed_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)
    reversal_reason = models.TextField(blank=True)
    reversal_requested_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")

    class Meta:
        default_permissions = ["view", "add"]

    def __str__(self) -> str:
        return f"{self.total:,} calicoins for {self.recipients:,} players"

    @property
    def last_requester_id(self) -> UUID:
        return self.reversal_requested_by_id or self.requested_by_id


class BulkItem(Internal):
    grant = models.ForeignKey(BulkGrant, models.PROTECT, related_name="items", db_index=False)
    number = models.PositiveIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    amount = models.PositiveBigIntegerField()
    # The account was deleted before its turn to be paid.
    is_skipped = models.BooleanField(default=False, db_default=False)

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["player", "grant"], name="bulk_grant_pays_each_once"),
            models.UniqueConstraint(fields=["grant", "number"], name="bulk_items_in_order"),
        ]
