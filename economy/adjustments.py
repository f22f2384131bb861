"""Grants, deductions and reversals by staff, of coins or an item, one player at a time."""

from uuid import UUID

from django.db import transaction

from accounts import inbox
from accounts.models import Player
from accounts.players import require_registered
from common import audit
from common.refusals import Conflict, InvalidRequest, NotFound
from economy import ledger, safeguards
from economy.models import Adjustment, Kind, Transfer
from economy.notices import CoinsAdjusted
from economy.safeguards import LARGEST_AMOUNT
from economy.shop import owning
from economy.shop.models import Item, Ownership
from economy.shop.notices import ItemAdjusted

# Fees and prizes are their tournament's to undo, and purchases the store's.
REVERSIBLE_KINDS = (
    Kind.WELCOME,
    Kind.DAILY_REWARD,
    Kind.RANKED_WIN,
    Kind.SEASON_REWARD,
    Kind.ADJUSTMENT,
    Kind.BULK_GRANT,
    Kind.GIFT,
    Kind.SUMMON,
    Kind.ITEM,
)


def adjust(
    *, staff: Player, player: Player, amount: int, reason: str, may_be_refund: bool = True
) -> Adjustment:
    """Applies the adjustment, unless it is large enough to wait for `review`."""
    if not 0 < abs(amount) <= LARGEST_AMOUNT:
        detail = f"The amount is 1 to {LARGEST_AMOUNT:,}, or as much below zero."
        raise InvalidRequest(detail, field="/amount")
    require_registered(player)
    return _request(
        Adjustment(
            requested_by=staff,
            player=player,
            amount=amount,
            reason=reason,
            may_be_refund=may_be_refund,
        )
    )


def grant_item(*, staff: Player, player: Player, item: Item, reason: str) -> Adjustment:
    """As `adjust`, with the item's price for the amount."""
    require_registered(player)
    if owning.owns(player.id, item):
        raise Conflict("already_owned", f"They already own “{item}”.")
    return _request(_of_item(staff, player, item, reason, sign=1))


def take_item_back(*, staff: Player, player: Player, item: Item, reason: str) -> Adjustment:
    """Undoes any grant, gift or prize of the item. A purchase is refunded by `reverse`."""
    return _request(_of_item(staff, player, item, reason, sign=-1))


def _of_item(staff: Player, player: Player, item: Item, reason: str, *, sign: int) -> Adjustment:
    return Adjustment(
        requested_by=staff,
        player=player,
        item=item,
        amount=sign * max(item.price, 1),  # Never 0, which has no sign.
        reason=reason,
        may_be_refund=False,
    )


def reverse(*, staff: Player, transfer: Transfer, reason: str) -> Adjustment:
    """As `adjust`, except that it may leave a debt. An item that the transfer bought goes back."""
    return _request(draft_reversal(staff, transfer, reason))


def draft_reversal(staff: Player, transfer: Transfer, reason: str) -> Adjustment:
    if transfer.kind not in REVERSIBLE_KINDS:
        detail = f"An entry of the kind “{transfer.get_kind_display()}” is not reversed by hand."
        raise Conflict("not_reversible", detail)
    if Transfer.objects.filter(reverses=transfer).exists():
        raise _already_reversed()
    entry = transfer.postings.get(wallet__isnull=False)
    return Adjustment(
        requested_by=staff,
        player=Player.objects.get(wallet=entry.wallet_id),
        amount=-entry.amount,
        reason=reason,
        reverses=transfer,
    )


@transaction.atomic
def review(*, staff: Player, adjustment_id: UUID, approve: bool, reason: str = "") -> Adjustment:
    adjustment = _lock_pending(adjustment_id)
    safeguards.refuse_own_wallet(staff.id == adjustment.player_id)

    adjustment.reviewed_by, adjustment.review_reason = staff, reason
    if approve:
        safeguards.require_second_person(staff, adjustment.requested_by_id)
        _require_open_account(adjustment)
        _apply(adjustment)
    else:
        adjustment.status = Adjustment.Status.REJECTED
    adjustment.save()
    _record("approve_adjustment" if approve else "reject_adjustment", adjustment, staff, reason)
    return adjustment


