from django.core.exceptions import ValidationError
from django.db import models

from accounts.clients.encryption import EncryptedTextField
from accounts.clients.models import AppCredentials, ClientApp
from accounts.clients.outside import Misconfigured
from accounts.models import Player
from accounts.retries import RetriedWork
from common import clock
from common.models import Internal


def validate_apple_key(pem: str) -> None:
    from jwt import InvalidKeyError, encode

    try:
        encode({}, pem, algorithm="ES256")
    except (InvalidKeyError, ValueError, TypeError, AttributeError):
        raise ValidationError("Paste the whole of the .p8 file that Apple gave you.") from None


class SignInCredentials(AppCredentials):
    client_ids: "models.CharField[str, str]"

    class Meta(AppCredentials.Meta):
        abstract = True

    @property
    def audiences(self) -> list[str]:
        return self.client_ids.replace(",", " ").split()


class AppleSignIn(SignInCredentials):
    client_ids = models.CharField(
        "client IDs",
        max_length=1000,
        help_text="The app's bundle ID, and any Services ID, separated by commas.",
    )
    team_id = models.CharField("team ID", max_length=10)
    key_id = models.CharField("key ID", max_length=10)
    private_key = EncryptedTextField(
        validators=[validate_apple_key],
        help_text="The .p8 file of a Sign in with Apple key. It is needed to delete accounts.",
    )

    probe = "accounts.identities.apple_grants.probe"

    class Meta(AppCredentials.Meta):
        verbose_name = "Sign in with Apple"


class GoogleSignIn(SignInCredentials):
    client_ids = models.CharField(
        "client IDs",
        max_length=1000,
        help_text="The OAuth client IDs that its ID tokens are made for, separated by commas.",
    )

    probe = "accounts.identities.providers.probe_google"

    class Meta(AppCredentials.Meta):
        verbose_name = "Sign in with Google"


def validate_issuer(url: str) -> None:
    from accounts.clients import guarded

    try:
        guarded.check_url(url)
    except Misconfigured as fault:
        raise ValidationError(str(fault)) from None


class OpenIdSignIn(SignInCredentials):
    issuer = models.CharField(
        max_length=255,
        validators=[validate_issuer],
        help_text="Exactly as in its tokens. Accounts belong to an issuer, so after a change "
        "players would get new ones.",
    )
    client_ids = models.CharField(
        "client IDs",
        max_length=1000,
        help_text="Those that the issuer has given this app, separated by commas.",
    )

    probe = "accounts.identities.providers.probe_openid"

    class Meta(AppCredentials.Meta):
        verbose_name = "Sign in with OpenID Connect"


class Identity(Internal):
    """A player's account with a provider. Nothing of it is kept but the provider's id."""

    provider = models.CharField(max_length=10)
    subject = models.CharField(max_length=511)
    player = models.ForeignKey(Player, models.CASCADE, related_name="identities")
    linked_at = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["provider", "subject"], name="identity_has_one_player")
        ]


class UsedNonce(Internal):
    """Kept while the token or notification that bore it could still be presented."""

    digest = models.CharField(primary_key=True, max_length=64)
    expires_at = models.DateTimeField(db_index=True)


class AppleGrant(RetriedWork):
    """What Apple must be asked to revoke when its identity is gone.

    It starts as an authorization code, which a worker exchanges for a refresh token.
    """

    identity = models.ForeignKey(Identity, models.SET_NULL, null=True, related_name="+")
    app = models.ForeignKey(ClientApp, models.PROTECT, related_name="+", db_index=False)
    audience = models.CharField(max_length=255)
    redirect_uri = models.TextField(blank=True)
    code = EncryptedTextField(blank=True)
    refresh_token = EncryptedTextField(blank=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"call to Apple for grant {self.pk} of {self.app_id}"
