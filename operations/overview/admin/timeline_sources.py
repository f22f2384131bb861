"""What a player's timeline is made of, and how each kind of row reads."""

from collections.abc import Callable
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.models import Device, FormerName, Player
from accounts.sanctions.admin import state_of
from accounts.sanctions.models import Sanction
from common.admin import badge, joined, link, link_to, signed
from common.models import AuditEntry
from economy.admin.cells import cause_of, status_of
from economy.models import Adjustment, Posting
from games.fairplay.models import CaseQuerySet, Flag, Report
from games.fairplay.replay import seat_names
from games.ladders.models import RatingChange
from games.play import store
from games.play.admin import UNDOINGS, undone_badge
from games.play.models import Game, Seat
from games.tournaments.models import Entry
from operations.overview.admin.timeline import Line, Source, Tell
from operations.overview.models import Note
from operations.overview.roll_ups import DEALT

# These have lines of their own, which say more.
TOLD_ELSEWHERE = ["add_note", "sanction"]
_STAFF_ACTS = AuditEntry.objects.exclude(action__in=TOLD_ELSEWHERE).select_related("actor")
# One that moved coins is in the ledger.
_NOT_POSTED = Adjustment.objects.exclude(
    status=Adjustment.Status.APPLIED, item=None
).select_related("item", "requested_by", "reviewed_by")
_DEALT_SEATS = Seat.objects.filter(game__status__in=DEALT).select_related(
    *(f"game__{relation}" for relation in UNDOINGS)
)
_AS_A_CASE = {"at": "opened_at", "seen_by": CaseQuerySet.seen_by}


PLAYERS, GAMES, SANCTIONS = "accounts.view_player", "play.view_game", "sanctions.view_sanction"

SOURCES: list[Source] = []  # In the order of the timeline's tabs.


def source(*about: Any, **options: Any) -> Callable[[Tell], None]:
    """Adds the `Source` whose rows the function tells of."""
    return lambda tell: SOURCES.append(Source(tell, *about, **options))


@source("ratings", "Ratings", "trending_up", PLAYERS, RatingChange.objects.select_related("ladder"))
def _rating(request: HttpRequest, change: RatingChange) -> Line:
    why = change.get_reason_display()
    return Line(
        f"{change.ladder} rating",
        link_to(request, Game, change.match_id, why) if change.match_id else why,
        format_html(
            "{} → {}", signed(change.rating_after - change.rating_before), change.rating_after
        ),
    )


@source(
    "coins",
    "Coins",
    "paid",
    "economy.view_posting",
    Posting.objects.select_related("transfer__reverses"),
    owner="wallet",
    at="transfer.at",
)
def _coins(request: HttpRequest, entry: Posting) -> Line:
    transfer = entry.transfer
    details: list[object] = [transfer.reason] if transfer.reason else []
    if transfer.cause_id not in (None, entry.wallet_id):
        details.append(cause_of(request, transfer))
    title = transfer.get_kind_display()
    if transfer.reverses:
        title = f"{transfer.reverses.get_kind_display()} reversed"
    return Line(
        link_to(request, transfer, text=title),
        joined(details, " · "),
        format_html("{} → {}", signed(entry.amount), f"{entry.balance:,}"),
    )


@source("adjustments", "Coins", "pending_actions", "economy.view_adjustment", _NOT_POSTED)
def _adjustment(request: HttpRequest, asked: Adjustment) -> Line:
    title = link_to(
        request, asked, text=asked.change if asked.item else f"Adjustment of {asked.change}"
    )
    said = [f"{asked.requested_by}: {asked.reason}"]
    if asked.reviewed_by:
        said.append(f"{asked.get_status_display()} by {asked.reviewed_by}: {asked.review_reason}")
    return Line(title, " · ".join(said), status_of(asked))


