"""Any OpenID Connect issuer, such as a studio's own."""

import time
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any, Final

import msgspec

from accounts.clients import outside
from accounts.clients.outside import Misconfigured, ServiceFault, Unreachable

if TYPE_CHECKING:
    from jwt import PyJWKClient

NAME: Final = "oidc"
LONGEST_SUBJECT = 255
LONGEST_DOCUMENT = 256 * 1024
# So that sign-ins do not each wait for an issuer that is down, on threads that Google's share.
SECONDS_A_FAULT_STANDS = 15


class Discovery(msgspec.Struct):
    issuer: str
    jwks_uri: str


def subject_at(issuer: str, subject: str) -> str:
    """A subject is unique only at its issuer, whose URL has no space in it."""
    return f"{issuer} {subject}"


def issuer_and_subject(stored: str) -> list[str]:
    return stored.split(" ", 1)


@cache
def keys_of(issuer: str, lifespan: int) -> "PyJWKClient":
    from jwt import PyJWKClient

    class DiscoveredKeys(PyJWKClient):
        fault, fault_ends = ServiceFault(), 0.0

        def fetch_data(self) -> Any:
            if time.monotonic() < self.fault_ends:
                raise type(self.fault)(*self.fault.args)
            try:
                return fetch_keys(issuer)
            except ServiceFault as fault:
                self.fault, self.fault_ends = fault, time.monotonic() + SECONDS_A_FAULT_STANDS
                raise

    return DiscoveredKeys(issuer, lifespan=lifespan)


def fetch_keys(issuer: str) -> dict[str, Any]:
    """The issuer chooses where its keys are, so both requests pass the guard that webhooks do."""
    found = _fetch(f"{issuer.removesuffix('/')}/.well-known/openid-configuration", Discovery)
    if found.issuer != issuer:
        raise Misconfigured(f"The issuer calls itself {found.issuer[:255]!r}. Give exactly that.")
    keys = _fetch(found.jwks_uri, dict[str, Any])
    match keys:
        case {"keys": [dict(only_key)]}:  # It needs no id, but PyJWT would pass it over.
            only_key.setdefault("kid", "only")
    return dict(keys)


def _fetch(url: str, kind: Any) -> Any:
    from accounts.clients import guarded

    client = guarded.Client(seconds=outside.TIMEOUT_SECONDS, most_bytes=LONGEST_DOCUMENT)
    with closing(client):
        status, body = client.request("GET", guarded.check_url(url), {"accept": "application/json"})
    if status != 200:
        raise (Misconfigured if 300 <= status < 429 else Unreachable)(f"{url} answered {status}.")
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Unreachable(f"{url} gave no document that can be used: {error}") from None
