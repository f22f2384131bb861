from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from itertools import islice
from typing import Any, ClassVar
from uuid import UUID

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.models import Player
from common import audit, clock
from common.admin import (
    AdminPage,
    AsOfNow,
    Banner,
    Button,
    Facts,
    Grid,
    Menu,
    MomentField,
    Progress,
    ReadOnlyAdmin,
    SpreadsheetField,
    StaffAction,
    Stat,
    Stats,
    Unshown,
    columns_read,
    link_to,
    page,
    url_of,
)
from common.models import AuditEntry
from common.refusals import InvalidRequest
from common.spreadsheets import csv_response
from economy.admin.adjustments import PublicReasonForm
from economy.admin.cells import status_of
from economy.bulk import decisions, recipients, repeats
from economy.models import BulkGrant, Transfer
from economy.safeguards import LARGEST_AMOUNT

Status = BulkGrant.Status

RECIPIENTS_SHOWN = 20
DECISIONS_SHOWN = 20


@admin.register(BulkGrant)
class BulkGrantAdmin(ReadOnlyAdmin):
    menu = Menu("Economy", "redeem", order=50)
    list_display = ["when", "state", "recipients", "total", "requested_by", "reason"]
    fields = [*list_display, "audience", "reviewed_by"]
    list_select_related = ["requested_by"]
    list_filter = ["status"]

    @admin.display(description="status")
    def state(self, grant: BulkGrant) -> str:
        return status_of(grant)

    def blocks(self, request: HttpRequest, row: BulkGrant) -> Iterator[object]:
        if row.status in (Status.REVERSAL_PENDING, Status.REVERSING, Status.REVERSED):
            yield _reversal_of(row)
            yield Progress("Taken back", row.taken_back, row.paid, row.status == Status.REVERSING)
        elif row.status in (Status.PAYING, Status.PAID):
            yield Progress("Paid", row.paid, row.recipients, row.status == Status.PAYING)
        if skipped := row.items.filter(is_skipped=True).count():
            yield Banner(f"Not paid, because their account was deleted first: {skipped:,}.")
        yield _decisions_on(row)
        first = row.items.filter(number__lt=RECIPIENTS_SHOWN).order_by("number")
        entries = Button("Ledger entries", f"{url_of(Transfer)}?cause_id={row.id}")
        yield _sample(request, dict(first.values_list("player", "amount")), row.recipients, entries)


def _decisions_on(grant: BulkGrant) -> Grid:
    logged = AuditEntry.objects.filter(subject_id=str(grant.id), details__has_key="status")
    rows = [
        [entry.at, entry.action.replace("_", " ").capitalize(), entry.actor, entry.reason]
        for entry in logged.select_related("actor").order_by("-id")[: DECISIONS_SHOWN + 1]
    ]
    return Grid(["When", "What", "By", "Why"], rows, title="Decisions", most=DECISIONS_SHOWN)


def _reversal_of(grant: BulkGrant) -> Facts:
    asked = {"Asked for by": grant.reversal_requested_by, "Because": grant.reversal_reason}
    return Facts(asked, title="Reversal")


def _sample(
    request: HttpRequest, amounts: Mapping[UUID, int], count: int, *buttons: Button
) -> Grid:
    shown = list(islice(amounts, RECIPIENTS_SHOWN))
    players = Player.objects.in_bulk(shown)
    return Grid(
        ["Player", "Amount"],
        [[link_to(request, players[pk]), amounts[pk]] for pk in shown],
        title="Recipients" if count == len(shown) else f"The first {len(shown)} recipients",
        buttons=buttons,
    )


class GrantForm(PublicReasonForm):
    again = forms.BooleanField(
        label="Pay it again",
        required=False,
        help_text="Only if these players were already given this, and should have it twice.",
    )

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["again"] = self.fields.pop("again")  # Last.


class NewBulkGrant(StaffAction):
    permission = "economy.add_bulkgrant"
    listed_with = BulkGrant
    is_slow_to_preview = True
    tone = "primary"

    def recipients(self, data: dict[str, Any]) -> tuple[dict[UUID, int], str]:
        """The amounts by player, and how they were chosen."""
        raise NotImplementedError

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        self.amounts, self.audience = self.recipients(data)
        amounts = self.amounts
        waits = decisions.needs_approval(self.staff, amounts)
        total, largest = sum(amounts.values()), max(amounts.values())
        yield Stats([Stat("Players", len(amounts)), Stat("Total", total), Stat("Largest", largest)])
        if waits:
            yield Banner("Nothing is paid until a second person approves it.", "warning")
        if repeat := repeats.closest_repeat(amounts):
            yield self._warning_of(repeat)
        yield _sample(self.request, amounts, len(amounts))
        yield Unshown(amounts)

    def _warning_of(self, repeat: repeats.Repeat) -> Banner:
        text = format_html(
            "{} of these players are already given the same amount by {}, which {} asked for: {}",
            "All" if repeat.is_whole else f"{repeat.players:,}",
            link_to(self.request, repeat.grant, text=f"a grant of {repeat.grant.at:%Y-%m-%d}"),
            repeat.grant.requested_by,
            repeat.grant.reason,
        )
        return Banner(text, "bad" if repeat.is_whole else "warning")

    def perform(self, data: dict[str, Any]) -> str:
        repeat = repeats.closest_repeat(self.amounts)  # A colleague's may have just been made.
        if repeat and repeat.is_whole:
            if not data["again"]:
                detail = "An earlier grant already gives them this. To pay it twice, tick the box."
                raise InvalidRequest(detail, field="/again")
            self.audience += ", repeating an earlier grant"
        self.grant = decisions.request_grant(
            staff=self.staff, amounts=self.amounts, audience=self.audience, reason=data["reason"]
        )
        if self.grant.status == Status.PENDING:
            return "The grant is waiting for a second person to approve it."
        return "The grant is being paid. You may leave this page."

    def next_url(self) -> str:
        return url_of(self.grant)


