from datetime import datetime
from typing import Self
from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of, player_of, staff_of
from accounts.selectors import player_or_404
from common.api import ApiView, Page, PageQuery, operation, paginate, reply
from economy import ledger, rewards
from economy.models import Kind, Posting, Transfer

STAFF_ONLY = {403: ["staff_only"]}


class Balance(msgspec.Struct):
    balance: int


class Cause(msgspec.Struct):
    type: str
    id: UUID

    @classmethod
    def of(cls, transfer: Transfer) -> Self | None:
        kind = transfer.cause_type.partition(".")[2]
        return cls(kind, transfer.cause_id) if transfer.cause_id else None


class Promoted(msgspec.Struct):
    """The promotion added `coins` to a reward or a pack, or took them off a price."""

    id: UUID
    coins: int


class WalletEntry(msgspec.Struct):
    id: UUID
    amount: int
    balance: int
    kind: Kind
    reason: str
    cause: Cause | None
    reverses: UUID | None
    promotion: Promoted | None
    at: datetime

    @classmethod
    def of(cls, posting: Posting) -> Self:
        transfer = posting.transfer
        gain = transfer.promotion_coins or 0
        return cls(
            id=transfer.id,
            amount=posting.amount,
            balance=posting.balance or 0,
            kind=Kind(transfer.kind),
            reason=transfer.reason,
            cause=Cause.of(transfer),
            reverses=transfer.reverses_id,
            promotion=Promoted(transfer.promotion, gain) if transfer.promotion else None,
            at=transfer.at,
        )


class DailyReward(msgspec.Struct):
    """`streak` counts the days in a row that were claimed. Days begin at midnight UTC."""

    streak: int
    claimed_today: bool
    next_amount: int
    next_at: datetime


class DailyRewardClaimed(DailyReward):
    amount: int
    balance: int


class WalletView(ApiView):
    @operation("get_wallet", answers={200: Balance})
    def get(self, request: Request) -> HttpResponse:
        """A balance below zero is a debt, which blocks spending until it is made good."""
        return reply(Balance(ledger.balance_of(caller_of(request).pk)))


class WalletEntriesView(ApiView):
    @operation("list_wallet_entries", answers={200: Page[WalletEntry]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """Newest first."""
        return _entries(request, query, caller_of(request).pk)


class PlayerEntriesView(ApiView):
    @operation("list_player_entries", answers={200: Page[WalletEntry]}, refusals=STAFF_ONLY)
    def get(self, request: Request, player_id: UUID, query: PageQuery) -> HttpResponse:
        """Staff read the very history that the player does."""
        staff_of(request, "economy.view_posting")
        return _entries(request, query, player_or_404(player_id).id)


class DailyRewardView(ApiView):
    @operation("get_daily_reward", answers={200: DailyReward})
    def get(self, request: Request) -> HttpResponse:
        """`next_amount` is 0 while the house pays no daily reward."""
        return reply(DailyReward(*rewards.daily_standing(caller_of(request).pk)))

    @operation(
        "claim_daily_reward",
        answers={201: DailyRewardClaimed},
        refusals={
            403: ["registration_required", "sanctioned"],
            409: ["already_claimed", "no_daily_reward"],
        },
    )
    def post(self, request: Request) -> HttpResponse:
        """Once a day. The amount grows with each day in a row."""
        player = player_of(request)
        amount = rewards.claim_daily(player)
        standing = rewards.daily_standing(player.id)
        return reply(DailyRewardClaimed(*standing, amount, ledger.balance_of(player.id)), 201)


def _entries(request: Request, query: PageQuery, player_id: UUID) -> HttpResponse:
    entries = Posting.objects.filter(wallet=player_id).select_related("transfer")
    return reply(paginate(request, query, entries, order=["-id"], show=WalletEntry.of))
