"""Asks the Google Play Developer API. None of this may run inside a transaction."""

from collections.abc import Iterator
from typing import Any

from accounts.clients import google, outside
from accounts.clients.outside import Misconfigured, ServiceFault, Unreachable
from common import clock
from common.refusals import Conflict
from economy.purchases.models import GooglePlaySeller, Store
from economy.purchases.receipts import (
    NotInThisApp,
    Payment,
    Receipt,
    RefundNews,
    from_milliseconds,
    invalid_receipt,
)

SCOPE = "https://www.googleapis.com/auth/androidpublisher"
PURCHASED, PENDING = 0, 2  # Of purchaseState.
CONSUMED = 1  # Of consumptionState.
TEST = 0  # Of purchaseType, which a real purchase lacks.
NO_SUCH_PURCHASE = (400, 404, 410)
NO_SUCH_APP = "applicationNotFound"


def read_receipt(seller: GooglePlaySeller, product_id: str, token: str) -> Receipt:
    found = _find(seller, product_id, token)
    if found.get("productId", product_id) != product_id:
        raise invalid_receipt("it is for another product")
    if found.get("purchaseState") == PENDING:
        raise Conflict("purchase_pending", "It is not paid for yet. Send it again when it is.")
    if found.get("purchaseState") != PURCHASED:
        raise Conflict("purchase_refunded", "This purchase was cancelled or refunded.")
    payment = Payment(store=Store.GOOGLE, reference=token, order_id=found.get("orderId", ""))
    quantity, refund = found.get("quantity", 1), None
    if units := quantity - found.get("refundableQuantity", quantity):
        refund = RefundNews(
            payment=payment, key=f"receipt:{units}", at=clock.now(), units=units, is_total=True
        )
    return Receipt(
        payment=payment,
        product_id=product_id,
        quantity=quantity,
        buyer=found.get("obfuscatedExternalAccountId"),
        is_sandbox=found.get("purchaseType") == TEST,
        paid_at=from_milliseconds(paid) if (paid := found.get("purchaseTimeMillis")) else None,
        is_consumed=found.get("consumptionState") == CONSUMED,
        refund=refund,
    )


def consume(seller: GooglePlaySeller, product_id: str, token: str) -> None:
    """Returns once there is nothing left to consume, whoever saw to that."""
    try:
        _execute(seller, _about_product(seller, "consume", product_id, token))
    except (NotInThisApp, ServiceFault):
        found = _find(seller, product_id, token)
        if found["purchaseState"] == PURCHASED and found.get("consumptionState") != CONSUMED:
            raise


def probe(seller: GooglePlaySeller) -> None:
    next(voided_purchases(seller))


def voided_purchases(seller: GooglePlaySeller) -> Iterator[list[RefundNews]]:
    """All that Google keeps, which is thirty days' worth, a page at a time."""
    voided = google.resource("androidpublisher", "v3", "purchases", "voidedpurchases")
    token = None
    while True:
        request = voided.list(
            packageName=seller.package_name, includeQuantityBasedPartialRefund=True, token=token
        )
        try:
            page = _execute(seller, request)
        except NotInThisApp:
            raise Misconfigured(f"Google Play does not know {seller.package_name}.") from None
        yield [_refund(entry) for entry in page.get("voidedPurchases", [])]
        if not (token := page.get("tokenPagination", {}).get("nextPageToken")):
            return


def _refund(entry: dict[str, Any]) -> RefundNews:
    token, units = entry["purchaseToken"], entry.get("voidedQuantity")
    return RefundNews(
        payment=Payment(store=Store.GOOGLE, reference=token, order_id=entry.get("orderId", "")),
        key=f"{entry['voidedTimeMillis']}:{units or 'all'}",
        at=from_milliseconds(entry["voidedTimeMillis"]),
        units=units,
    )


def _find(seller: GooglePlaySeller, product_id: str, token: str) -> Any:
    found = _execute(seller, _about_product(seller, "get", product_id, token))
    if "purchaseState" not in found:
        raise Unreachable("Google's answer is not a purchase.")
    return found


def _about_product(seller: GooglePlaySeller, method: str, product_id: str, token: str) -> Any:
    products = google.resource("androidpublisher", "v3", "purchases", "products")
    return getattr(products, method)(
        packageName=seller.package_name, productId=product_id, token=token
    )


def _execute(seller: GooglePlaySeller, request: Any) -> Any:
    try:
        return outside.call(
            "Google Play", lambda: google.execute(request, seller.service_account, SCOPE)
        )
    except google.GoogleError as error:
        if error.status in NO_SUCH_PURCHASE and NO_SUCH_APP not in error.reasons:
            raise NotInThisApp("Google Play has no such purchase in this app") from None
        raise error.fault from None
