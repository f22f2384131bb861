from datetime import datetime
from uuid import UUID

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q

from accounts.models import LONGEST_ITEM_SLUG, Player
from common import clock
from common.ids import new_id
from common.models import Internal

HIGHEST_PRICE = 1_000_000


class Slot(models.TextChoices):
    AVATAR = "avatar"
    CARD_BACK = "card_back", "Card back"
    TABLE = "table"
    EMOTE_PACK = "emote_pack", "Emote pack"


class Item(models.Model):
    """It is never deleted, and its slug and slot never change: games keep copies of them."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    slug = models.SlugField(
        max_length=LONGEST_ITEM_SLUG, unique=True, help_text="Its name in the API, for good."
    )
    slot = models.CharField(max_length=12, choices=Slot)
    name = models.CharField(max_length=40)
    description = models.CharField(max_length=140, blank=True)
    price = models.PositiveIntegerField(
        validators=[MaxValueValidator(HIGHEST_PRICE)],
        help_text="In calicoins. At 0 it is everyone's while it is on sale. "
        "A grant of it counts as this much.",
    )
    for_sale = models.BooleanField(
        default=True, help_text="Otherwise it can only be won or granted. Owners keep it."
    )
    sale_starts_at = models.DateTimeField("on sale from", null=True, blank=True)
    sale_ends_at = models.DateTimeField("on sale until", null=True, blank=True)
    # Of the uploaded picture. A starter item that has none shows the one that ships with it.
    picture_digest = models.CharField(max_length=16, blank=True, editable=False)

    class Meta:
        default_permissions = ["add", "change", "view"]
        constraints = [
            models.CheckConstraint(
                condition=Q(sale_ends_at__gt=F("sale_starts_at")),
                name="sale_ends_after_it_starts",
                violation_error_message="The sale must end after it starts.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def is_on_sale(self, at: datetime) -> bool:
        has_started = self.sale_starts_at is None or self.sale_starts_at <= at
        has_ended = self.sale_ends_at is not None and self.sale_ends_at <= at
        return self.for_sale and has_started and not has_ended


def on_sale(at: datetime) -> Q:
    """`Item.is_on_sale`, for a query."""
    return Q(for_sale=True) & ~Q(sale_starts_at__gt=at) & ~Q(sale_ends_at__lte=at)


class Picture(Internal):
    """An upload, as it was encoded again. In the database, it is in backups and on every node."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    webp = models.BinaryField()


class Ownership(Internal):
    """One reason for which a player owns an item. Undoing it leaves any other standing."""

    class Source(models.TextChoices):
        FREE = "free"
        PURCHASE = "purchase"
        GRANT = "grant"
        GIFT = "gift"
        SEASON_PRIZE = "season_prize", "Season prize"
        TOURNAMENT_PRIZE = "tournament_prize", "Tournament prize"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="ownerships")
    source = models.CharField(max_length=20, choices=Source)
    # The transfer, tournament or other row that it came from, as its model's label and its key.
    cause = models.CharField(max_length=120, db_index=True)
    at = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["player", "item", "cause"], name="item_is_given_once")
        ]

    @property
    def payment_id(self) -> UUID | None:
        """The transfer that paid for it, if any did."""
        label, _, key = self.cause.partition(":")
        return UUID(key) if label == "economy.transfer" else None
