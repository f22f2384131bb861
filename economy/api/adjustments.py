from datetime import datetime
from typing import Literal, Self, cast
from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import staff_of
from accounts.selectors import player_or_404
from accounts.shapes import PlayerRef
from common.api import ApiView, Input, Page, PageQuery, Reason, operation, paginate, reply
from common.refusals import NotFound
from economy import adjustments
from economy.api.wallet import STAFF_ONLY
from economy.models import Adjustment, Transfer

AdjustmentStatus = Literal["applied", "pending", "rejected", "withdrawn"]


class AdjustmentRequest(Input, frozen=True):
    amount: int
    reason: Reason


class CoinDecision(Input, frozen=True):
    reason: Reason


class AdjustmentQuery(PageQuery, frozen=True):
    status: AdjustmentStatus | None = None


class AdjustmentMade(msgspec.Struct):
    """With an `item`, no coins move: `amount` is its worth, and is negative if it is taken back."""

    id: UUID
    player: PlayerRef
    amount: int
    item: str | None
    reason: str
    reverses: UUID | None
    status: AdjustmentStatus
    requested_by: PlayerRef
    reviewed_by: PlayerRef | None
    review_reason: str
    at: datetime

    @classmethod
    def of(cls, made: Adjustment) -> Self:
        return cls(
            id=made.id,
            player=PlayerRef.of(made.player),
            amount=made.amount,
            item=made.item.slug if made.item else None,
            reason=made.reason,
            reverses=made.reverses_id,
            status=cast(AdjustmentStatus, made.status),
            requested_by=PlayerRef.of(made.requested_by),
            reviewed_by=PlayerRef.of(made.reviewed_by) if made.reviewed_by else None,
            review_reason=made.review_reason,
            at=made.at,
        )


class AdjustView(ApiView):
    @operation(
        "adjust_coins",
        answers={201: AdjustmentMade, 202: AdjustmentMade},
        refusals={
            402: ["insufficient_funds"],
            403: ["staff_only", "not_for_oneself", "registration_required"],
        },
    )
    def post(self, request: Request, player_id: UUID, body: AdjustmentRequest) -> HttpResponse:
        """Staff grant or deduct coins. A large amount answers 202 and awaits a second person."""
        staff = staff_of(request, "economy.add_adjustment")
        made = adjustments.adjust(
            staff=staff, player=player_or_404(player_id), amount=body.amount, reason=body.reason
        )
        return applied_or_pending(made)


class ReverseEntryView(ApiView):
    @operation(
        "reverse_entry",
        answers={201: AdjustmentMade, 202: AdjustmentMade},
        refusals={
            403: ["staff_only", "not_for_oneself"],
            409: ["already_reversed", "not_reversible"],
        },
    )
    def post(self, request: Request, entry_id: UUID, body: CoinDecision) -> HttpResponse:
        """Staff undo a wallet's entry. Coins that were already spent leave a debt. An item that it
        bought is taken back, which makes this a refund at the price paid."""
        staff = staff_of(request, "economy.add_adjustment")
        if not (transfer := Transfer.objects.filter(pk=entry_id).first()):
            raise NotFound("There is no such entry.")
        made = adjustments.reverse(staff=staff, transfer=transfer, reason=body.reason)
        return applied_or_pending(made)


class AdjustmentsView(ApiView):
    @operation("list_adjustments", answers={200: Page[AdjustmentMade]}, refusals=STAFF_ONLY)
    def get(self, request: Request, query: AdjustmentQuery) -> HttpResponse:
        """For staff, newest first."""
        staff_of(request, "economy.view_adjustment")
        rows = Adjustment.objects.select_related("player", "item", "requested_by", "reviewed_by")
        if query.status:
            rows = rows.filter(status=query.status)
        return reply(paginate(request, query, rows, order=["-id"], show=AdjustmentMade.of))


class ApproveView(ApiView):
    @operation(
        "approve_adjustment",
        answers={200: AdjustmentMade},
        refusals={
            402: ["insufficient_funds"],
            403: ["staff_only", "not_for_oneself", "second_person_required"],
            409: ["already_reviewed", "already_reversed"],
        },
    )
    def post(self, request: Request, adjustment_id: UUID) -> HttpResponse:
        """A second member of staff applies a pending adjustment."""
        staff = staff_of(request, "economy.review_adjustment")
        made = adjustments.review(staff=staff, adjustment_id=adjustment_id, approve=True)
        return reply(AdjustmentMade.of(made))


class RejectView(ApiView):
    @operation(
        "reject_adjustment",
        answers={200: AdjustmentMade},
        refusals={403: ["staff_only", "not_for_oneself"], 409: ["already_reviewed"]},
    )
    def post(self, request: Request, adjustment_id: UUID, body: CoinDecision) -> HttpResponse:
        """Staff turn a pending adjustment down."""
        staff = staff_of(request, "economy.review_adjustment")
        made = adjustments.review(
            staff=staff, adjustment_id=adjustment_id, approve=False, reason=body.reason
        )
        return reply(AdjustmentMade.of(made))


class WithdrawView(ApiView):
    @operation(
        "withdraw_adjustment",
        answers={200: AdjustmentMade},
        refusals={403: ["staff_only", "not_requester"], 409: ["already_reviewed"]},
    )
    def post(self, request: Request, adjustment_id: UUID, body: CoinDecision) -> HttpResponse:
        """Whoever asked for a pending adjustment takes the request back."""
        staff = staff_of(request, "economy.add_adjustment")
        made = adjustments.withdraw(staff=staff, adjustment_id=adjustment_id, reason=body.reason)
        return reply(AdjustmentMade.of(made))


def applied_or_pending(made: Adjustment) -> HttpResponse:
    return reply(AdjustmentMade.of(made), 202 if made.status == Adjustment.Status.PENDING else 201)
