from datetime import datetime
from typing import Annotated
from uuid import UUID

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import staff_of
from common import clock
from common.api import ApiView, Input, Page, PageQuery, Reason, operation, paginate, reply
from economy.api.policy import RewardsAndPrices
from economy.api.wallet import STAFF_ONLY
from economy.promotions import models, services
from economy.promotions.models import Promotion
from economy.promotions.shapes import PromotionView


class NewPromotion(Input, frozen=True):
    """A time with no offset is read on the clocks of `time_zone`, an IANA name.

    `item_discount` is a percentage off the `items`, given by slug, or off all if none is named.
    `pack_bonus` is a percentage added to the coins of every pack.
    """

    name: Annotated[str, Meta(max_length=models.LONGEST_NAME, pattern=r"\S")]
    starts_at: datetime
    ends_at: datetime
    time_zone: Annotated[str, Meta(max_length=64)] = "UTC"
    description: Annotated[str, Meta(max_length=models.LONGEST_DESCRIPTION)] = ""
    policy: RewardsAndPrices = RewardsAndPrices()
    item_discount: Annotated[int, Meta(ge=0, le=models.LARGEST_DISCOUNT)] = 0
    items: Annotated[list[str], Meta(max_length=100)] = []
    pack_bonus: Annotated[int, Meta(ge=0, le=models.LARGEST_BONUS)] = 0
    reason: Annotated[str, Meta(max_length=1000, description="For the audit log.")] = ""


class PromotionStop(Input, frozen=True):
    reason: Reason


class PromotionsView(ApiView):
    @operation("list_promotions", answers={200: Page[PromotionView]}, refusals=STAFF_ONLY)
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """For staff: all of them, the latest made first. Apps find theirs in `/config`."""
        staff_of(request, "promotions.view_promotion")
        return reply(paginate(request, query, Promotion.objects.all(), order=["-id"], show=_shown))

    @operation(
        "schedule_promotion",
        answers={201: PromotionView},
        refusals={403: ["staff_only", "administrator_only"], 409: ["too_many_promotions"]},
    )
    def post(self, request: Request, body: NewPromotion) -> HttpResponse:
        """For economists. It starts and ends by itself. Where two overlap, the better applies."""
        staff = staff_of(request, "promotions.add_promotion")
        fields = msgspec.structs.asdict(body) | {"policy": msgspec.to_builtins(body.policy)}
        return reply(_shown(services.schedule(staff, **fields)), 201)


class StopPromotionView(ApiView):
    @operation(
        "stop_promotion",
        answers={200: PromotionView},
        refusals={**STAFF_ONLY, 409: ["promotion_over"]},
    )
    def post(self, request: Request, promotion_id: UUID, body: PromotionStop) -> HttpResponse:
        """For economists. Ends one that is running, and cancels one that is coming."""
        staff = staff_of(request, "promotions.add_promotion")
        return reply(_shown(services.stop(staff, promotion_id, reason=body.reason)))


def _shown(promotion: Promotion) -> PromotionView:
    return PromotionView.of(promotion, clock.now())
