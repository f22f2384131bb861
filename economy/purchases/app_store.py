"""Reads what the App Store signs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from accounts.clients.outside import Misconfigured
from economy.purchases.app_store_signatures import SANDBOX, verified
from economy.purchases.models import WHOLE, AppStoreSeller, Store
from economy.purchases.receipts import (
    NotInThisApp,
    Payment,
    Receipt,
    RefundNews,
    from_milliseconds,
    invalid_receipt,
)

if TYPE_CHECKING:
    from appstoreserverlibrary.models.JWSTransactionDecodedPayload import (
        JWSTransactionDecodedPayload as Transaction,
    )
    from appstoreserverlibrary.models.ResponseBodyV2DecodedPayload import (
        ResponseBodyV2DecodedPayload as Notification,
    )

# Reversals come first, so that a refund which no longer stands moves no coin when both are read.
REFUND_KINDS = ("REFUND_REVERSED", "REFUND")
CHARGE = "ONE_TIME_CHARGE"


def read_receipt(seller: AppStoreSeller, signed: str) -> Receipt:
    """May call Apple, so never inside a transaction."""
    transaction = _read_transaction(seller, signed, online=True)
    if transaction.rawType != "Consumable":
        raise invalid_receipt("it is not for a consumable product")
    return _receipt(transaction)


def read_charge(seller: AppStoreSeller, signed: str) -> Receipt | None:
    """Of a notification from Apple's history. None unless a consumable was bought."""
    _, transaction = _read_about(seller, signed, [CHARGE], online=False)
    return _receipt(transaction) if transaction else None


def _receipt(transaction: "Transaction") -> Receipt:
    refund = None
    if transaction.revocationDate:
        refund = RefundNews(
            payment=_payment(transaction),
            key=f"receipt:{transaction.signedDate}",
            at=from_milliseconds(transaction.signedDate or transaction.revocationDate),
            share=_refunded_share(transaction),
        )
    return Receipt(
        payment=_payment(transaction),
        product_id=transaction.productId or "",
        quantity=transaction.quantity or 1,
        buyer=transaction.appAccountToken,
        is_sandbox=transaction.rawEnvironment == SANDBOX,
        paid_at=from_milliseconds(paid) if (paid := transaction.purchaseDate) else None,
        refund=refund,
    )


def read_notification(seller: AppStoreSeller, signed: str, *, online: bool) -> RefundNews | None:
    """None for a sound notification that is not about the refund of a consumable."""
    notification, transaction = _read_about(seller, signed, REFUND_KINDS, online=online)
    if transaction is None:
        return None
    return RefundNews(
        payment=_payment(transaction),
        key=str(notification.notificationUUID),
        at=from_milliseconds(notification.signedDate or 0),
        share=_refunded_share(transaction) if notification.rawNotificationType == "REFUND" else 0,
    )


def _read_about(
    seller: AppStoreSeller, signed: str, kinds: Sequence[str], *, online: bool
) -> tuple["Notification", "Transaction | None"]:
    """A notification, with its transaction if it is of these kinds and about a consumable."""
    from appstoreserverlibrary.signed_data_verifier import SignedDataVerifier

    decode = SignedDataVerifier.verify_and_decode_notification
    try:
        notification = verified(seller, signed, decode, online=online)
    except NotInThisApp:
        check_apple_id(seller, signed)
        raise
    kind, data = notification.rawNotificationType, notification.data
    if kind not in kinds or not (data and data.signedTransactionInfo):
        return notification, None
    # Verifying a notification does not verify the transaction inside it.
    transaction = _read_transaction(seller, data.signedTransactionInfo, online=online)
    return notification, transaction if transaction.rawType == "Consumable" else None


def check_apple_id(seller: AppStoreSeller, notification: str) -> None:
    """For a notification whose signature is known to be Apple's."""
    import jwt

    data = jwt.decode(notification, options={"verify_signature": False}).get("data", {})
    apple_id = data.get("appAppleId", seller.apple_id)
    if data.get("bundleId") == seller.bundle_id and apple_id != seller.apple_id:
        raise Misconfigured(f"Apple says that the Apple ID is {apple_id}, not {seller.apple_id}.")


def _read_transaction(seller: AppStoreSeller, signed: str, *, online: bool) -> "Transaction":
    from appstoreserverlibrary.signed_data_verifier import SignedDataVerifier

    decode = SignedDataVerifier.verify_and_decode_signed_transaction
    return verified(seller, signed, decode, online=online)


def _payment(transaction: "Transaction") -> Payment:
    if not (number := transaction.transactionId):
        raise invalid_receipt("it is not a transaction")
    # Nothing promises that the sandbox's numbers differ from real ones.
    reference = f"sandbox:{number}" if transaction.rawEnvironment == SANDBOX else number
    return Payment(store=Store.APPLE, reference=reference, order_id=number)


def _refunded_share(transaction: "Transaction") -> int:
    share = transaction.revocationPercentage
    return WHOLE if share is None else share
