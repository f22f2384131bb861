"""What items cost at this moment. The shop's list and a purchase both ask here."""

from collections.abc import Iterable
from uuid import UUID

from economy.promotions.terms import Deal, terms_at
from economy.shop.models import Item


def present_prices(items: Iterable[Item]) -> dict[UUID, Deal]:
    """By item id, in a fixed number of queries."""
    terms = terms_at()
    return {item.id: terms.item_price(item.slug, item.price) for item in items}
