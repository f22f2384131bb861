from datetime import datetime
from typing import ClassVar, Self

from django.db import models
from django.db.models import Q

from accounts.clients.encryption import EncryptedTextField
from accounts.models import Player
from common import clock
from common.ids import new_id
from common.models import AuditEntry, Internal


class Scope(models.TextChoices):
    SIGN_IN = "sign_in", "Sign-in"
    RANKED = "ranked", "Ranked play"
    TOURNAMENTS = "tournaments", "Tournaments"
    WALLET = "wallet", "Wallet"
    EMOTES = "emotes", "Emotes"


class SanctionQuerySet(models.QuerySet["Sanction"]):
    def in_force(self, at: datetime | None = None) -> Self:
        return self.filter(Q(ends_at=None) | Q(ends_at__gt=at or clock.now()), lifted_at=None)

    def barring(self, scope: str, at: datetime | None = None) -> Self:
        """Whoever may not sign in may do nothing else either."""
        return self.in_force(at).filter(scope__in={scope, Scope.SIGN_IN})


class Sanction(models.Model):
    """It lapses by the clock alone: nothing has to run when it ends."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="sanctions")
    scope = models.CharField(max_length=20, choices=Scope)
    reason = models.TextField(help_text="The player is shown this.")
    imposed_by = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    imposed_at = models.DateTimeField(default=clock.now)
    ends_at = models.DateTimeField(null=True, help_text="Empty for one without end.")
    lifted_at = models.DateTimeField(null=True)
    # It says who lifted the sanction, and why.
    lifting = models.ForeignKey(
        AuditEntry, models.PROTECT, null=True, related_name="+", db_index=False
    )
    is_enforced = models.BooleanField(
        default=False, help_text="Whether what the player was already doing has been stopped."
    )

    objects: ClassVar = SanctionQuerySet.as_manager()

    class Meta:
        default_permissions = ["view", "add"]
        permissions = [
            ("lift_sanction", "Can lift a sanction"),
            ("force_rename", "Can take a player's name away"),
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(is_enforced=False), name="sanctions_to_enforce")
        ]

    def __str__(self) -> str:
        return f"{self.get_scope_display()} sanction on {self.player}"

    @property
    def is_in_force(self) -> bool:
        return self.lifted_at is None and (self.ends_at is None or self.ends_at > clock.now())


class Mark(Internal):
    """The keyed hash of a sanctioned player's name, email address or identity."""

    pk = models.CompositePrimaryKey("digest", "sanction")
    digest = models.CharField(max_length=64)
    sanction = models.ForeignKey(Sanction, models.CASCADE, related_name="marks")
    ends_at = models.DateTimeField(null=True, db_index=True)


class HashKey(Internal):
    """Marks cannot be made again, so their key is not the secret key, which may have to change."""

    secret = EncryptedTextField()
