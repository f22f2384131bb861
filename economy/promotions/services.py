from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import Player
from common import audit, clock
from common.refusals import Conflict, InvalidRequest, NotFound
from common.zones import moment_in
from economy import policy
from economy.promotions import selectors
from economy.promotions.models import Promotion
from economy.promotions.shapes import PromotionView
from economy.shop.models import Item

# Every app is sent them all at launch.
MOST_UNENDED = 100


def draft(
    staff: Player, *, name: str, starts_at: datetime, ends_at: datetime, **terms: Any
) -> Promotion:
    """Checks a promotion, and does not save it. `terms` are its other fields."""
    promotion = Promotion(name=name.strip(), created_by=staff, **terms)
    promotion.starts_at = moment_in(promotion.time_zone, starts_at, field="/starts_at")
    promotion.ends_at = moment_in(promotion.time_zone, ends_at, field="/ends_at")
    if promotion.ends_at <= promotion.starts_at:
        raise InvalidRequest("It must end after it starts.", field="/ends_at")
    if promotion.ends_at <= promotion.created_at:
        raise InvalidRequest("This time has passed.", field="/ends_at")
    _check_items(promotion)
    if len(selectors.unended(promotion.created_at)) >= MOST_UNENDED:
        detail = f"{MOST_UNENDED} promotions are running or coming. End one first."
        raise Conflict("too_many_promotions", detail)
    policy.require_may_promote(staff, promotion.policy, overlapping(promotion))
    return promotion


def overlapping(promotion: Promotion) -> list[Promotion]:
    """The others that are yet to run beside it."""
    others = selectors.unended(max(promotion.starts_at, clock.now()))
    return [each for each in others if each != promotion and each.starts_at < promotion.ends_at]


@transaction.atomic
def schedule(staff: Player, *, reason: str = "", **fields: Any) -> Promotion:
    policy.lock_policy()
    promotion = draft(staff, **fields)
    promotion.save(force_insert=True)
    shown = PromotionView.of(promotion, promotion.created_at)
    audit.record("schedule_promotion", promotion, actor_id=staff.id, reason=reason, terms=shown)
    return promotion


@transaction.atomic
def stop(staff: Player, promotion_id: UUID, *, reason: str) -> Promotion:
    """Ends one that is running, and cancels one that is coming."""
    promotion = Promotion.objects.select_for_update(no_key=True).filter(pk=promotion_id).first()
    if promotion is None:
        raise NotFound("There is no such promotion.")
    now = clock.now()
    match promotion.status_at(now):
        case "coming":
            promotion.is_cancelled = True
        case "running":
            promotion.ends_at = now
        case _:
            raise Conflict("promotion_over", "This promotion is already over.")
    promotion.save()
    audit.record("stop_promotion", promotion, actor_id=staff.id, reason=reason)
    return promotion


def _check_items(promotion: Promotion) -> None:
    if promotion.items and not promotion.item_discount:
        raise InvalidRequest("Give the discount on these items.", field="/item_discount")
    known = set(Item.objects.filter(slug__in=promotion.items).values_list("slug", flat=True))
    for index, slug in enumerate(promotion.items):
        if slug not in known:
            raise InvalidRequest("There is no such item.", field=f"/items/{index}")
