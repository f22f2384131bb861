"""What a store has vouched for, in the same terms for both."""

from dataclasses import dataclass
from datetime import UTC, datetime

from common.refusals import Refusal, Unavailable
from common.wording import say
from economy.purchases.models import WHOLE, Store


@dataclass(frozen=True, kw_only=True)
class Payment:
    store: Store
    reference: str
    order_id: str


@dataclass(frozen=True, kw_only=True)
class RefundNews:
    """See `models.Refund`. `key` is the same however often the store repeats itself."""

    payment: Payment
    key: str
    at: datetime
    share: int = WHOLE
    units: int | None = None
    is_total: bool = False


@dataclass(frozen=True, kw_only=True)
class Receipt:
    payment: Payment
    product_id: str
    quantity: int
    buyer: str | None  # The player's id, as the app gave it to the store.
    is_sandbox: bool
    paid_at: datetime | None = None
    is_consumed: bool = False
    refund: RefundNews | None = None


class NotInThisApp(Exception):
    """The store does not know a purchase in this app. The app's credentials may name another."""


def from_milliseconds(milliseconds: int | str) -> datetime:
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC)


def invalid_receipt(why: str) -> Refusal:
    return Refusal("invalid_receipt", say("The receipt was refused: {why_key}.", why_key=why))


def store_unavailable(store: Store) -> Unavailable:
    detail = say(
        "{store} cannot confirm this just now. Nothing is lost: send the receipt again.",
        store=store.label,
    )
    return Unavailable("store_unavailable", detail, retry_after=10)
