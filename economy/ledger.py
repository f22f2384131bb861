"""The only code that moves coins. Nothing is updated or deleted; a mistake is reversed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, ParamSpec
from uuid import UUID

from django.db import transaction
from django.db.models import Model, QuerySet, Sum

from accounts.sanctions.models import Scope
from accounts.sanctions.services import sanctioned_among
from common.db import lists
from common.db.reads import Read
from common.refusals import PaymentRequired, Refusal
from common.wording import say
from economy.models import Kind, Posting, Transfer, Wallet
from economy.signals import transfers_posted

# A player's wallet, by their id, or a house account, by its name.
Account = UUID | str
Terms = ParamSpec("Terms")

CUTS = "cuts"
GRANTS = "grants"
SALES = "sales"
SHOP = "shop"
SUMMONS = "summons"

SPENT_BY_CHOICE = (Kind.SUMMON, Kind.ITEM, Kind.ENTRY_FEE)


class Movement(NamedTuple):
    """A transfer that is yet to be posted, and its effect on each account."""

    transfer: Transfer
    amounts: Mapping[Account, int]


class Perk(NamedTuple):
    """What a player gains in one payment by a promotion."""

    promotion_id: UUID
    name: str
    coins: int


def payment(
    *,
    source: Account,
    target: Account,
    amount: int,
    kind: Kind,
    key: str,
    cause: Model | None = None,
    reason: str = "",
    perk: Perk | None = None,
) -> Movement:
    if amount <= 0 or source == target:
        raise ValueError("A transfer moves a positive amount between two accounts.")
    draft = Transfer(key=key, kind=kind, reason=reason)
    if cause:
        draft.cause_type, draft.cause_id = cause._meta.label_lower, cause.pk
    if perk:
        draft.promotion, draft.promotion_coins = perk.promotion_id, perk.coins
        draft.reason = f"{reason} ({perk.name})" if reason else perk.name
    return Movement(draft, {source: -amount, target: amount})


def reversal(original: Transfer, *, reason: str) -> Movement:
    draft = Transfer(
        key=f"reversal:{original.id}",
        kind=Kind.REVERSAL,
        cause_type=original.cause_type,
        cause_id=original.cause_id,
        reason=reason,
        reverses=original,
        promotion=original.promotion,
        promotion_coins=original.promotion_coins and -original.promotion_coins,
    )
    return Movement(draft, {p.wallet_id or p.house: -p.amount for p in original.postings.all()})


def _posted_at_once(draft: Callable[Terms, Movement]) -> Callable[Terms, Transfer]:
    def post_one(*args: Terms.args, **kwargs: Terms.kwargs) -> Transfer:
        movement = draft(*args, **kwargs)
        key = movement.transfer.key
        return movement.transfer if post([movement]) else Transfer.objects.get(key=key)

    return post_one


# Moves coins, once for each `key`. Refuses to take a wallet below zero.
transfer = _posted_at_once(payment)
# Undoes a transfer, once. Coins that were already spent leave a debt.
reverse = _posted_at_once(reversal)


def post(movements: Sequence[Movement]) -> list[Movement]:
    """Posts those whose keys are new, all or none, in a fixed number of queries. Returns them."""
    # A caller may carry on after a refusal, and only a wallet that pays can be refused.
    pays = any(isinstance(a, UUID) and n < 0 for m in movements for a, n in m.amounts.items())
    with transaction.atomic(savepoint=pays):
        return _post(movements)


def _post(movements: Sequence[Movement]) -> list[Movement]:
    wallets = lock_wallets(a for m in movements for a in m.amounts if isinstance(a, UUID))
    # A concurrent copy waits here, on the unique key, and is then left out.
    inserted = lists.insert_new([movement.transfer for movement in movements])
    new = [movement for movement in movements if movement.transfer.pk in inserted]
    _require_unsanctioned(new)

    postings = []
    for posted, amounts in new:
        for account, amount in amounts.items():
            if isinstance(account, str):
                postings.append(Posting(transfer=posted, house=account, amount=amount))
                continue
            wallet = wallets[account]
            if amount < 0 and posted.kind != Kind.REVERSAL:
                _require_funds(wallet, -amount)
            wallet.balance += amount
            postings.append(
                Posting(transfer=posted, wallet=wallet, amount=amount, balance=wallet.balance)
            )
    if new:
        lists.insert(postings)
        lists.upsert(list(wallets.values()), fields=["balance"])
        transfers_posted.send(Transfer, postings=postings)
    return new


def balance_of(account: Account) -> int:
    if isinstance(account, UUID):
        return balances_of([account])[account]
    total: int = Posting.objects.filter(house=account).aggregate(n=Sum("amount", default=0))["n"]
    return total


def balances_of(player_ids: Collection[UUID]) -> dict[UUID, int]:
    return dict.fromkeys(player_ids, 0) | dict(_balances(player_ids))


@Read
def _balances(player_ids: Collection[UUID]) -> QuerySet[Wallet, tuple[UUID, int]]:
    return Wallet.objects.filter(pk__in=player_ids).values_list("pk", "balance")


def lock_wallets(player_ids: Iterable[UUID]) -> dict[UUID, Wallet]:
    """A transaction that pays several players calls this first, so as to lock them in order."""
    wallets = lists.add((Wallet(player_id=pk, balance=0) for pk in set(player_ids)), "balance")
    return {wallet.pk: wallet for wallet in wallets}


def unable_to_spend(player_ids: Collection[UUID], price: int) -> dict[UUID, Refusal]:
    """Those whom `post` would refuse, each with why. The wallets stay locked, so it holds."""
    refusals: dict[UUID, Refusal] = {}
    for wallet in lock_wallets(player_ids).values():
        try:
            _require_funds(wallet, price)
        except PaymentRequired as refusal:
            refusals[wallet.pk] = refusal
    return refusals | sanctioned_among(player_ids, Scope.WALLET)


def _require_unsanctioned(movements: Sequence[Movement]) -> None:
    spent = [m.amounts for m in movements if m.transfer.kind in SPENT_BY_CHOICE]
    if spenders := [a for each in spent for a, n in each.items() if isinstance(a, UUID) and n < 0]:
        for refusal in sanctioned_among(spenders, Scope.WALLET).values():
            raise refusal


def _require_funds(wallet: Wallet, price: int) -> None:
    if wallet.balance < price:
        short = {
            (False, False): "This needs {price} calicoins, and the wallet holds {coins}.",
            (False, True): "This needs {price} calicoins, and the wallet owes {coins}.",
            (True, False): "This needs 1 calicoin, and the wallet holds {coins}.",
            (True, True): "This needs 1 calicoin, and the wallet owes {coins}.",
        }[price == 1, wallet.balance < 0]
        detail = say(short, price=price, coins=abs(wallet.balance))
        raise PaymentRequired("insufficient_funds", detail, price=price, balance=wallet.balance)
