from datetime import datetime
from typing import Self
from uuid import UUID

import msgspec

from economy.promotions.models import Promotion, Status


class PromotionView(msgspec.Struct):
    """`policy` has the rewards and prices that it replaces.

    `item_discount` is a percentage off the `items`, or off all items if none is named.
    `pack_bonus` is a percentage added to the coins of every pack.
    """

    id: UUID
    name: str
    description: str
    status: Status
    starts_at: datetime
    ends_at: datetime
    time_zone: str
    policy: dict[str, int]
    item_discount: int
    items: list[str]
    pack_bonus: int

    @classmethod
    def of(cls, promotion: Promotion, now: datetime) -> Self:
        stored = (name for name in cls.__struct_fields__ if name != "status")
        fields = {name: getattr(promotion, name) for name in stored}
        return cls(**fields, status=promotion.status_at(now))
