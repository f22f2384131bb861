from collections.abc import Collection
from datetime import datetime, timedelta
from typing import cast
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from accounts import inbox, players
from accounts.auth import tokens
from accounts.models import Device, Player
from accounts.sanctions import evasion
from accounts.sanctions.models import Sanction, Scope
from accounts.sanctions.notices import NameReplaced, Sanctioned, SanctionLifted, ScopeName
from accounts.signals import player_moderating, player_sanctioned, sanction_imposed, sanction_lifted
from common import audit, clock
from common.db.reads import Read
from common.refusals import Conflict, Forbidden, InvalidRequest
from common.scheduling.faults import logged_and_skipped
from common.wording import say

BARRED_FROM: dict[str, str] = {
    Scope.SIGN_IN: "sign in",
    Scope.RANKED: "play ranked games",
    Scope.TOURNAMENTS: "play in tournaments",
    Scope.WALLET: "use your wallet",
    Scope.EMOTES: "send emotes",
}


def require_unsanctioned(player_id: UUID, scope: str) -> None:
    """Call this with the player locked, and no sanction can slip in before the commit."""
    for refusal in sanctioned_among([player_id], scope).values():
        raise refusal


def sanctioned_among(player_ids: Collection[UUID], scope: str) -> dict[UUID, Forbidden]:
    """Each with the refusal that names their longest sanction."""
    barring = _shortest_first(player_ids, scope, clock.now())
    return {sanction.player_id: _refusal(sanction) for sanction in barring}


@Read
def _shortest_first(player_ids: Collection[UUID], scope: str, now: datetime) -> QuerySet[Sanction]:
    barring = Sanction.objects.filter(player__in=player_ids).barring(scope, now)
    return barring.order_by(F("ends_at").asc(nulls_last=True))


def _refusal(sanction: Sanction) -> Forbidden:
    barred = BARRED_FROM[sanction.scope]
    detail = say("You may not {barred_key}: {reason}", barred_key=barred, reason=sanction.reason)
    if sanction.ends_at:
        detail = say(
            "You may not {barred_key} until {ends_at:%Y-%m-%d %H:%M} UTC: {reason}",
            barred_key=barred,
            ends_at=sanction.ends_at,
            reason=sanction.reason,
        )
    return Forbidden(
        "sanctioned",
        detail,
        scope=sanction.scope,
        reason=sanction.reason,
        ends_at=sanction.ends_at,
    )


def impose(
    *,
    staff: Player,
    player: Player,
    scope: str,
    reason: str,
    length: timedelta | None,
    nested: bool = False,
) -> Sanction:
    """Bars the player from starting anything, and then stops what they had started.

    These are two transactions, because tournaments and ladders are locked before players.
    A caller who may have one open says `nested`, and the second then waits for its commit.
    """
    require_may_judge(staff, player)
    if scope == Scope.SIGN_IN and player.is_staff:
        raise Forbidden("player_is_staff", "Take away their staff roles first.")
    sanction = _record(staff, player, Scope(scope), reason, length)
    if nested:
        transaction.on_commit(lambda: _enforce(sanction.id), robust=True)
    else:
        _enforce(sanction.id)
    return sanction


def enforce_pending() -> None:
    """Finishes what `impose` could not, because its process died."""
    for sanction_id in Sanction.objects.filter(is_enforced=False).values_list("pk", flat=True):
        with logged_and_skipped("Enforcing the sanction", sanction_id):
            _enforce(sanction_id)


@transaction.atomic
def lift(*, staff: Player, sanction: Sanction, reason: str) -> None:
    """Does nothing to one that is already over."""
    require_may_judge(staff, sanction.player)
    if Sanction.objects.filter(pk=sanction.pk).in_force().update(lifted_at=clock.now()):
        lifting = audit.record(
            "lift_sanction", sanction.player, actor_id=staff.id, reason=reason, scope=sanction.scope
        )
        Sanction.objects.filter(pk=sanction.pk).update(lifting=lifting)
        sanction.marks.all().delete()
        sanction_lifted.send(Sanction, sanction=sanction)
        inbox.notify([(sanction.player_id, SanctionLifted(cast(ScopeName, sanction.scope)))])


@transaction.atomic
def force_rename(*, staff: Player, player: Player, reason: str, name: str = "") -> Player:
    """With no `name`, the player gets a neutral one."""
    require_may_judge(staff, player)
    if players.lock_player(player.id).deleted_at:
        raise Conflict("account_deleted", "This account has been deleted.")
    renamed = players.rename(player.id, name or None, is_forced=True)
    audit.record("force_rename", player, actor_id=staff.id, reason=reason)
    inbox.notify([(player.id, NameReplaced(renamed.name, reason))])
    return renamed


@transaction.atomic
def sign_out(*, staff: Player, player: Player, devices: QuerySet[Device], reason: str) -> int:
    """For a lost phone, or an app that misbehaves. Says how many sign-ins it ended."""
    require_may_judge(staff, player)
    ending: dict[UUID, str] = dict(devices.filter(player=player).values_list("pk", "app"))
    if not ending:
        raise InvalidRequest("These sign-ins have already ended.", field="/which")
    tokens.revoke(Device.objects.filter(pk__in=ending))
    apps = sorted(set(ending.values()))
    audit.record("sign_out", player, actor_id=staff.id, reason=reason, count=len(ending), apps=apps)
    return len(ending)


def require_may_judge(staff: Player, player: Player) -> None:
    if staff.id == player.id:
        raise Forbidden("not_for_oneself", "Nobody moderates their own account.")
    if player.is_staff and not staff.is_superuser:
        raise Forbidden("player_is_staff", "Only an administrator moderates a member of staff.")
    player_moderating.send(Player, staff=staff, player=player)


@transaction.atomic
def _record(
    staff: Player, player: Player, scope: Scope, reason: str, length: timedelta | None
) -> Sanction:
    player = players.lock_player(player.id)
    now = clock.now()
    alike = Sanction.objects.filter(player=player, scope=scope, reason=reason, imposed_by=staff)
    for earlier in alike.in_force():
        if (earlier.ends_at and earlier.ends_at - earlier.imposed_at) == length:
            return earlier  # A double click.

    sanction = Sanction.objects.create(
        player=player,
        scope=scope,
        reason=reason,
        imposed_by=staff,
        imposed_at=now,
        ends_at=None if length is None else now + length,
    )
    evasion.mark(player)
    sanction_imposed.send(Sanction, sanction=sanction)
    audit.record(
        "sanction", player, actor_id=staff.id, reason=reason, scope=scope, ends_at=sanction.ends_at
    )
    return sanction


@transaction.atomic
def _enforce(sanction_id: UUID) -> None:
    if Sanction.objects.filter(pk=sanction_id, is_enforced=False).update(is_enforced=True):
        sanction = Sanction.objects.select_related("player").get(pk=sanction_id)
        if sanction.is_in_force:
            player_sanctioned.send(Sanction, player=sanction.player, scope=sanction.scope)
            told = Sanctioned(cast(ScopeName, sanction.scope), sanction.reason, sanction.ends_at)
            inbox.notify([(sanction.player_id, told)])
