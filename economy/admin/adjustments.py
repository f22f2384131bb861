from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from accounts.models import Player
from accounts.staff.finding import SearchedByPlayer, by_player
from common.admin import (
    AdminPage,
    AsOfNow,
    Banner,
    Facts,
    Grid,
    Menu,
    ReadOnlyAdmin,
    ReasonForm,
    StaffAction,
    link_to,
    page,
    signed,
)
from common.refusals import InvalidRequest
from economy import adjustments, ledger, selectors
from economy.admin.cells import status_of
from economy.models import Adjustment, Kind, Transfer

APPROVALS_SHOWN = 100
NO_REFUND = "no"


@admin.register(Adjustment)
class AdjustmentAdmin(SearchedByPlayer, ReadOnlyAdmin):
    menu = Menu("Economy", "exposure", order=40)
    list_display = ["when", "player", "change", "state", "requested_by", "reason"]
    fields = [*list_display, "decided_by", "why", "ledger_entry"]
    list_select_related = ["player", "item", "requested_by"]
    list_filter = ["status"]
    search_fields = ["pk"]
    search_help_text = "The player, or who asked"

    def search(self, term: str) -> Q:
        return by_player(term, "player", "requested_by") | super().search(term)

    @admin.display(description="amount")
    def change(self, adjustment: Adjustment) -> str:
        return adjustment.change if adjustment.item else signed(adjustment.amount)

    @admin.display(description="status")
    def state(self, adjustment: Adjustment) -> str:
        return status_of(adjustment)

    def decided_by(self, adjustment: Adjustment) -> Player | None:
        return adjustment.reviewed_by

    @admin.display(description="their reason")
    def why(self, adjustment: Adjustment) -> str:
        return adjustment.review_reason

    def ledger_entry(self, adjustment: Adjustment) -> Transfer | None:
        return (
            adjustment.reverses
            or Transfer.objects.filter(cause_id=adjustment.id, reverses=None).first()
        )


class PublicReasonForm(ReasonForm):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["reason"].help_text = "Shown to the player, and kept in the audit log."
        self.fields["reason"] = self.fields.pop("reason")  # Last.


class AdjustmentForm(PublicReasonForm):
    amount = forms.IntegerField(help_text="Calicoins to grant, or with a minus sign, to deduct.")
    refund_of = forms.ChoiceField(
        label="Does this return a summon?",
        required=False,
        help_text="Unless you choose “No”, voiding the summon's game will not refund it again.",
    )


def outcome_of(made: Adjustment) -> str:
    if made.status == Adjustment.Status.PENDING:
        return f"{made} is waiting for a second person to approve it."
    if made.item:
        return f"{made} is applied."
    return f"{made} is applied. Their balance is {ledger.balance_of(made.player_id):,}."


@page
class AdjustCoins(StaffAction):
    name = "adjust_coins"
    title = "Adjust coins"
    permission = "economy.add_adjustment"
    model = Player
    form_class = AdjustmentForm

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Player) -> bool:
        return subject.is_active and not subject.is_guest and subject != request.user

    def blocks(self) -> Iterator[object]:
        balance = ledger.balance_of(self.subject.id)
        yield AsOfNow(Facts({"Player": self.subject, "Balance": balance}))

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        form: Any = super().get_form(**kwargs)
        self.summons = {str(e.transfer_id): e for e in selectors.standing_summons(self.subject.id)}
        charges = [
            (pk, f"Yes: {-entry.amount:,} paid at {entry.transfer.at:%Y-%m-%d %H:%M:%S} UTC")
            for pk, entry in self.summons.items()
        ]
        form.fields["refund_of"].choices = [("", "—"), (NO_REFUND, "No"), *charges]
        if not charges:
            form.fields["refund_of"].widget = forms.HiddenInput()
        return form  # type: ignore[no-any-return]

    def perform(self, data: dict[str, Any]) -> str:
        amount, reason = data["amount"], data["reason"]
        if entry := self.summons.get(data["refund_of"]):
            if amount != -entry.amount:
                raise InvalidRequest(f"That summon cost {-entry.amount:,}.", field="/amount")
            made = adjustments.reverse(staff=self.staff, transfer=entry.transfer, reason=reason)
            return outcome_of(made)
        prices = [-entry.amount for entry in self.summons.values()]
        if not data["refund_of"] and amount in {*prices, *accumulate(prices)}:
            detail = "They lately paid just this for summons. Choose one to return, or “No”."
            raise InvalidRequest(detail, field="/refund_of")
        made = adjustments.adjust(
            staff=self.staff,
            player=self.subject,
            amount=amount,
            reason=reason,
            may_be_refund=data["refund_of"] != NO_REFUND,
        )
        return outcome_of(made)