@source(
    "games",
    "Games",
    "playing_cards",
    GAMES,
    _DEALT_SEATS,
    at="game.created_at",
    order="game_id",
    prepare=lambda seats: store.correct_names([seat.game for seat in seats]),
)
def _game(request: HttpRequest, seat: Seat) -> Line:
    game = store.decode_game(seat.game.snapshot)
    others = [name for n, name in enumerate(seat_names(game)) if n != seat.number]
    outcome: str = badge("In progress", "good")
    if undone := undone_badge(seat.game):
        outcome = undone
    elif game.state and game.state.result:
        outcome = str(ordinal(game.state.result.places[seat.number]))
        outcome += ", left" if seat.number in game.state.left else ""
    return Line(link_to(request, seat.game), f"With {', '.join(others)}", outcome)


@source(
    "tournaments",
    "Games",
    "trophy",
    GAMES,
    Entry.objects.select_related("tournament"),
    at="entered_at",
)
def _entry(request: HttpRequest, entry: Entry) -> Line:
    event = link(entry.tournament.name, entry.tournament.get_absolute_url())
    return Line("Entered a tournament", event, entry.get_status_display())


@source(
    "sanctions",
    "Moderation",
    "gavel",
    SANCTIONS,
    Sanction.objects.select_related("imposed_by", "lifting__actor"),
    at="imposed_at",
)
def _sanction(request: HttpRequest, sanction: Sanction) -> Line:
    title = link_to(request, sanction, text=f"{sanction.get_scope_display()} sanction")
    said = [f"{sanction.imposed_by}: {sanction.reason}"]
    if lifting := sanction.lifting:
        said.append(f"Lifted by {lifting.actor}: {lifting.reason}")
    return Line(title, " · ".join(said), state_of(sanction))


@source("names", "Moderation", "badge", SANCTIONS, FormerName.objects.filter(is_forced=True))
def _former_name(request: HttpRequest, former: FormerName) -> Line:
    return Line("Renamed by a moderator", f"Was {former.name}")


@source("renames", "", "badge", PLAYERS, FormerName.objects.filter(is_forced=False))
def _own_rename(request: HttpRequest, former: FormerName) -> Line:
    return Line("Changed their name", f"Was {former.name}")


@source(
    "reports",
    "Moderation",
    "report",
    "fairplay.view_report",
    Report.objects.select_related("reporter"),
    **_AS_A_CASE,
)
def _report(request: HttpRequest, report: Report) -> Line:
    title = link_to(request, report, text=f"Reported: {report.get_category_display().lower()}")
    return Line(title, f"By {report.reporter}", report.get_status_display())


@source(
    "flags", "Moderation", "flag", "fairplay.view_flag", Flag.objects.all(), "players", **_AS_A_CASE
)
def _flag(request: HttpRequest, flag: Flag) -> Line:
    title = link_to(request, flag, text=f"Flagged: {str(flag).lower()}")
    return Line(title, change=flag.get_status_display())


@source(
    "devices",
    "Devices",
    "smartphone",
    PLAYERS,
    Device.objects.select_related("app"),
    at="created_at",
)
def _device(request: HttpRequest, device: Device) -> Line:
    details = [device.name, device.app.name, device.has_staff_rights and "with staff rights"]
    if device.refreshed_at:
        details.append(f"last seen {device.refreshed_at:%Y-%m-%d %H:%M}")
    return Line("Signed in", " · ".join(str(detail) for detail in details if detail))


@source(
    "notes",
    "Notes",
    "sticky_note_2",
    "overview.view_note",
    Note.objects.select_related("author"),
    seen_by=lambda notes, staff: notes.exclude(player=staff),
)
def _note(request: HttpRequest, note: Note) -> Line:
    return Line(f"Note by {note.author}", note.text)


@source("audit", "Staff actions", "history", "common.view_auditentry", _STAFF_ACTS, "subject_id")
def _staff_act(request: HttpRequest, act: AuditEntry) -> Line:
    title = link_to(request, act, text=act.action.replace("_", " ").capitalize())
    return Line(title, ": ".join(filter(None, [str(act.actor or "The server"), act.reason])))


@source("account", "", "person_add", PLAYERS, Player.objects.all(), owner="pk", at="created_at")
def _account(request: HttpRequest, player: Player) -> Line:
    return Line("Account made")