@transaction.atomic
def withdraw(*, staff: Player, adjustment_id: UUID, reason: str) -> Adjustment:
    adjustment = _lock_pending(adjustment_id)
    safeguards.require_requester(staff, adjustment.requested_by_id)
    adjustment.status = Adjustment.Status.WITHDRAWN
    adjustment.reviewed_by, adjustment.review_reason = staff, reason
    adjustment.save()
    _record("withdraw_adjustment", adjustment, staff, reason)
    return adjustment


def _lock_pending(adjustment_id: UUID) -> Adjustment:
    adjustment = Adjustment.objects.select_for_update().filter(pk=adjustment_id).first()
    if adjustment is None:
        raise NotFound("There is no such adjustment.")
    if adjustment.status != Adjustment.Status.PENDING:
        raise Conflict("already_reviewed", f"This adjustment was already {adjustment.status}.")
    return adjustment


@transaction.atomic
def _request(adjustment: Adjustment) -> Adjustment:
    staff = adjustment.requested_by
    safeguards.refuse_own_wallet(staff.id == adjustment.player_id)
    _require_open_account(adjustment)
    if not safeguards.adjustment_needs_approval(staff, adjustment.player_id, adjustment.amount):
        _apply(adjustment)
    adjustment.save(force_insert=True)
    action = "reverse_entry" if adjustment.reverses else "adjust_coins"
    _record("adjust_items" if adjustment.item else action, adjustment, staff, adjustment.reason)
    return adjustment


def _require_open_account(adjustment: Adjustment) -> None:
    if adjustment.player.deleted_at:
        raise NotFound("That account has been deleted.")


def _apply(adjustment: Adjustment) -> None:
    notice = _move_item(adjustment, adjustment.item) if adjustment.item else _move_coins(adjustment)
    adjustment.status = Adjustment.Status.APPLIED
    inbox.notify([(adjustment.player_id, notice)])


def _move_item(adjustment: Adjustment, item: Item) -> inbox.BaseNotice:
    if is_given := adjustment.amount > 0:
        owning.give([(adjustment.player_id, item)], source=Ownership.Source.GRANT, cause=adjustment)
    else:
        owning.remove(owning.given_to(adjustment.player_id).filter(item=item))
    return ItemAdjusted(item.slug, item.name, is_given, adjustment.reason)


def _move_coins(adjustment: Adjustment) -> inbox.BaseNotice:
    if adjustment.reverses:
        if adjustment.reverses.kind == Kind.ITEM:
            owning.take_back(adjustment.reverses, [adjustment.player_id])
        if not ledger.post([ledger.reversal(adjustment.reverses, reason=adjustment.reason)]):
            raise _already_reversed()
    else:
        ends: list[ledger.Account] = [ledger.GRANTS, adjustment.player_id]
        source, target = ends if adjustment.amount > 0 else reversed(ends)
        ledger.transfer(
            source=source,
            target=target,
            amount=abs(adjustment.amount),
            kind=Kind.ADJUSTMENT,
            key=f"adjustment:{adjustment.id}",
            cause=adjustment,
            reason=adjustment.reason,
        )
    return CoinsAdjusted(adjustment.amount, adjustment.reason)


def _record(action: str, adjustment: Adjustment, staff: Player, reason: str) -> None:
    details = {"amount": adjustment.amount, "status": adjustment.status}
    if adjustment.item:
        details["item"] = adjustment.item.slug
    audit.record(action, adjustment.player, actor_id=staff.id, reason=reason, **details)


def _already_reversed() -> Conflict:
    return Conflict("already_reversed", "This entry has already been reversed.")
