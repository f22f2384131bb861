from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core import signing
from django.http import HttpRequest
from django.utils.http import urlencode
from django.utils.text import capfirst

from accounts.deletion import delete_account
from accounts.models import Player
from common.admin import (
    Banner,
    Block,
    Button,
    Grid,
    StaffAction,
    Stat,
    Stats,
    link_to,
    page,
    section,
    signed,
)
from economy import selectors as economy
from economy.models import Adjustment, BulkGrant, BulkItem
from games.fairplay.involvement import require_not_accused_by
from games.ladders.profiles import ratings_of
from operations.overview import notes
from operations.overview.admin import timeline
from operations.overview.admin.timeline_sources import SOURCES

CURSOR_SALT = "timeline"


@dataclass
class Timeline(Block):
    template_name = "overview/timeline.html"
    items: list[timeline.Item]
    tabs: list[Button]
    older: str | None


@section(Player, permission="accounts.view_player", order=10)
def ratings(request: HttpRequest, player: Player) -> Iterator[Stats]:
    stats = []
    for rated in ratings_of(player.id):
        standing = rated.standing
        place = (
            f"{standing.tier or 'Ranked'}, no. {standing.rank:,}" if standing.rank else "Unranked"
        )
        note = f"{place} · {rated.wins:,} of {rated.games:,} won"
        stats.append(Stat(f"Rating on {rated.ladder}", str(standing.rating), note))
    if stats:
        yield Stats(stats)


@section(Player, permission="economy.view_adjustment", order=15)
def awaiting_approval(request: HttpRequest, player: Player) -> Iterator[Grid]:
    """So that nobody grants again what a colleague has already asked for."""
    adjustments = economy.pending_adjustments().filter(player=player).select_related("requested_by")
    items = BulkItem.objects.filter(player=player, grant__status=BulkGrant.Status.PENDING)
    asked: list[tuple[Adjustment | BulkGrant, int]] = [
        *((each, each.amount) for each in adjustments),
        *((item.grant, item.amount) for item in items.select_related("grant__requested_by")),
    ]
    rows = [
        [
            link_to(request, each, text=capfirst(each._meta.verbose_name)),
            each.change if isinstance(each, Adjustment) and each.item else signed(amount),
            link_to(request, each.requested_by),
            each.at,
            each.reason,
        ]
        for each, amount in asked
    ]
    if rows:
        yield Grid(["Request", "Amount", "By", "When", "Reason"], rows, "Awaiting approval")


@section(Player, permission="accounts.view_player", order=40)
def history(request: HttpRequest, player: Player) -> Iterator[Block]:
    if player == request.user:
        yield Banner("You are never shown reports, flags or notes about yourself.", "plain")
    allowed = [source for source in SOURCES if request.user.has_perm(source.permission)]
    groups = list(dict.fromkeys(source.group for source in allowed if source.group))
    chosen = group if (group := request.GET.get("show", "")) in groups else ""
    try:
        cursor = signing.loads(request.GET.get("before", ""), salt=CURSOR_SALT)
    except signing.BadSignature:
        cursor = {}

    sources = [source for source in allowed if chosen in ("", source.group)]
    items, following = timeline.page_of(request, player, sources, cursor)
    tabs = [
        Button(group or "All", _address(show=group), "primary" if group == chosen else "plain")
        for group in ["", *groups]
    ]
    before = following and signing.dumps(following, salt=CURSOR_SALT, compress=True)
    yield Timeline(items, tabs, _address(show=chosen, before=before) if before else None)


def _address(**query: str) -> str:
    return f"?{urlencode(query)}#timeline"


class NoteForm(forms.Form):
    text = forms.CharField(
        label="Note",
        max_length=2000,
        widget=forms.Textarea({"rows": 4}),
        help_text="For other staff. It cannot be edited.",
    )


@page
class AddNote(StaffAction):
    name = "add_note"
    title = "Add a note"
    permission = "overview.add_note"
    model = Player
    form_class = NoteForm

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Player) -> bool:
        return subject.deleted_at is None and subject != request.user

    def perform(self, data: dict[str, Any]) -> str:
        notes.add_note(staff=self.staff, player=self.subject, text=data["text"])
        return "The note is on the timeline."


@page
class DeleteAccount(StaffAction):
    name = "delete_account"
    title = "Delete the account"
    permission = "accounts.delete_player"
    model = Player
    tone = "danger"
    explanation = (
        "For a player who asks and cannot sign in to do it. Their name, email, sign-ins and notes "
        "are erased for good, live games are resigned and calicoins are forfeit. Past games and "
        "ledger entries stay, under a made-up name."
    )

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Player) -> bool:
        return subject.deleted_at is None and not subject.is_staff

    def perform(self, data: dict[str, Any]) -> str:
        require_not_accused_by(self.staff, self.subject)
        delete_account(self.subject.pk, actor_id=self.staff.id, reason=data["reason"])
        return "The account is deleted."
