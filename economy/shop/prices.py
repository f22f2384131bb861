"""What items cost at this moment. The shop's list and a purchase both ask here."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from economy.shop.models import Item


class Price(NamedTuple):
    coins: int


def present_prices(items: Iterable[Item]) -> dict[UUID, Price]:
    """By item id, in a fixed number of queries."""
    return {item.id: Price(item.price) for item in items}
