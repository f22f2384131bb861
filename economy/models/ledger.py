from django.db import models
from django.db.models import Q

from accounts.models import Player
from common import clock
from common.db.append_only import AppendOnly
from common.ids import new_id


class Kind(models.TextChoices):
    WELCOME = "welcome"
    DAILY_REWARD = "daily_reward", "Daily reward"
    RANKED_WIN = "ranked_win", "Ranked win"
    SEASON_REWARD = "season_reward", "Season reward"
    ADJUSTMENT = "adjustment"
    BULK_GRANT = "bulk_grant", "Bulk grant"
    GIFT = "gift"
    PURCHASE = "purchase"
    SUMMON = "summon"
    ITEM = "item"
    ENTRY_FEE = "entry_fee", "Entry fee"
    PRIZE_FUND = "prize_fund", "Prize fund"
    PRIZE = "prize"
    HOUSE_CUT = "house_cut", "House cut"
    REVERSAL = "reversal"


class Wallet(models.Model):
    """A player's balance, kept beside their postings. Only `ledger` writes it."""

    player = models.OneToOneField(Player, models.PROTECT, primary_key=True, related_name="wallet")
    balance = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ["view"]
        indexes = [models.Index(fields=["balance", "player"], name="wallets_by_balance")]

    def __str__(self) -> str:
        return f"Wallet of {self.player}"


class Transfer(AppendOnly):
    """One movement of coins. Its postings sum to zero, which PostgreSQL checks at commit."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    key = models.CharField(max_length=200, unique=True, help_text="Makes it happen only once.")
    kind = models.CharField(max_length=20, choices=Kind)
    # The game, tournament or other row that it came from, by model label and id.
    cause_type = models.CharField(max_length=60, blank=True)
    cause_id = models.UUIDField(null=True, db_index=True)
    reason = models.TextField(blank=True)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    # The promotion that changed its amount, and what the player gained by that: coins added to a
    # reward or a pack, or taken off a price. A reversal has the opposite gain.
    promotion = models.UUIDField(null=True)
    promotion_coins = models.BigIntegerField(null=True)
    at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["at", "id"], name="transfers_by_time"),
            models.Index(fields=["kind", "at", "id"], name="transfers_by_kind"),
            models.Index(
                fields=["promotion", "at", "id"],
                condition=Q(promotion__isnull=False),
                name="transfers_by_promotion",
            ),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


class Posting(AppendOnly):
    """A transfer's effect on one wallet or one house account."""

    transfer = models.ForeignKey(Transfer, models.PROTECT, related_name="postings")
    wallet = models.ForeignKey(
        Wallet, models.PROTECT, null=True, related_name="postings", db_index=False
    )
    # A house account is only a name. With a running balance, every payment would queue on its row.
    house = models.CharField(max_length=60, blank=True)
    amount = models.BigIntegerField()
    balance = models.BigIntegerField(null=True, help_text="The wallet's, after this posting.")

    class Meta:
        verbose_name = "entry"
        verbose_name_plural = "entries"
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["wallet", "-id"], name="postings_by_wallet"),
            models.Index(fields=["house", "-id"], name="postings_by_house"),
        ]
        constraints = [
            models.CheckConstraint(condition=~Q(amount=0), name="posting_moves_coins"),
            models.CheckConstraint(
                condition=Q(wallet__isnull=False, house="", balance__isnull=False)
                | Q(wallet__isnull=True, house__gt="", balance__isnull=True),
                name="posting_is_to_a_wallet_or_the_house",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.amount:+} {self.house or self.wallet_id}"