@page
class ReverseEntry(StaffAction):
    name = "reverse_entry"
    title = "Reverse"
    permission = "economy.add_adjustment"
    model = Transfer
    form_class = PublicReasonForm
    tone = "danger"
    explanation = "The entry stays in the ledger, and a new one undoes it."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Transfer) -> bool:
        return subject.kind in adjustments.REVERSIBLE_KINDS and not hasattr(subject, "reversal")

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        return _effect_of(adjustments.draft_reversal(self.staff, self.subject, data["reason"]))

    def perform(self, data: dict[str, Any]) -> str:
        return outcome_of(adjustments.reverse(staff=self.staff, transfer=self.subject, **data))


def _effect_of(adjustment: Adjustment) -> Iterator[object]:
    if adjustment.item:
        worth = abs(adjustment.amount)
        yield Grid(["Player", "Change", "Worth"], [[adjustment.player, adjustment.change, worth]])
        return
    if adjustment.reverses and adjustment.reverses.kind == Kind.ITEM:
        yield Banner(f"This refunds “{adjustment.reverses.reason}”, and takes it back.")
    balance = ledger.balance_of(adjustment.player_id)
    after = balance + adjustment.amount
    yield Grid(
        ["Player", "Balance now", "Change", "Balance after"],
        [[adjustment.player, balance, signed(adjustment.amount), after]],
    )
    if after < 0 and adjustment.reverses_id:
        yield Banner("This leaves a debt, which blocks spending until it is made good.", "warning")


class ReviewAdjustment(StaffAction):
    permission = "economy.review_adjustment"
    model = Adjustment
    approves: bool

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Adjustment) -> bool:
        is_theirs = cls.approves and subject.requested_by_id == request.user.pk
        return subject.status == Adjustment.Status.PENDING and not is_theirs

    def blocks(self) -> Iterator[object]:
        yield Facts({"Asked for by": self.subject.requested_by, "Because": self.subject.reason})
        yield from map(AsOfNow, _effect_of(self.subject))

    def perform(self, data: dict[str, Any]) -> str:
        made = adjustments.review(
            staff=self.staff, adjustment_id=self.subject.id, approve=self.approves, **data
        )
        return f"{made} is {made.status}."


@page
class ApproveAdjustment(ReviewAdjustment):
    name = "approve_adjustment"
    title = "Approve"
    tone = "primary"
    form_class = forms.Form
    approves = True


@page
class RejectAdjustment(ReviewAdjustment):
    name = "reject_adjustment"
    title = "Reject"
    tone = "danger"
    approves = False


@page
class WithdrawAdjustment(StaffAction):
    name = "withdraw_adjustment"
    title = "Withdraw"
    permission = "economy.add_adjustment"
    model = Adjustment
    explanation = "Takes your request back. No coins move, and the player is told nothing."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Adjustment) -> bool:
        is_theirs = subject.requested_by_id == request.user.pk
        return subject.status == Adjustment.Status.PENDING and is_theirs

    def perform(self, data: dict[str, Any]) -> str:
        made = adjustments.withdraw(staff=self.staff, adjustment_id=self.subject.id, **data)
        return f"{made} is withdrawn."


@page
class Approvals(AdminPage):
    name = "approvals"
    title = "Approvals"
    permission = "economy.review_adjustment"
    menu = Menu("Economy", "approval", order=60)
    # Apps above the economy add what waits there.
    others: ClassVar[list[Callable[[HttpRequest], Grid]]] = []

    def blocks(self) -> Iterator[object]:
        single = selectors.pending_adjustments().select_related("player", "item", "requested_by")
        yield Grid(
            ["Adjustment", "Asked for by", "When", "Reason"],
            [
                [link_to(self.request, one), one.requested_by, one.at, one.reason]
                for one in single.order_by("id")[: APPROVALS_SHOWN + 1]
            ],
            title="Adjustments",
            empty="None is waiting.",
            most=APPROVALS_SHOWN,
        )
        bulk = selectors.pending_bulk_grants().select_related("requested_by")
        yield Grid(
            ["Grant", "Status", "Granted by", "When", "Reason"],
            [
                [link_to(self.request, one), status_of(one), one.requested_by, one.at, one.reason]
                for one in bulk.order_by("id")[: APPROVALS_SHOWN + 1]
            ],
            title="Bulk grants",
            empty="None is waiting.",
            most=APPROVALS_SHOWN,
        )
        yield from (waiting(self.request) for waiting in self.others)
