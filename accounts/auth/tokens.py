"""The one store of tokens, for every way of signing in."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any, Literal
from uuid import UUID

import msgspec
from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.dispatch import receiver

from accounts.auth.scopes import ALL_SCOPES, as_text, scopes_in_force
from accounts.clients.access import require_approved
from accounts.clients.models import BUILT_IN, OPERATOR
from accounts.models import Device, Player, Token
from accounts.players import lock_unchanged
from accounts.shapes import PlayerRef
from accounts.signals import players_refreshing
from common import audit, clock
from common.db import lists
from common.db.reads import Read
from common.realtime import wakeups
from common.refusals import NotAuthenticated, Refusal
from common.signals import backup_restored, refusals_from

ACCESS_LIFETIME = timedelta(hours=1)
# A guest has nothing else to sign in with, so this outlasts any holiday.
REFRESH_LIFETIME = timedelta(days=365)
MAX_DEVICES = 500
FORGOTTEN_AT_ONCE = 5000
_TOKEN_LENGTH = 46  # Of what `_new_token` makes.
_FAMILY_LENGTH = 32

# A token's version, to those who watch it, is less than this while it lives.
REVOCATIONS = "revocations"
REVOKED = 2**62


class Tokens(msgspec.Struct):
    access_token: str
    refresh_token: str
    token_type: Literal["Bearer"]
    expires_in: int
    scope: str
    player: PlayerRef


def hash_token(token: str) -> bytes:
    return sha256(token.encode()).digest()


@transaction.atomic
def sign_in(player: Player, *, app_id: str = BUILT_IN, device_name: str = "") -> Tokens:
    return issue_pair(add_device(player, app_id=app_id, name=device_name), generation=0)


@transaction.atomic
def add_device(player: Player, *, app_id: str, name: str = "", scopes: str = ALL_SCOPES) -> Device:
    """Past the limit, the sign-in that has gone unused the longest ends."""
    player = lock_unchanged(player)
    by_use = player.devices.order_by(Coalesce("refreshed_at", "created_at").desc())
    if surplus := list(by_use.values_list("pk", flat=True)[MAX_DEVICES - 1 :]):
        revoke(Device.objects.filter(pk__in=surplus))
    return Device.objects.create(player=player, app_id=app_id, name=name, scopes=scopes)


@transaction.atomic
def issue_access_token(player: Player, *, lifetime: timedelta, staff_rights: bool) -> str:
    """A token with no refresh, for scripts. This is the only way to one with staff rights."""
    access = _new_token()
    device = Device.objects.create(player=player, app_id=OPERATOR, has_staff_rights=staff_rights)
    device.tokens.create(access_hash=hash_token(access), expires_at=clock.now() + lifetime)
    return access


def devices_of(refresh_token: str) -> QuerySet[Device]:
    """The sign-in that this token belongs to, whether or not it still works."""
    stored = Token.objects.filter(refresh_hash=hash_token(refresh_token))
    by_family = Device.objects.filter(family_hash=hash_token(_family_of(refresh_token)))
    return Device.objects.filter(pk__in=by_family.values("pk").union(stored.values("device")))


def refresh(refresh_token: str, *, app_id: str | None = None) -> Tokens:
    """A refresh token works until its successor is first used, so a lost answer costs nothing."""
    devices = devices_of(refresh_token).filter(player__is_active=True)
    if app_id is not None:
        devices = devices.filter(app=app_id)
    with transaction.atomic():
        device = devices.select_related("player", "app").select_for_update(of=["self"]).first()
        if device and (issued := _exchange(device, refresh_token)):
            return issued
    raise NotAuthenticated("not_authenticated", "This sign-in has ended. Sign in again.")


@transaction.atomic(savepoint=False)
def refresh_at_once(requests: Sequence[tuple[str, str | None]]) -> list[Tokens | None]:
    """For each refresh token and its app, if one is named, a new pair. It waits for no sign-in.

    None is for `refresh` to deal with: a refusal, a replay, or a sign-in that is being changed.
    """
    hashes = [hash_token(refresh_token) for refresh_token, _ in requests]
    devices = {device.pk: device for device in _lock_free_devices(hashes)}
    barred = _barred([device.player_id for device in devices.values()])
    devices = {pk: device for pk, device in devices.items() if device.player_id not in barred}
    stored = {token.refresh_hash: token for token in _refreshed_by(hashes)}
    presented = {}
    for number, (refresh_token, app_id) in enumerate(requests):
        token = stored.get(hashes[number])
        device = token and devices.pop(token.device_id, None)  # Each is refreshed once.
        if token and device and app_id in (None, device.app_id) and not _is_dead(token):
            token.device = device
            presented[number] = (token, refresh_token)
    issued = dict(zip(presented, _rotate(list(presented.values())), strict=True))
    return [issued.get(number) for number in range(len(requests))]


@Read
def _lock_free_devices(refresh_hashes: list[bytes]) -> QuerySet[Device]:
    devices = Device.objects.filter(tokens__refresh_hash__in=refresh_hashes)
    allowed = devices.filter(player__is_active=True, app__is_approved=True)
    return allowed.select_related("player", "app").select_for_update(of=["self"], skip_locked=True)


@Read
def _refreshed_by(refresh_hashes: list[bytes]) -> QuerySet[Token]:
    return Token.objects.filter(refresh_hash__in=refresh_hashes)


def _exchange(device: Device, refresh_token: str) -> Tokens | None:
    token = device.tokens.filter(refresh_hash=hash_token(refresh_token)).first()
    if token is None and device.is_restored:
        token = _adopt(device, refresh_token)
    if token is None:
        _end_after_replay(device)
        return None
    if _is_dead(token):
        return None
    require_approved(device.app)
    if refusal := _barred([device.player_id]).get(device.player_id):
        raise refusal
    return _rotate([(token, refresh_token)])[0]


def _barred(player_ids: list[UUID]) -> dict[UUID, Refusal]:
    return refusals_from(players_refreshing, Player, player_ids=player_ids)


def _is_dead(token: Token) -> bool:
    return token.expires_at <= clock.now() - REFRESH_LIFETIME


def _rotate(presented: Sequence[tuple[Token, str]]) -> list[Tokens]:
    """Issues a successor to each refresh token, and ends the earlier ones of its locked sign-in."""
    now, pairs = clock.now(), []
    for token, refresh_token in presented:
        family = _family_of(refresh_token)
        token.device.refreshed_at, token.device.family_hash = now, hash_token(family)
        pairs.append(_new_pair(token.device, token.generation + 1, family))
    superseded = _superseded([bytes(token.pk) for token, _ in presented], now)
    if expired := [token.pk for token in superseded if token.expires_at <= now]:
        Token.objects.filter(pk__in=expired).delete()
    usable = [token for token in superseded if token.expires_at > now]
    for token in usable:
        token.refresh_hash = None
    lists.upsert(usable + [new for new, _ in pairs], key=["access_hash"], fields=["refresh_hash"])
    devices = [token.device for token, _ in presented]
    lists.upsert(devices, key=["id"], fields=["refreshed_at", "family_hash"])
    return [issued for _, issued in pairs]


@Read
def _superseded(access_hashes: list[bytes], now: datetime) -> QuerySet[Token]:
    """The tokens that are no later than these in their sign-ins, and are yet to be dealt with."""
    return Token.objects.filter(
        Q(refresh_hash__isnull=False) | Q(expires_at__lte=now),
        device__tokens__access_hash__in=access_hashes,
        generation__lte=F("device__tokens__generation"),
    ).exclude(pk__in=access_hashes)


def _end_after_replay(device: Device) -> None:
    """Two hold its tokens, and either may be the thief (RFC 9700, 4.14.2).

    A guest's goes on, since they have no other way in, and this may be a slow duplicate.
    """
    if not device.player.is_guest:
        revoke(Device.objects.filter(pk=device.pk))
        audit.record("refresh_token_replayed", device.player, actor_id=None, app=device.app_id)


@receiver(backup_restored)
def expect_later_tokens(**_: Any) -> None:
    """Only guests need it, as others can sign in again."""
    Device.objects.filter(player__is_guest=True).update(is_restored=True)


def _adopt(device: Device, refresh_token: str) -> Token | None:
    """Stores a token that was issued after the backup was made, unless a later one has come."""
    try:
        generation = int(_signer().unsign(refresh_token).rpartition(".")[2])
    except BadSignature:
        return None
    if device.tokens.filter(generation__gt=generation).exists():
        return None
    return device.tokens.create(
        access_hash=hash_token(_new_token()),
        expires_at=clock.now(),
        refresh_hash=hash_token(refresh_token),
        generation=generation,
    )


@transaction.atomic
def revoke(devices: QuerySet[Device]) -> None:
    """Ends these sign-ins, and any stream or long poll that they have open."""
    locked = list(
        devices.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True)
    )
    hashes = Token.objects.filter(device__in=locked).values_list("access_hash", flat=True)
    wakeups.send_on_commit(REVOCATIONS, [wakeups.Wakeup(bytes(key), REVOKED) for key in hashes])
    Device.objects.filter(pk__in=locked).delete()


@transaction.atomic
def forget_dead() -> None:
    """Drops the tokens that are past refreshing, and the devices that this leaves with none."""
    dead = Token.objects.filter(expires_at__lte=clock.now() - REFRESH_LIFETIME)
    device_ids = list(dead.values_list("device", flat=True)[:FORGOTTEN_AT_ONCE])
    dead.filter(device__in=device_ids).delete()
    Device.objects.filter(pk__in=device_ids, tokens__isnull=True).delete()


def issue_pair(device: Device, *, generation: int) -> Tokens:
    """The first of a sign-in. Its refresh token founds a family."""
    token, issued = _new_pair(device, generation, family="")
    founded = hash_token(_family_of(issued.refresh_token))
    Device.objects.filter(pk=device.pk).update(family_hash=founded)
    token.save(force_insert=True)
    return issued


def _new_pair(device: Device, generation: int, family: str) -> tuple[Token, Tokens]:
    """What to store, and what to give out."""
    access, refresh_token = _new_token(), _new_token()
    if family:
        # Signed, or the holder of a dead token could pass it off as a later one.
        refresh_token = _signer().sign(f"{refresh_token}{family}.{generation}")
    token = Token(
        access_hash=hash_token(access),
        expires_at=clock.now() + ACCESS_LIFETIME,
        refresh_hash=hash_token(refresh_token),
        device=device,
        generation=generation,
    )
    lifetime, player = int(ACCESS_LIFETIME.total_seconds()), PlayerRef.of(device.player)
    scope = as_text(scopes_of(device))
    return token, Tokens(access, refresh_token, "Bearer", lifetime, scope, player)


def scopes_of(device: Device) -> frozenset[str]:
    return scopes_in_force(device.scopes, device.app.scopes)


def _new_token() -> str:
    # The prefix lets secret scanners know one, and keeps a shell from taking it for an option.
    return f"mh_{secrets.token_urlsafe(32)}"


def _family_of(refresh_token: str) -> str:
    """What every later refresh token of a sign-in holds. It is worked out from the first."""
    family = refresh_token[_TOKEN_LENGTH:] or hash_token(f"family {refresh_token}").hex()
    return family[:_FAMILY_LENGTH]


def _signer() -> Signer:
    return Signer(salt="refresh token", sep=".")
