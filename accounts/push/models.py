from datetime import timedelta

from django.db import models

from accounts.clients.encryption import EncryptedTextField
from accounts.clients.google import validate_service_account
from accounts.clients.mobile_extra import MobileCredentials
from accounts.identities.models import validate_apple_key
from accounts.models import Device
from accounts.retries import RetriedWork
from common import clock
from common.models import Internal


class FirebasePush(MobileCredentials):
    service_account = EncryptedTextField(
        validators=[validate_service_account],
        help_text="The JSON key of a service account in the app's Firebase project.",
    )

    probe = "accounts.push.fcm.probe"

    class Meta(MobileCredentials.Meta):
        verbose_name = "Firebase Cloud Messaging"


class ApplePush(MobileCredentials):
    bundle_id = models.CharField("bundle ID", max_length=155)
    team_id = models.CharField("team ID", max_length=10)
    key_id = models.CharField("key ID", max_length=10)
    private_key = EncryptedTextField(
        validators=[validate_apple_key], help_text="The .p8 file of an APNs key."
    )

    probe = "accounts.push.apns.probe"

    class Meta(MobileCredentials.Meta):
        verbose_name = "Apple push notifications"


class Target(Internal):
    """Where a sign-in's pushes go. An installed app has one token, so it serves one sign-in."""

    class Service(models.TextChoices):
        FCM = "fcm"
        FCM_INSTALLATION = "fcm_fid"
        APNS = "apns"
        APNS_SANDBOX = "apns_sandbox"

    token = models.TextField(primary_key=True)
    service = models.CharField(max_length=12, choices=Service)
    device = models.OneToOneField(Device, models.CASCADE, related_name="push_target")
    registered_at = models.DateTimeField(default=clock.now)
    # Its `Accept-Language` when it registered: tags with spaces between, most wanted first.
    languages = models.TextField(blank=True, default="", db_default="")
    # When FCM will again let a whole burst of notifications through to it.
    rested_at = models.DateTimeField(null=True)


APPLE_SERVICES = (Target.Service.APNS, Target.Service.APNS_SANDBOX)
# What a push of each type is about, if not a game.
SUBJECTS = {"tournament": "tournament", "friend_request": "player", "announcement": "message"}
APPLE_FIELDS = {"title": ("title-loc-key", "title-loc-args"), "body": ("loc-key", "loc-args")}


def is_apple(service: str) -> bool:
    return service in APPLE_SERVICES


def credentials_for(service: str) -> type[ApplePush | FirebasePush]:
    return ApplePush if is_apple(service) else FirebasePush


class Push(RetriedWork):
    """An alert for one sign-in. Once sent it stays until its deadline, so as not to be repeated."""

    first_wait = timedelta(seconds=10)  # FCM asks for this long before a retry.

    # Unconstrained, or a sign-out could fail the transaction that invites or pairs the player.
    device = models.ForeignKey(
        Device, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )
    type = models.CharField(max_length=20)
    game = models.UUIDField()
    occasion = models.CharField(max_length=20, blank=True)
    deadline = models.DateTimeField(db_index=True)
    title = models.TextField()
    body = models.TextField()
    names = models.UUIDField(null=True, db_index=True)
    wording = models.JSONField(null=True)  # See `Alert`.

    class Meta:
        default_permissions = []
        constraints = [
            models.UniqueConstraint(
                fields=["game", "device", "type", "occasion"], name="alert_is_pushed_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.type} push to {self.device_id}"

    @property
    def data(self) -> dict[str, str]:
        """For the app. FCM takes only strings."""
        deadline = self.deadline.isoformat().replace("+00:00", "Z")
        about = SUBJECTS.get(self.type, "game")
        return {"type": self.type, about: str(self.game), "deadline": deadline}

    @property
    def seconds_left(self) -> int:
        return max(0, int((self.deadline - clock.now()).total_seconds()))

    def words(self, fields: dict[str, tuple[str, str]], *, as_keys: bool) -> dict[str, object]:
        """`fields` has a service's names for each part's key and its arguments."""
        keyed = self.wording if as_keys and self.wording else {}
        words: dict[str, object] = {}
        for part, (key_field, arguments_field) in fields.items():
            if part in keyed:
                words[key_field], *arguments = keyed[part]
                words |= {arguments_field: arguments} if arguments else {}
            else:
                words[part] = getattr(self, part)
        return words

    def apple_payload(self, *, as_keys: bool) -> dict[str, object]:
        alert = self.words(APPLE_FIELDS, as_keys=as_keys)
        return {"aps": {"alert": alert, "sound": "default"}, **self.data}
