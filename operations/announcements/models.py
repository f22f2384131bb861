from django.db import models

from accounts.models import Player
from common import clock
from common.ids import new_id
from common.models import Internal
from economy.shop.models import Item
from games.ladders.models import Ladder
from games.tournaments.models import Tournament

LONGEST_TITLE = 80
LONGEST_BODY = 2000
MOST_TRANSLATIONS = 20
USUAL_DAYS = 14
MOST_DAYS = 365


class Announcement(models.Model):
    class Audience(models.TextChoices):
        EVERYONE = "everyone", "Everyone, guests included"
        NEW = "new", "New players"
        LAPSED = "lapsed", "Lapsed players"
        LADDER = "ladder", "Players on a ladder"
        TOURNAMENT = "tournament", "Entrants of a tournament"
        PLAYER = "player", "One player"

    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting approval"
        SCHEDULED = "scheduled"
        SENT = "sent"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    title = models.CharField(max_length=LONGEST_TITLE)
    body = models.TextField()
    language = models.CharField(max_length=35, default="en")
    translations = models.JSONField(default=dict)  # A title and a body, by language.

    audience = models.CharField(max_length=10, choices=Audience, default=Audience.EVERYONE)
    days = models.PositiveSmallIntegerField(null=True)
    ladder = models.ForeignKey(Ladder, models.PROTECT, null=True, related_name="+", db_index=False)
    tournament = models.ForeignKey(
        Tournament, models.PROTECT, null=True, related_name="+", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)

    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    time_zone = models.CharField(max_length=64, default="UTC")
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    # When a worker must next send it, or queue more of its pushes.
    due_at = models.DateTimeField(null=True, db_index=True)
    push = models.BooleanField(default=False)
    pushed_up_to = models.UUIDField(null=True)  # The last device whose push is queued.

    coins = models.PositiveIntegerField(default=0)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+", db_index=False)
    # In calicoins: one gift, all that may be claimed, and as much as a second person approved.
    worth = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    approved_total = models.PositiveBigIntegerField(default=0)
    # The rest counts as granted by the sender at this time.
    counted_at = models.DateTimeField(null=True)

    sender = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    approver = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        default_permissions = ["view", "add"]
        indexes = [
            models.Index(fields=["player", "ends_at"], name="announcements_by_player"),
            models.Index(fields=["sender", "counted_at"], name="gifts_by_sender"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def has_gift(self) -> bool:
        return bool(self.coins or self.item_id)


class Receipt(Internal):
    """A player has read an announcement. Until then nothing is stored for them."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    announcement = models.ForeignKey(Announcement, models.PROTECT, related_name="+", db_index=False)
    is_claimed = models.BooleanField(default=False)
    at = models.DateTimeField(default=clock.now, db_index=True)

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["player", "announcement"], name="one_receipt_each")
        ]


class Muting(Internal):
    """A player has turned off the pushes of announcements."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField(default=clock.now)
