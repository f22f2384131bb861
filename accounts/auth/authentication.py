"""The one token check, for ordinary and hot endpoints alike."""

from datetime import datetime
from typing import cast
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.auth.limits import BAD_TOKENS_BY_ADDRESS
from accounts.auth.scopes import check_scope, scope_needed
from accounts.auth.tokens import hash_token
from accounts.clients.access import ACCESS_COLUMNS, Access, access_of
from accounts.clients.versions import check_version
from accounts.models import Player, Token
from accounts.service_keys.scopes import KEY_MARK, check_key_scope, key_expired
from common import clock
from common.db.batching import Batcher
from common.db.prepared import Row
from common.db.reads import KeyedRead, Read
from common.http.addresses import address_of
from common.refusals import Forbidden, NotAuthenticated, token_needed


class Caller(msgspec.Struct, frozen=True, gc=False):
    """Whoever holds a token: `request.user` in the API. `pk` is their player id."""

    token_hash: bytes
    expires_at: datetime
    device_id: UUID
    has_staff_rights: bool
    pk: UUID
    access: Access

    @property
    def is_authenticated(self) -> bool:
        return True

    @property
    def is_key(self) -> bool:
        return self.access.is_key

    @property
    def is_staff(self) -> bool:
        """For DRF's `IsAdminUser`."""
        return self.has_staff_rights and Player.objects.filter(pk=self.pk, is_staff=True).exists()


_read_tokens = KeyedRead(
    Token.objects.filter(
        Q(device__player__is_active=True) | Q(device__scopes__startswith=KEY_MARK),
        device__app__is_approved=True,
    ).values_list(
        "access_hash",
        "expires_at",
        "device",
        "device__has_staff_rights",
        "device__player",
        *ACCESS_COLUMNS,
    ),
    key="access_hash",
)


def find_callers(token_hashes: list[bytes]) -> list[Caller | None]:
    return _callers(token_hashes, _read_tokens(token_hashes))


@Batcher
async def _find_caller(token_hashes: list[bytes]) -> list[Caller | None]:
    return _callers(token_hashes, await _read_tokens.fetch(token_hashes))


def _callers(token_hashes: list[bytes], rows: list[Row]) -> list[Caller | None]:
    found = {
        row[0]: Caller(row[0], row[1], row[2], row[3], row[4], access_of(*row[5:])) for row in rows
    }
    return [found.get(token_hash) for token_hash in token_hashes]


class BearerAuthentication(BaseAuthentication):
    is_optional = False

    async def identify(self, request: HttpRequest, handler: object, on_loop: bool) -> Caller | None:
        """For `ApiView.admit`. Unless `on_loop`, it blocks and never suspends."""
        if self.is_optional and "HTTP_AUTHORIZATION" not in request.META:
            return None
        caller = None
        if token_hash := presented_hash(request):
            caller = await _find_caller(token_hash) if on_loop else find_callers([token_hash])[0]
        if caller is None:
            await BAD_TOKENS_BY_ADDRESS.spend_async(address_of(request), on_loop)
            raise token_needed()
        if caller.expires_at <= clock.now():
            if caller.is_key:
                raise key_expired()
            raise NotAuthenticated("token_expired", "The access token has expired. Refresh it.")
        check_version(request, caller.access.minimum_version)
        if caller.is_key:
            check_key_scope(caller.access.scopes, handler)
        else:
            check_scope(caller.access.scopes, scope_needed(request.method, handler))
        for limit in caller.access.rate_limits:
            await limit.spend_async(caller.pk, on_loop)
        return caller


class OptionalBearerAuthentication(BearerAuthentication):
    is_optional = True  # A token may be left out, but one that is sent must be good.


def presented_hash(request: HttpRequest | Request) -> bytes | None:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return hash_token(token.strip()) if scheme.lower() == "bearer" else None


def caller_of(request: Request) -> Caller:
    return cast(Caller, request.user)


def player_of(request: Request) -> Player:
    (player,) = _players_with_id(caller_of(request).pk)
    return player


@Read
def _players_with_id(player_id: UUID) -> QuerySet[Player]:
    return Player.objects.filter(pk=player_id)


def staff_of(request: Request, permission: str) -> Player:
    """The caller, if their token carries staff rights and they hold this Django permission."""
    if caller_of(request).has_staff_rights:
        player = player_of(request)
        if (player.is_staff or player.key) and player.has_perm(permission):
            return player
    raise Forbidden("staff_only", "This needs a staff token, and a role that allows it.")
