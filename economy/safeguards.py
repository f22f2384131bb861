"""What holds for every coin that staff move: never their own, and never too many alone."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet, Sum

from accounts.models import Player
from accounts.service_keys import services as service_keys
from common import clock
from common.db.turns import take_turns_at
from common.ids import first_id_at
from common.refusals import Forbidden
from economy.models import Adjustment, BulkGrant, BulkItem
from economy.policy import current_policy

LARGEST_AMOUNT = 1_000_000_000
# What one person moved alone within this time is added up, so splitting a sum gains little.
ADDED_UP_OVER = timedelta(days=1)
# The most that one person grants alone in that time, in thresholds: to one player, and in all.
# Both leave room for a few grants of the threshold itself. Deductions have the same limits.
THRESHOLDS_TO_A_PLAYER = 3
THRESHOLDS_IN_ALL = 5

# Apps above the economy add theirs: what a member of staff has given away there since a moment.
OTHER_GRANTS: list[Callable[[Player, datetime], int]] = []
# The part of that which went in gifts to one player, or with None, in gifts to many.
GIFTS_TO: list[Callable[[Player, UUID | None, datetime], int]] = []


def refuse_own_wallet(is_own: bool) -> None:
    if is_own:
        raise Forbidden("not_for_oneself", "Nobody moves coins to or from their own wallet.")


def require_second_person(staff: Player, requester_id: UUID) -> None:
    if staff.id == requester_id:
        raise Forbidden("second_person_required", "Someone else must approve what you asked for.")


def require_requester(staff: Player, requester_id: UUID) -> None:
    if staff.id != requester_id:
        raise Forbidden("not_requester", "Only whoever asked for this can withdraw it.")


def require_room_to_grant(staff: Player, amount: int) -> None:
    """For a way of granting that cannot wait for approval."""
    if staff.key:
        service_keys.spend(staff.key, amount)
    elif amount > (room := _room_to_grant(staff)):
        detail = f"You may grant only {room:,} more calicoins today. Someone else must add more."
        raise Forbidden("second_person_required", detail)


def adjustment_needs_approval(staff: Player, player_id: UUID, amount: int) -> bool:
    threshold = current_policy().approval_threshold
    if staff.key:  # Its budget stands in for a person's daily limits, and is charged here.
        service_keys.spend(staff.key, amount)
        return amount > threshold
    if amount > 0:
        room = _room_to_grant(staff)
        items = BulkItem.objects.filter(player=player_id, grant__in=_granted_alone(staff))
        theirs = _sum(_adjusted_alone(staff).filter(player=player_id, amount__gt=0), "amount")
        theirs += _sum(items, "amount") + _gifts(staff, player_id)
    else:
        _lock_granter(staff)
        deducted = _adjusted_alone(staff).filter(amount__lt=0)
        room = THRESHOLDS_IN_ALL * threshold + _sum(deducted, "amount")
        theirs = -_sum(deducted.filter(player=player_id), "amount")
    return abs(amount) > min(threshold, room, THRESHOLDS_TO_A_PLAYER * threshold - theirs)


def bulk_grant_needs_approval(staff: Player, amounts: Mapping[UUID, int]) -> bool:
    room = _room_to_grant(staff)
    adjusted: Counter[UUID] = Counter()
    for player_id, amount in _adjusted_alone(staff).values_list("player", "amount"):
        if amount > 0 and player_id in amounts:
            adjusted[player_id] += amount
    return sum(amounts.values()) > min(
        room, _room_in_bulk(staff) - max(adjusted.values(), default=0)
    )


def gift_to_many_needs_approval(staff: Player, total: int) -> bool:
    return total > min(_room_to_grant(staff), _room_in_bulk(staff))


def _room_in_bulk(staff: Player) -> int:
    earlier = _sum(_granted_alone(staff), "total") + _gifts(staff, None)
    return current_policy().approval_threshold - earlier


def _gifts(staff: Player, player_id: UUID | None) -> int:
    return sum(given(staff, player_id, clock.now() - ADDED_UP_OVER) for given in GIFTS_TO)


def _room_to_grant(staff: Player) -> int:
    """What is left of their limit, which every way of granting shares."""
    _lock_granter(staff)
    granted = (
        _sum(_adjusted_alone(staff).filter(amount__gt=0), "amount")
        + _sum(_granted_alone(staff), "total")
        + sum(elsewhere(staff, clock.now() - ADDED_UP_OVER) for elsewhere in OTHER_GRANTS)
    )
    return max(THRESHOLDS_IN_ALL * current_policy().approval_threshold - granted, 0)


def _lock_granter(staff: Player) -> None:
    """Or two halves sent at once would each miss the other."""
    take_turns_at(f"grants by {staff.id}")


def _adjusted_alone(staff: Player) -> QuerySet[Adjustment]:
    return Adjustment.objects.filter(
        requested_by=staff,
        reviewed_by=None,
        status=Adjustment.Status.APPLIED,
        pk__gte=first_id_at(clock.now() - ADDED_UP_OVER),
    )


def _granted_alone(staff: Player) -> QuerySet[BulkGrant]:
    return BulkGrant.objects.filter(
        requested_by=staff, reviewed_by=None, pk__gte=first_id_at(clock.now() - ADDED_UP_OVER)
    ).exclude(status=BulkGrant.Status.PENDING)


def _sum(rows: QuerySet[Adjustment] | QuerySet[BulkGrant] | QuerySet[BulkItem], field: str) -> int:
    return int(rows.aggregate(total=Sum(field, default=0))["total"])
