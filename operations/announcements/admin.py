from collections.abc import Iterator
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest

from accounts.models import Player
from common import clock
from common.admin import (
    AsOfNow,
    Banner,
    Button,
    Buttons,
    Facts,
    Grid,
    Menu,
    ReadOnlyAdmin,
    StaffAction,
    badge,
    link_to,
    page,
    section,
    url_of,
)
from common.admin.cells import Tone
from common.zones import on_clocks_of
from economy.admin.adjustments import APPROVALS_SHOWN, Approvals
from economy.models import Transfer
from economy.promotions.models import Promotion
from operations.announcements import models, sending, shapes
from operations.announcements.forms import AnnouncementForm, MessageForm
from operations.announcements.models import Announcement

Audience, Status = Announcement.Audience, Announcement.Status
TONES: dict[str, Tone] = {Status.PENDING: "warning", Status.SCHEDULED: "info", Status.SENT: "good"}
RECENT_MESSAGES = 5


def status_of(announcement: Announcement) -> str:
    if announcement.status == Status.SENT and announcement.ends_at <= clock.now():
        return badge("Ended")
    return badge(announcement.get_status_display(), TONES.get(announcement.status, "plain"))


def audience_of(announcement: Announcement) -> str:
    days, named = announcement.days, announcement.ladder or announcement.tournament
    match announcement.audience:
        case Audience.NEW:
            return f"Players who joined in the {days} days before it, or since"
        case Audience.LAPSED:
            return f"Players with no game in the {days} days before it"
        case Audience.PLAYER:
            return str(announcement.player)
    return announcement.get_audience_display() + (f": {named}" if named else "")


def gift_of(announcement: Announcement) -> str:
    coins = announcement.coins and f"{announcement.coins:,} calicoins"
    return " and ".join(str(part) for part in (coins, announcement.item) if part)


def _texts(announcement: Announcement) -> Grid:
    others = [[tag, text["title"], text["body"]] for tag, text in announcement.translations.items()]
    first = [announcement.language, announcement.title, announcement.body]
    return Grid(["Language", "Title", "Body"], [first, *others])


