"""Keeps the ledger true to what the stores say. A purchase is locked before its wallet."""

from operator import attrgetter
from uuid import UUID

from django.db import transaction

from accounts import inbox
from common import clock
from common.refusals import Conflict, Refusal
from common.scheduling.sweeps import hurry_on_commit
from common.wording import say
from economy import ledger
from economy.models import Kind
from economy.promotions.terms import Deal, terms_at
from economy.purchases.models import WHOLE, Pack, Purchase, Refund, Seller, Store
from economy.purchases.notices import PurchaseRefunded
from economy.purchases.receipts import Payment, Receipt, RefundNews
from economy.signals import purchase_settled


@transaction.atomic
def credit(seller: Seller, receipt: Receipt, player_id: UUID) -> Purchase:
    """The first time, makes the purchase this player's, with whatever was not refunded."""
    purchase = _locked(seller, receipt.payment)
    if purchase.player_id not in (None, player_id):
        raise for_another_account()
    if receipt.refund:
        _take(purchase, receipt.refund)
    if purchase.player_id is None:
        _claim(purchase, seller, receipt, player_id)
        _settle(purchase)
    return purchase


@transaction.atomic
def refund(seller: Seller, news: RefundNews) -> None:
    """Kept even for an unknown purchase, since a receipt saved earlier still verifies."""
    _take(_locked(seller, news.payment), news)


def for_another_account() -> Conflict:
    return Conflict("other_account", "This purchase was made for another account.")


def _locked(seller: Seller, payment: Payment) -> Purchase:
    purchase, _ = Purchase.objects.select_for_update(no_key=True).get_or_create(
        store=payment.store,
        reference=payment.reference,
        defaults={"app_id": seller.app_id, "order_id": payment.order_id, "due_at": None},
    )
    return purchase


def _claim(purchase: Purchase, seller: Seller, receipt: Receipt, player_id: UUID) -> None:
    # A code redeemed in the store names nobody, and goes to whoever first sends it unconsumed.
    if (receipt.buyer.lower() != str(player_id)) if receipt.buyer else receipt.is_consumed:
        raise for_another_account()
    if receipt.is_sandbox and not seller.sandbox_earns:
        raise Refusal("sandbox_purchase", "Test purchases earn no calicoins on this server.")
    pack = Pack.objects.filter(app=seller.app_id, product_id=receipt.product_id).first()
    if pack is None:
        raise Refusal(
            "no_such_pack",
            say("This app has no pack with the ID {product_id}.", product_id=receipt.product_id),
        )

    purchase.player_id, purchase.is_sandbox = player_id, receipt.is_sandbox
    purchase.product_id, purchase.quantity = receipt.product_id, receipt.quantity
    coins, perk = _best_deal(pack, receipt)
    purchase.coins = purchase.refunded = coins * receipt.quantity  # None is credited yet.
    if perk:
        purchase.promotion_id, purchase.bonus = perk.promotion_id, perk.coins * receipt.quantity
    purchase.at = clock.now()
    if purchase.store == Store.GOOGLE and not receipt.is_consumed:
        purchase.due_at = purchase.at
        hurry_on_commit("economy.purchases.tasks.consume_purchases")
    purchase.save()


def _best_deal(pack: Pack, receipt: Receipt) -> Deal:
    """A receipt that arrives after a promotion has ended still earns what the buyer was shown."""
    deals = (terms_at(moment).pack_coins(pack.coins) for moment in (receipt.paid_at, None))
    return max(deals, key=attrgetter("coins"))


def _take(purchase: Purchase, news: RefundNews) -> None:
    row = Refund(purchase=purchase, key=news.key, at=news.at, share=news.share, units=news.units)
    row.is_total = news.is_total
    Refund.objects.bulk_create([row], ignore_conflicts=True)
    if purchase.player and (change := _settle(purchase)) and not purchase.player.deleted_at:
        inbox.notify([(purchase.player.id, PurchaseRefunded(purchase.id, change))])


def _settle(purchase: Purchase) -> int:
    """Reverses an outdated credit whole, and credits any remainder. Returns the difference."""
    assert purchase.player_id is not None
    refunds = list(purchase.refunds.order_by("at", "pk"))
    refunded = _coins_refunded(purchase, refunds)
    if refunded == purchase.refunded:
        return 0
    movements, store = [], purchase.get_store_display()
    if purchase.credit:
        word = "Refund" if refunded > purchase.refunded else "Smaller refund"
        movements.append(ledger.reversal(purchase.credit, reason=f"{word} by {store}"))
        purchase.credit = None
    if refunded < purchase.coins:
        remainder = ledger.payment(
            source=ledger.SALES,
            target=purchase.player_id,
            amount=purchase.coins - refunded,
            kind=Kind.PURCHASE,
            key=f"purchase:{purchase.id}:{len(refunds)}",
            cause=purchase,
            reason=f"{store}: {purchase.product_id}",
            perk=_bonus_left(purchase, refunded),
        )
        movements.append(remainder)
        purchase.credit = remainder.transfer
    ledger.post(movements)

    change, purchase.refunded = purchase.refunded - refunded, refunded
    purchase.save(update_fields=["refunded", "credit"])
    purchase_settled.send(Purchase, purchase=purchase, change=change)
    return change


def _bonus_left(purchase: Purchase, refunded: int) -> ledger.Perk | None:
    if purchase.promotion is None:
        return None
    bonus = purchase.bonus * (purchase.coins - refunded) // purchase.coins
    return ledger.Perk(purchase.promotion.id, purchase.promotion.name, bonus)


def _coins_refunded(purchase: Purchase, refunds: list[Refund]) -> int:
    """By the store's order of events, whatever order they arrived in."""
    coins, at_least, each = 0, 0, purchase.coins // purchase.quantity
    for news in refunds:
        if not news.units:
            coins = (purchase.coins * news.share + WHOLE // 2) // WHOLE
        elif news.is_total:
            at_least = max(at_least, each * news.units)
        else:
            coins += each * news.units
    return min(max(coins, at_least), purchase.coins)
