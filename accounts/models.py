from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Now

from accounts.auth.scopes import ALL_SCOPES
from accounts.clients.models import BUILT_IN, ClientApp
from accounts.names.spelling import LONGEST_NAME, look_key, name_key, search_key, spelling
from accounts.retries import RetriedWork
from common import clock
from common.db.ordering import InByteOrder
from common.ids import new_id
from common.models import Internal

if TYPE_CHECKING:
    from accounts.service_keys.models import ServiceKey

WORN_SLOTS = ("avatar", "card_back", "table")
LONGEST_ITEM_SLUG = 40
FINDABLE = models.Q(is_guest=False, is_active=True)


class PlayerManager(BaseUserManager["Player"]):
    def named(self, name: str) -> "Player | None":
        found = self.all_named([name])[name]
        return found[0] if len(found) == 1 else None

    def all_named(self, names: Collection[str]) -> dict[str, list["Player"]]:
        """Whom each name may mean: the player with exactly it, or else all who are spelled so.

        Several are twins from before those were refused. A look-alike never matches.
        """
        exactly = models.Q(name_key__in=[name_key(name) for name in names])
        loosely = models.Q(search_key__in=[search_key(name) for name in names])
        by_key, by_spelling = {}, defaultdict(list)
        for player in self.filter(exactly | loosely):
            by_key[player.name_key] = [player]
            by_spelling[spelling(player.name)].append(player)
        return {name: by_key.get(name_key(name)) or by_spelling[spelling(name)] for name in names}

    def get_by_natural_key(self, username: str | None) -> "Player":
        if player := self.named(username or ""):
            return player
        raise Player.DoesNotExist


class Player(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.CharField(max_length=LONGEST_NAME)
    name_key = models.TextField(db_index=True, editable=False)
    search_key = models.TextField(db_index=True, editable=False, default="")
    look_key = models.TextField(editable=False, default="")
    email = models.EmailField(blank=True, db_index=True)
    email_verified_at = models.DateTimeField(null=True, editable=False)
    is_guest = models.BooleanField(default=False)
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=clock.now)
    # Null for a guest, and for an account from before this was kept.
    registered_at = models.DateTimeField(null=True, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)
    country = models.CharField(max_length=2, blank=True, default="", db_default="")
    renamed_at = models.DateTimeField(null=True, editable=False)  # By their own choice.
    # The slugs of the items that they wear, kept here so that showing a player needs no join.
    avatar = models.CharField(max_length=LONGEST_ITEM_SLUG, blank=True, default="", db_default="")
    card_back = models.CharField(
        max_length=LONGEST_ITEM_SLUG, blank=True, default="", db_default=""
    )
    table = models.CharField(max_length=LONGEST_ITEM_SLUG, blank=True, default="", db_default="")

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "name"

    class Meta:
        constraints = [
            # With a condition, or PostgreSQL would take the column for a key, and a rename would
            # deadlock with transactions that only refer to the player.
            models.UniqueConstraint(
                fields=["name_key"], condition=~models.Q(name_key=""), name="name_is_taken_once"
            )
        ]
        indexes = [
            models.Index(fields=["look_key"], name="players_by_look"),
            models.Index(
                InByteOrder("search_key"), "id", condition=FINDABLE, name="players_to_find"
            ),
            models.Index(fields=["id"], condition=models.Q(is_staff=True), name="players_on_staff"),
            models.Index(
                fields=["created_at"],
                condition=models.Q(is_guest=True, deleted_at=None),
                name="guests_by_age",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = name_key(self.name)
        self.search_key, self.look_key = search_key(self.name), look_key(self.name)
        super().save(*args, **kwargs)

    @property
    def key(self) -> "ServiceKey | None":
        """The service key that acts through this account, if it is no person's."""
        return None if self.is_active else getattr(self, "service_key", None)

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        return self.key.permits(perm) if self.key else super().has_perm(perm, obj)


class FormerName(Internal):
    """The audit log cannot hold it, as that is never erased."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
    search_key = models.TextField(db_index=True)
    look_key = models.TextField()
    is_forced = models.BooleanField()  # A moderator took it away.
    at = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["look_key"], name="former_names_by_look")]


class BarredName(models.Model):
    class Where(models.TextChoices):
        WORD = "word", "As a word of a name"
        WHOLE = "whole", "As the whole name, with or without numbers"
        ANYWHERE = "anywhere", "Anywhere, even inside a word"

    text = models.CharField(max_length=LONGEST_NAME)
    key = models.TextField(unique=True, editable=False)
    where = models.CharField("barred", max_length=10, choices=Where)
    staff_may_use = models.BooleanField(default=False)

    class Meta:
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return self.text


class Device(models.Model):
    """One sign-in, however it was made. Its tokens end with it."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="devices")
    # Every sign-in would queue for a share of one row's lock, and apps are never deleted.
    app = models.ForeignKey(
        ClientApp,
        models.DO_NOTHING,
        default=BUILT_IN,
        db_default=BUILT_IN,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    # What the player granted. Its tokens have those of them that the app is allowed today.
    scopes = models.CharField(max_length=100, default=ALL_SCOPES, db_default=ALL_SCOPES)
    name = models.CharField(max_length=60, blank=True, default="", db_default="")
    has_staff_rights = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=clock.now)
    refreshed_at = models.DateTimeField(null=True)
    # Of the part that all its refresh tokens share, by which a used one is still recognised.
    family_hash = models.BinaryField(null=True, db_index=True)
    # It came from a backup, so the device may hold a later refresh token than any that is stored.
    is_restored = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return str(self.id)


class Token(models.Model):
    """An access token and the refresh token issued with it. Only their SHA-256 is stored."""

    access_hash = models.BinaryField(primary_key=True)
    expires_at = models.DateTimeField(db_index=True)
    refresh_hash = models.BinaryField(null=True, unique=True)
    device = models.ForeignKey(Device, models.CASCADE, related_name="tokens")
    # One more than that of the refresh token that was exchanged for this pair.
    generation = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"token {self.generation} of {self.device_id}"


class Inbox(models.Model):
    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    last_seq = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"inbox of {self.player_id}"


class Notice(models.Model):
    """One notice in an inbox, as the JSON that `/me/events` serves."""

    pk = models.CompositePrimaryKey("player", "seq")
    player = models.ForeignKey(Player, models.CASCADE, db_index=False, related_name="+")
    seq = models.PositiveIntegerField()
    json = models.TextField()
    at = models.DateTimeField(db_default=Now(), db_index=True)

    def __str__(self) -> str:
        return f"notice {self.seq} for {self.player_id}"


class Mention(models.Model):
    """A notice shows this player's name, which must be found if they delete their account."""

    pk = models.CompositePrimaryKey("named", "reader", "seq")
    named = models.UUIDField()
    reader = models.UUIDField()
    seq = models.PositiveIntegerField()
    at = models.DateTimeField(db_default=Now(), db_index=True)

    def __str__(self) -> str:
        return f"{self.named} in notice {self.seq} for {self.reader}"


class Renaming(RetriedWork):
    """Some copies of this player's name are still the old one: they were too many, or in use."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    resume_at = models.UUIDField(null=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"renaming of {self.player_id}"


class Erasure(RetriedWork):
    """What is still to be done for a deleted account."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    is_announced = models.BooleanField(default=False)
    is_searched = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"erasure of {self.player_id}"