def _total(total: int, worth: int) -> Facts:
    return Facts({"Players who may claim it": total // worth, "Worth in all": total})


@admin.register(Announcement)
class AnnouncementAdmin(ReadOnlyAdmin):
    menu = Menu("Players", "campaign", order=60)
    list_display = ["title", "state", "to", "sent", "gift", "sender"]
    fields = [*list_display[1:], "ends", "push", "approver"]
    list_filter = ["status"]
    list_lookups = ["player"]
    list_select_related = ["sender", "player", "ladder", "tournament", "item"]

    @admin.display(description="status")
    def state(self, announcement: Announcement) -> str:
        return status_of(announcement)

    def to(self, announcement: Announcement) -> Player | str:
        return announcement.player or audience_of(announcement)

    @admin.display(description="from")
    def sent(self, announcement: Announcement) -> str:
        return on_clocks_of(announcement.time_zone, announcement.starts_at)

    @admin.display(description="until")
    def ends(self, announcement: Announcement) -> str:
        return on_clocks_of(announcement.time_zone, announcement.ends_at)

    def gift(self, announcement: Announcement) -> str:
        return gift_of(announcement)

    def blocks(self, request: HttpRequest, row: Announcement) -> Iterator[object]:
        yield _texts(row)
        if row.worth:
            yield _total(row.total, row.worth)
        if row.coins:
            yield Buttons([Button("Claims in the ledger", f"{url_of(Transfer)}?cause_id={row.id}")])


@section(Player, permission="announcements.view_announcement", order=30)
def messages_to(request: HttpRequest, player: Player) -> Iterator[Grid]:
    theirs = Announcement.objects.filter(player=player).select_related("sender", "item")
    latest = list(theirs.order_by("-ends_at")[:RECENT_MESSAGES])
    receipts = models.Receipt.objects.filter(player=player, announcement__in=latest)
    done = {each.announcement_id: "Claimed" if each.is_claimed else "Read" for each in receipts}
    rows = [
        [link_to(request, each), done.get(each.id) or status_of(each), gift_of(each), each.sender]
        for each in latest
    ]
    if rows:
        everything = Button("All messages", f"{url_of(Announcement)}?player={player.id}")
        yield Grid(["Message", "Status", "Gift", "By"], rows, "Messages", buttons=[everything])


def waiting_gifts(request: HttpRequest) -> Grid:
    waiting = sending.pending().select_related("sender").order_by("id")[: APPROVALS_SHOWN + 1]
    return Grid(
        ["Announcement", "Worth in all", "Sent by"],
        [[link_to(request, each), each.total, each.sender] for each in waiting],
        title="Gifts",
        empty="None is waiting.",
        most=APPROVALS_SHOWN,
    )


Approvals.others.append(waiting_gifts)


class Announcing(StaffAction):
    permission = sending.MAY_SEND
    is_slow_to_preview = True  # A gift's audience is counted.

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        given = {name: value for name, value in data.items() if value not in (None, "")}
        gift = {name: given.pop(name) for name in ("coins", "item") if name in given}
        new = msgspec.convert(given | {"gift": gift} | self.fixed_fields(), shapes.NewAnnouncement)
        self.draft = draft = sending.draft(self.staff, new)
        yield _texts(draft)
        starts, ends = (
            on_clocks_of(draft.time_zone, at) for at in (draft.starts_at, draft.ends_at)
        )
        yield Facts({"To": audience_of(draft), "Pushed": draft.push, "Gift": gift_of(draft)})
        yield AsOfNow(Facts({"From": starts, "Until": ends}))
        if draft.worth:
            yield AsOfNow(_total(draft.total, draft.worth))
        with transaction.atomic():
            is_held = sending.needs_approval(draft)
        if is_held:
            yield Banner("The gift is past your limits, so it waits for approval.", "warning")

    def fixed_fields(self) -> dict[str, Any]:
        return {}

    def perform(self, data: dict[str, Any]) -> str:
        status = sending.announce(self.draft).status
        return "It waits for a second person." if status == Status.PENDING else f"It is {status}."


@page
class Announce(Announcing):
    name = "announce"
    title = "Write an announcement"
    listed_with = Announcement
    tone = "primary"
    form_class = AnnouncementForm


@page
class AnnouncePromotion(Announcing):
    name = "announce_promotion"
    title = "Announce it"
    model = Promotion
    tone = "primary"
    form_class = AnnouncementForm

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Promotion) -> bool:
        return subject.status_at(clock.now()) in ("coming", "running")

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        promotion: Promotion = self.subject
        zone = ZoneInfo(promotion.time_zone)
        initial = {
            "title": promotion.name,
            "body": promotion.description,
            "starts_at": promotion.starts_at.astimezone(zone).replace(tzinfo=None),
            "ends_at": promotion.ends_at.astimezone(zone).replace(tzinfo=None),
            "time_zone": promotion.time_zone,
        }
        return super().get_form(initial=initial, **kwargs)


@page
class MessagePlayer(Announcing):
    name = "message_player"
    title = "Send a message"
    model = Player
    form_class = MessageForm

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Player) -> bool:
        return subject.is_active and subject != request.user

    def fixed_fields(self) -> dict[str, Any]:
        return {"player": self.subject.id}


@page
class ApproveAnnouncement(StaffAction):
    name = "approve_announcement"
    title = "Approve"
    permission = sending.MAY_APPROVE
    model = Announcement
    tone = "primary"

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Announcement) -> bool:
        return subject.status == Status.PENDING and subject.sender != request.user

    def blocks(self) -> Iterator[object]:
        announcement = self.subject
        yield _texts(announcement)
        yield Facts({"To": audience_of(announcement), "Gift": gift_of(announcement)})

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        announcement = self.subject
        announcement.starts_at = max(announcement.starts_at, clock.now())
        announcement.approver = self.staff
        yield AsOfNow(_total(sending.total_of(announcement), announcement.worth or 1))

    def perform(self, data: dict[str, Any]) -> str:
        return (
            f"It is {sending.approve(self.staff, self.subject.id, reason=data['reason']).status}."
        )


@page
class WithdrawAnnouncement(StaffAction):
    name = "withdraw_announcement"
    title = "Withdraw"
    permission = sending.MAY_SEND
    model = Announcement
    tone = "danger"
    explanation = (
        "Players no longer see it, and cannot claim its gift. They keep what they claimed."
    )

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Announcement) -> bool:
        return subject.status != Status.WITHDRAWN

    def perform(self, data: dict[str, Any]) -> str:
        sending.withdraw(self.staff, self.subject.id, reason=data["reason"])
        return "It is withdrawn."
