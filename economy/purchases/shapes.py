from datetime import datetime
from typing import Literal, Self, cast
from uuid import UUID

import msgspec

from economy.promotions.terms import Terms
from economy.purchases.models import Pack, Purchase

StoreName = Literal["apple", "google"]


class PackOnSale(msgspec.Struct):
    """Ask the store for its price and title. Of its `coins`, `bonus` come from a promotion."""

    product_id: str
    coins: int
    bonus: int

    @classmethod
    def of(cls, pack: Pack, terms: Terms) -> Self:
        coins = terms.pack_coins(pack.coins).coins
        return cls(pack.product_id, coins, coins - pack.coins)


class PurchaseView(msgspec.Struct):
    """Of the `coins` bought, `bonus` came from a promotion and `refunded` have been taken back."""

    id: UUID
    store: StoreName
    order_id: str
    product_id: str
    quantity: int
    coins: int
    bonus: int
    refunded: int
    sandbox: bool
    at: datetime

    @classmethod
    def of(cls, purchase: Purchase) -> Self:
        return cls(
            id=purchase.id,
            store=cast(StoreName, purchase.store),
            order_id=purchase.order_id,
            product_id=purchase.product_id,
            quantity=purchase.quantity,
            coins=purchase.coins,
            bonus=purchase.bonus,
            refunded=purchase.refunded,
            sandbox=purchase.is_sandbox,
            at=purchase.at,
        )
