"""A tournament's coins. They sit in its own ledger account, which ends at zero."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db.models import Q, QuerySet, Sum

from accounts.models import Player
from common import audit
from common.db import lists
from common.refusals import Forbidden, InvalidRequest
from economy import ledger, safeguards
from economy.models import Kind, Transfer
from economy.policy import current_policy
from games.tournaments.models import Entry, HouseMoney, Tournament
from games.tournaments.notices import PrizeEvent
from games.tournaments.services import access
from games.tournaments.services.locking import Work

# Two accounts could otherwise fill one after another, and collect it every time.
NO_HOUSE_MONEY = "A sit-and-go that reopens carries no house money and no items."


def charge_fees(work: Work, entries: Iterable[Entry]) -> None:
    """Charges all of them, or refuses and charges none."""
    if not (owing := [entry for entry in entries if entry.fee]):
        return
    fees = [_payment(work, entry, Kind.ENTRY_FEE, entry.fee) for entry in owing]
    ledger.post(fees)
    for entry, fee in zip(owing, fees, strict=True):
        entry.fee_transfer = fee.transfer
        work.tournament.pool += entry.fee
    lists.upsert(owing, fields=["fee_transfer", "payments"])
    set_cut_aside(work.tournament)


def refund_fees(work: Work, entries: Iterable[Entry], reason: str) -> None:
    paid = [entry for entry in entries if entry.fee_transfer_id]
    if not paid:
        return
    fees = Transfer.objects.filter(pk__in=[pk for e in paid if (pk := e.fee_transfer_id)])
    ledger.post([ledger.reversal(fee, reason=reason) for fee in fees.prefetch_related("postings")])
    for entry in paid:
        entry.fee_transfer = None
        work.tournament.pool -= entry.fee
    Entry.objects.filter(pk__in=[entry.pk for entry in paid]).update(fee_transfer=None)
    set_cut_aside(work.tournament)


def set_cut_aside(tournament: Tournament) -> None:
    """Keeps the house's share of the fees, rounded down, out of the pool. No coins move yet."""
    if tournament.house_cut or tournament.cut:
        paid = tournament.entries.exclude(fee_transfer=None).aggregate(n=Sum("fee", default=0))
        cut = paid["n"] * tournament.house_cut // 100
        tournament.pool, tournament.cut = tournament.pool + tournament.cut - cut, cut


def take_cut(work: Work) -> None:
    """When the prizes are paid, and once, however often a correction pays them afresh."""
    tournament = work.tournament
    if tournament.cut:
        returned = _cuts(tournament).exclude(reversal=None).count()
        ledger.transfer(
            source=tournament.account,
            target=ledger.CUTS,
            amount=tournament.cut,
            kind=Kind.HOUSE_CUT,
            key=f"{tournament.account}:cut:{returned}",
            cause=tournament,
            reason=tournament.name,
        )


def return_cut(work: Work, why: str) -> None:
    for taken in _cuts(work.tournament).filter(reversal=None):
        ledger.reverse(taken, reason=f"{work.tournament}: {why}")


def _cuts(tournament: Tournament) -> QuerySet[Transfer]:
    return Transfer.objects.filter(cause_id=tournament.pk, kind=Kind.HOUSE_CUT)


def set_prizes(work: Work, prizes: Mapping[int, int], why: str = "the result changed") -> None:
    """Brings what has been paid to these sums, by entry. A prize that is right is left alone."""
    concerned = work.tournament.entries.filter(Q(prize__gt=0) | Q(pk__in=prizes))
    wrong = [entry for entry in concerned if entry.prize != prizes.get(entry.pk, 0)]
    ledger.lock_wallets(entry.player_id for entry in wrong)
    for entry in wrong:
        if entry.prize_transfer:
            ledger.reverse(entry.prize_transfer, reason=f"{work.tournament}: {why}")
            work.deliveries.append((entry.player_id, PrizeEvent(work.ref, -entry.prize)))
    for entry in wrong:
        entry.prize, entry.prize_transfer = prizes.get(entry.pk, 0), None
        if entry.prize:
            ledger.post([prize := _payment(work, entry, Kind.PRIZE, entry.prize)])
            entry.prize_transfer = prize.transfer
            work.deliveries.append((entry.player_id, PrizeEvent(work.ref, entry.prize)))
        entry.save(update_fields=["prize", "prize_transfer", "payments"])


def add_house_money(work: Work, staff: Player, amount: int, reason: str) -> None:
    tournament = work.tournament
    if amount < 1:
        raise InvalidRequest("Add at least one calicoin.", field="/amount")
    require_may_add(tournament, staff, amount)
    transfer = ledger.transfer(
        source=ledger.GRANTS,
        target=tournament.account,
        amount=amount,
        kind=Kind.PRIZE_FUND,
        key=f"{tournament.account}:house:{tournament.house_money.count()}",
        cause=tournament,
        reason=reason,
    )
    HouseMoney.objects.create(
        tournament=tournament, added_by=staff, amount=amount, transfer=transfer
    )
    tournament.pool += amount
    audit.record("add_house_money", tournament, actor_id=staff.id, reason=reason, amount=amount)


def require_may_add(tournament: Tournament, staff: Player, amount: int) -> None:
    if not staff.has_perm(access.MAY_GRANT_COINS):
        raise Forbidden("may_not_grant", "Only those who may grant coins may add house money.")
    access.require_uninvolved(staff, tournament)
    if tournament.reopens:
        raise InvalidRequest(NO_HOUSE_MONEY, field="/reopens")
    theirs = tournament.house_money.filter(added_by=staff).aggregate(n=Sum("amount", default=0))
    # Or a prize pool would be a way round the second person that a large grant needs.
    if theirs["n"] + amount > (most := current_policy().approval_threshold):
        detail = (
            f"One person may add {most:,} calicoins to a tournament. Someone else must add more."
        )
        raise Forbidden("second_person_required", detail)
    safeguards.require_room_to_grant(staff, amount)


def _house_money_since(staff: Player, since: datetime) -> int:
    """What a cancellation took back does not count."""
    transfers = Transfer.objects.filter(kind=Kind.PRIZE_FUND, at__gte=since, reversal=None)
    theirs = HouseMoney.objects.filter(added_by=staff, transfer__in=transfers)
    return int(theirs.aggregate(n=Sum("amount", default=0))["n"])


safeguards.OTHER_GRANTS.append(_house_money_since)


def unwind(work: Work) -> None:
    """Reverses the prizes and the cut, and then everything that had filled the pool."""
    tournament, reason = work.tournament, f"{work.tournament}: cancelled"
    concerned = tournament.entries.exclude(fee_transfer=None, prize_transfer=None)
    ledger.lock_wallets(concerned.values_list("player", flat=True))
    set_prizes(work, {}, "cancelled")
    return_cut(work, "cancelled")
    refund_fees(work, concerned, reason)
    for added in tournament.house_money.select_related("transfer"):
        if added.transfer:
            ledger.reverse(added.transfer, reason=reason)
            tournament.pool -= added.amount


def _payment(work: Work, entry: Entry, kind: Kind, amount: int) -> ledger.Movement:
    ends: list[ledger.Account] = [entry.player_id, work.tournament.account]
    source, target = ends if kind == Kind.ENTRY_FEE else reversed(ends)
    entry.payments += 1
    return ledger.payment(
        source=source,
        target=target,
        amount=amount,
        kind=kind,
        key=f"{work.tournament.account}:entry:{entry.pk}:{entry.payments}",
        cause=work.tournament,
        reason=work.tournament.name,
    )
