"""Checks an identity token against the keys that its provider publishes."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal

from django.conf import settings

from accounts.clients import outside, verdicts
from accounts.clients.outside import Misconfigured, Unreachable
from accounts.identities import openid
from accounts.identities.models import AppleSignIn, GoogleSignIn, OpenIdSignIn, SignInCredentials
from common.refusals import Refusal, Unavailable
from common.wording import say, verbatim

if TYPE_CHECKING:
    from jwt import PyJWK, PyJWKClient

logger = logging.getLogger(__name__)

ProviderName = Literal["apple", "google", "oidc"]
TITLES = {"apple": "Apple", "google": "Google", "oidc": "OpenID Connect"}

APPLE_ISSUER = "https://appleid.apple.com"
CLOCK_SKEW = timedelta(minutes=1)
KEYS_KEPT_SECONDS = 3600
GOOGLE_CLIENT_ID_ENDING = ".apps.googleusercontent.com"


@dataclass(frozen=True)
class Provider:
    name: ProviderName
    issuers: tuple[str, ...]
    credentials: type[SignInCredentials]
    algorithms: tuple[str, ...] = ("RS256",)


APPLE = Provider("apple", (APPLE_ISSUER,), AppleSignIn)
GOOGLE = Provider("google", ("https://accounts.google.com", "accounts.google.com"), GoogleSignIn)
# Its issuer is in each app's credentials. No algorithm here takes a shared secret.
OPENID = Provider(
    openid.NAME,
    (),
    OpenIdSignIn,
    ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"),
)


@dataclass(frozen=True)
class Proof:
    """What a sound identity token says."""

    provider: ProviderName
    subject: str
    app_id: str
    audience: str
    nonce_digest: str
    expires_at: datetime


def verify(provider: Provider, app_id: str, *, id_token: str, nonce: str) -> Proof:
    """May call the provider, so never inside a transaction."""
    credentials = provider.credentials.require(app_id)
    claims = claims_of(id_token, provider, credentials, required=["sub", "exp", "nonce"])
    # The token shows only the digest, so one that leaks is of no use without the app's nonce.
    digest = sha256(nonce.encode()).hexdigest()
    if claims["nonce"] != digest:
        raise invalid_token("its `nonce` is not the SHA-256, in hex, of the nonce sent with it")
    expires_at = datetime.fromtimestamp(int(claims["exp"]), UTC) + CLOCK_SKEW
    subject = claims["sub"]
    if isinstance(credentials, OpenIdSignIn):
        if not (0 < len(subject) <= openid.LONGEST_SUBJECT and subject.isprintable()):
            raise invalid_token("its `sub` is empty, too long or not printable")
        subject = openid.subject_at(credentials.issuer, subject)
    return Proof(provider.name, subject, app_id, claims["aud"], digest, expires_at)


def invalid_token(why: str) -> Refusal:
    # Not 401, which would send a client that is linking off to refresh its own token.
    return Refusal(
        "invalid_identity_token", say("The identity token was refused: {why_key}.", why_key=why)
    )


def claims_of(
    token: str, provider: Provider, credentials: SignInCredentials, *, required: list[str]
) -> dict[str, Any]:
    """Of a token that the provider signed for this app. Never inside a transaction."""
    import jwt

    title, issuer = TITLES[provider.name], getattr(credentials, "issuer", "")
    detail = say("{provider} cannot be reached just now.", provider=title)
    unavailable = Unavailable("provider_unavailable", detail, retry_after=5)
    try:
        with verdicts.reporting(credentials, unavailable):
            key = _key(provider, jwt.get_unverified_header(token).get("kid", ""), issuer)
        if key is None:
            raise invalid_token(say("no key of {provider}'s signed it", provider=title))
        if jwt.get_unverified_header(token).get("alg") not in _algorithms(provider, key):
            raise invalid_token("its algorithm is not one for that key")
        claims = jwt.decode(
            token,
            key.key,
            algorithms=provider.algorithms,
            issuer=issuer or provider.issuers,
            audience=credentials.audiences,
            leeway=CLOCK_SKEW,
            options={"require": ["iss", "aud", "iat", *required]},
        )
    except jwt.ExpiredSignatureError:
        raise invalid_token("it has expired") from None
    except jwt.InvalidAudienceError:
        # Either a client ID is missing here or the token is a stranger's, and nothing says which.
        audience = jwt.decode(token, options={"verify_signature": False})["aud"]
        logger.warning("%s of %s lacks the client ID %r", credentials, credentials.app_id, audience)
        raise invalid_token("it was made for another app") from None
    except jwt.PyJWTError as error:
        raise invalid_token(verbatim(str(error)[:100])) from None
    if issuer and isinstance(audiences := claims["aud"], list):
        # Among several, `azp` names the one that asked for the token.
        claims["aud"] = audiences[0] if len(audiences) == 1 else claims.get("azp")
    if claims["aud"] not in credentials.audiences:
        raise invalid_token("it was made for other apps as well")
    return claims


def probe_google(credentials: GoogleSignIn) -> None:
    """Google has no way to ask whether a client ID exists."""
    for client_id in credentials.audiences:
        if not client_id.endswith(GOOGLE_CLIENT_ID_ENDING):
            raise Misconfigured(f"{client_id} does not end in {GOOGLE_CLIENT_ID_ENDING}.")
    _key(GOOGLE, "")


def probe_openid(credentials: OpenIdSignIn) -> None:
    """It asks afresh. An issuer has no way to ask whether a client ID exists."""
    openid.keys_of.cache_clear()
    _key(OPENID, "", credentials.issuer)


def _algorithms(provider: Provider, key: "PyJWK") -> list[str]:
    """PyJWT would throw a TypeError at a key of another family than the algorithm's."""
    family = {"RSA": ("RS", "PS"), "EC": ("ES",), "OKP": ("Ed",)}.get(key.key_type or "", ())
    return [name for name in provider.algorithms if name.startswith(family)]


def _key(provider: Provider, key_id: str, issuer: str = "") -> "PyJWK | None":
    import jwt

    service = issuer or TITLES[provider.name]
    if issuer:
        keys = openid.keys_of(issuer, KEYS_KEPT_SECONDS)
    else:
        keys = _keys(settings.IDENTITY_KEYS_URLS[provider.name])

    def find() -> "PyJWK | None":
        # `get_signing_key` fetches under a lock, for which a key that is known should not wait.
        published = keys.get_signing_keys()
        if known := keys.match_kid(published, key_id):
            return known
        if issuer and not key_id and len(published) == 1:
            return published[0]
        try:
            return keys.get_signing_key(key_id)
        except jwt.PyJWKClientConnectionError:
            raise
        except jwt.PyJWKClientError:
            return None

    try:
        return outside.call(service, find)
    except (jwt.PyJWTError, OSError, ValueError) as error:
        raise Unreachable(f"{service}'s keys could not be fetched: {error}") from None


@cache
def _keys(url: str) -> "PyJWKClient":
    """It fetches the keys again for one that it does not know, at most twice a minute."""
    from jwt import PyJWKClient

    return PyJWKClient(url, lifespan=KEYS_KEPT_SECONDS, timeout=outside.TIMEOUT_SECONDS)