class FilterForm(GrantForm):
    audience = forms.ChoiceField(
        choices=lambda: [(key, one.label) for key, one in reversed(recipients.AUDIENCES.items())],
        help_text="Guests and staff are left out.",
    )
    since = MomentField(label="From (UTC)", initial=lambda: clock.now() - timedelta(days=1))
    until = MomentField(label="Until (UTC)", initial=clock.now)
    amount = forms.IntegerField(min_value=1, max_value=LARGEST_AMOUNT, help_text="For each player.")


@page
class GrantByFilter(NewBulkGrant):
    name = "grant_by_filter"
    title = "Grant by filter"
    form_class = FilterForm

    def recipients(self, data: dict[str, Any]) -> tuple[dict[UUID, int], str]:
        audience, since, until = data["audience"], data["since"], data["until"]
        label = recipients.AUDIENCES[audience].label
        described = f"{label} from {since:%Y-%m-%d %H:%M} until {until:%Y-%m-%d %H:%M} UTC"
        return recipients.from_filter(audience, since, until, data["amount"]), described


class FileForm(GrantForm):
    file = SpreadsheetField(
        help_text="CSV, with a “player” column of names, emails or ids, and perhaps an “amount”."
    )
    amount = forms.IntegerField(
        min_value=1, max_value=LARGEST_AMOUNT, required=False, help_text="For rows that have none."
    )


@page
class GrantFromFile(NewBulkGrant):
    name = "grant_from_file"
    title = "Grant from a file"
    form_class = FileForm

    def recipients(self, data: dict[str, Any]) -> tuple[dict[UUID, int], str]:
        return recipients.from_file(data["file"], data["amount"]), "A file"

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        yield columns_read(recipients.header_of(data["file"]))
        yield from super().preview(data)


class AboutBulkGrant(StaffAction):
    model = BulkGrant

    def blocks(self) -> Iterable[object]:
        grant = self.subject
        about = {"Players": grant.recipients, "Total": grant.total, "Audience": grant.audience}
        yield Facts(about | {"Granted by": grant.requested_by, "Because": grant.reason})
        if grant.status == Status.REVERSAL_PENDING:
            yield _reversal_of(grant)


@page
class ReverseBulkGrant(AboutBulkGrant):
    name = "reverse_bulk_grant"
    title = "Reverse"
    permission = "economy.add_bulkgrant"
    form_class = PublicReasonForm
    tone = "danger"
    explanation = "Paying stops, and what was paid is taken back."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: BulkGrant) -> bool:
        return subject.status in decisions.REVERSIBLE

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        so_far = Stats(
            [
                Stat("Players paid", decisions.items_paid(self.subject).count()),
                Stat("Calicoins paid", decisions.coins_paid(self.subject)),
                Stat("Left in debt", decisions.would_owe(self.subject), "They have spent it."),
            ]
        )
        yield AsOfNow(so_far)  # Stopping a mistake cannot wait until the paying is over.

    def perform(self, data: dict[str, Any]) -> str:
        grant = decisions.request_reversal(staff=self.staff, grant_id=self.subject.id, **data)
        if grant.status == Status.REVERSAL_PENDING:
            return "The reversal is waiting for a second person to approve it."
        return "The grant is being taken back."


@page
class WithdrawBulkRequest(AboutBulkGrant):
    name = "withdraw_bulk_request"
    title = "Withdraw the request"
    permission = "economy.add_bulkgrant"

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: BulkGrant) -> bool:
        is_theirs = subject.last_requester_id == request.user.pk
        return subject.status in decisions.AWAITING_APPROVAL and is_theirs

    def perform(self, data: dict[str, Any]) -> str:
        decisions.withdraw(staff=self.staff, grant_id=self.subject.id, **data)
        return "Withdrawn."


class ReviewBulkGrant(AboutBulkGrant):
    permission = "economy.review_adjustment"
    awaiting: ClassVar[Status]
    approves: ClassVar[bool]

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: BulkGrant) -> bool:
        is_theirs = cls.approves and subject.last_requester_id == request.user.pk
        return subject.status == cls.awaiting and not is_theirs

    def perform(self, data: dict[str, Any]) -> str:
        decisions.review(
            staff=self.staff,
            grant_id=self.subject.id,
            awaiting=self.awaiting,
            approve=self.approves,
            **data,
        )
        return "Approved." if self.approves else "Rejected."


@page
class ApproveBulkGrant(ReviewBulkGrant):
    name = "approve_bulk_grant"
    title = "Approve"
    tone = "primary"
    form_class = forms.Form
    awaiting, approves = Status.PENDING, True


@page
class RejectBulkGrant(ReviewBulkGrant):
    name = "reject_bulk_grant"
    title = "Reject"
    tone = "danger"
    awaiting, approves = Status.PENDING, False


@page
class ApproveBulkReversal(ApproveBulkGrant):
    name = "approve_bulk_reversal"
    title = "Approve the reversal"
    awaiting = Status.REVERSAL_PENDING


@page
class RejectBulkReversal(RejectBulkGrant):
    name = "reject_bulk_reversal"
    title = "Reject the reversal"
    awaiting = Status.REVERSAL_PENDING


@page
class ExportRecipients(AdminPage):
    name = "export_recipients"
    title = "Export recipients"
    permission = "economy.view_bulkgrant"
    model = BulkGrant

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        audit.record("export_recipients", self.subject, actor_id=self.staff.id)
        rows = self.subject.items.order_by("number").values_list("player", "player__name", "amount")
        return csv_response("recipients.csv", ["player id", "name", "amount"], rows)
