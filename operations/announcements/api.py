from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of, staff_of
from accounts.auth.scopes import Scope, needs_scope
from common.api import (
    ApiView,
    Input,
    Page,
    PageQuery,
    Reason,
    no_content,
    operation,
    paginate,
    reply,
)
from common.languages import languages_of
from economy import ledger
from economy.api.wallet import STAFF_ONLY
from operations.announcements import messages, sending
from operations.announcements.models import Announcement
from operations.announcements.shapes import AnnouncementView, Message, NewAnnouncement


class AnnouncementDecision(Input, frozen=True):
    reason: Reason


class GiftClaimed(msgspec.Struct):
    message: Message
    balance: int


class MessageSettings(Input, frozen=True):
    """`push` is whether announcements are pushed to any of your devices. Games' pushes go on."""

    push: bool


class AnnouncementsView(ApiView):
    @operation("list_announcements", answers={200: Page[AnnouncementView]}, refusals=STAFF_ONLY)
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """For staff: the latest made first."""
        staff_of(request, "announcements.view_announcement")
        rows = Announcement.objects.all()
        return reply(paginate(request, query, rows, order=["-id"], show=AnnouncementView.of))

    @operation(
        "announce",
        answers={201: AnnouncementView, 202: AnnouncementView},
        refusals={
            403: ["staff_only", "not_for_oneself", "registration_required"],
            409: ["too_many_announcements"],
        },
    )
    def post(self, request: Request, body: NewAnnouncement) -> HttpResponse:
        """For staff. It is 202, and not yet sent, if its gift needs a second person's approval."""
        made = sending.announce(sending.draft(staff_of(request, sending.MAY_SEND), body))
        is_held = made.status == Announcement.Status.PENDING
        return reply(AnnouncementView.of(made), 202 if is_held else 201)


class ApproveAnnouncementView(ApiView):
    @operation(
        "approve_announcement",
        answers={200: AnnouncementView},
        refusals={
            403: ["staff_only", "second_person_required", "not_for_oneself"],
            409: ["already_reviewed", "announcement_over"],
        },
    )
    def post(
        self, request: Request, announcement_id: UUID, body: AnnouncementDecision
    ) -> HttpResponse:
        """An economist lets a colleague's gift go out."""
        staff = staff_of(request, sending.MAY_APPROVE)
        approved = sending.approve(staff, announcement_id, reason=body.reason)
        return reply(AnnouncementView.of(approved))


class WithdrawAnnouncementView(ApiView):
    @operation("withdraw_announcement", answers={200: AnnouncementView}, refusals=STAFF_ONLY)
    def post(
        self, request: Request, announcement_id: UUID, body: AnnouncementDecision
    ) -> HttpResponse:
        """Staff take one down, or stop it from being sent. Players keep what they have claimed."""
        staff = staff_of(request, sending.MAY_SEND)
        withdrawn = sending.withdraw(staff, announcement_id, reason=body.reason)
        return reply(AnnouncementView.of(withdrawn))


class MessagesView(ApiView):
    @operation("list_messages", answers={200: Page[Message]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """What staff have announced to you, newest first, in your `Accept-Language` if they can."""
        player_id, languages = caller_of(request).pk, languages_of(request)
        copies = {copy.id: copy for copy in messages.copies_of([player_id])[player_id]}
        rows, order = (
            Announcement.objects.filter(pk__in=copies).only("starts_at"),
            ["-starts_at", "-id"],
        )
        return reply(
            paginate(
                request, query, rows, order=order, show=lambda row: copies[row.id].shown(languages)
            )
        )


class ReadMessageView(ApiView):
    @operation("read_message", answers={204: None}, keep_answer=False)
    def post(self, request: Request, message_id: UUID) -> HttpResponse:
        """Marks it read on all your devices. Repeating this changes nothing."""
        messages.mark_read(caller_of(request).pk, message_id)
        return no_content()


class ClaimGiftView(ApiView):
    @operation(
        "claim_gift",
        answers={201: GiftClaimed, 200: GiftClaimed},
        refusals={403: ["registration_required", "sanctioned"], 409: ["no_gift"]},
    )
    def post(self, request: Request, message_id: UUID) -> HttpResponse:
        """Gives you its gift, and marks it read. A repeat is 200, and gives nothing more."""
        player_id = caller_of(request).pk
        copy, is_new = messages.claim(player_id, message_id)
        claimed = GiftClaimed(copy.shown(languages_of(request)), ledger.balance_of(player_id))
        return reply(claimed, 201 if is_new else 200)


class MessageSettingsView(ApiView):
    @operation("get_message_settings", answers={200: MessageSettings})
    def get(self, request: Request) -> HttpResponse:
        return reply(MessageSettings(messages.wants_pushes(caller_of(request).pk)))

    # Any app that can ask for pushes can offer to turn these off.
    @needs_scope(Scope.READ)
    @operation("change_message_settings", answers={200: MessageSettings})
    def put(self, request: Request, body: MessageSettings) -> HttpResponse:
        messages.set_pushes(caller_of(request).pk, wanted=body.push)
        return reply(body)
