from django.db import models

from accounts.models import Player
from accounts.service_keys.scopes import PERMISSIONS, KeyScope
from common import clock


class ServiceKey(models.Model):
    """A system's right to call the API. Its token is stored as any other is.

    It acts through an account of its own, so the audit log, a grant and a tournament can name it.
    That account is inactive and has no name keys: nobody can find it, invite it or sign in to it.
    """

    account = models.OneToOneField(
        Player, models.PROTECT, primary_key=True, related_name="service_key"
    )
    name = models.CharField(max_length=24)
    scopes = models.CharField(max_length=100)
    daily_budget = models.PositiveBigIntegerField(default=0)
    spent_on = models.DateField(null=True)
    spent = models.PositiveBigIntegerField(default=0)
    expires_at = models.DateTimeField("expires")
    revoked_at = models.DateTimeField("revoked", null=True)

    class Meta:
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_live(self) -> bool:
        return self.revoked_at is None and clock.now() < self.expires_at

    @property
    def spent_today(self) -> int:
        return self.spent if self.spent_on == clock.now().date() else 0

    def permits(self, permission: str) -> bool:
        held = (PERMISSIONS[KeyScope(scope)] for scope in self.scopes.split())
        return self.is_live and any(permission in each for each in held)
