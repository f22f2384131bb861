"""Entrants whom a director adds, from a file or a list. They pay no fee and pass no rating test."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

import msgspec

from accounts.models import Player
from accounts.shapes import PlayerRef
from accounts.staff.listed import HEADINGS, players_listed
from common import audit, clock
from common.refusals import Conflict, InvalidRequest
from common.spreadsheets import Row, read_sheet, refuse_faults, rows_of_column
from common.wording import say
from games.tournaments.models import Entry, Tournament
from games.tournaments.pairing.plan import MOST_PLAYERS
from games.tournaments.services import access, entries, field, progress
from games.tournaments.services.locking import Work


class ImportedRow(msgspec.Struct, frozen=True):
    line: int
    player: PlayerRef | None
    outcome: Literal["added", "already_entered", "error"]
    error: str | None = None


class EntrantImport(msgspec.Struct, frozen=True):
    """`applied` is false for a preview. `columns` are the headings that were read."""

    applied: bool
    added: int
    rows: list[ImportedRow]
    columns: list[str]


def rows_of_file(content: bytes) -> list[Row]:
    return read_sheet(content, {"player": HEADINGS}, required=["player"])


def rows_of_list(typed: Sequence[str]) -> list[Row]:
    return rows_of_column("player", typed)


def add_entrants(
    staff: Player,
    tournament_id: UUID,
    rows: Sequence[Row],
    *,
    preview: bool = False,
    skip_errors: bool = False,
) -> EntrantImport:
    """Adds nobody if any row has an error, unless told to skip those."""
    if len(rows) > MOST_PLAYERS:
        raise InvalidRequest(
            say("No tournament takes more than {most:,} players.", most=MOST_PLAYERS), field="/file"
        )
    with access.directing(staff, tournament_id) as work:
        tournament = work.tournament
        if not takes_entrants(tournament):
            raise Conflict("entry_closed", "This tournament has no round left for a new entrant.")
        checked = _check(staff, tournament, rows)
        new = [row.player.id for row in checked if row.player and row.outcome == "added"]
        if not (preview or skip_errors):
            refuse_faults([(row.line, row.error) for row in checked if row.error])
        if new and not preview:
            _add(work, new)
            audit.record("add_entrants", tournament, actor_id=staff.id, players=new)
    columns = [row.header.headings[at] for row in rows[:1] for at in row.header.used]
    return EntrantImport(not preview, len(new), checked, list(filter(None, columns)))


def takes_entrants(tournament: Tournament) -> bool:
    """A director may add latecomers to a Swiss even where players cannot add themselves."""
    return tournament.takes_newcomers or tournament.status == Tournament.Status.OPEN


def _check(staff: Player, tournament: Tournament, rows: Sequence[Row]) -> list[ImportedRow]:
    found, faults = players_listed(rows)
    checked = [ImportedRow(line, None, "error", fault) for line, fault in faults]
    existing = {entry.player_id: entry for entry in tournament.entries.all()}
    placed = {pk for pk, e in existing.items() if e.is_in and e.status != Entry.Status.WAITING}
    why_not = {
        pk: why
        for pk, why in field.unavailable(tournament, [player.id for _, player in found]).items()
        if tournament.is_under_way or why != field.BUSY
    }
    why_not |= {pk: "disqualified" for pk, e in existing.items() if e.status == "disqualified"}
    why_not |= {player.id: "a guest" for _, player in found if player.is_guest}
    organisers = {staff.id, *entries.conflict_of_interest(tournament)}
    why_not |= dict.fromkeys(organisers, "directing or funding this tournament")

    free = field.free_places(tournament)
    for row, player in found:
        who = PlayerRef.of(player)
        if player.id in placed:
            checked.append(ImportedRow(row.line, who, "already_entered"))
        elif why := why_not.get(player.id):
            checked.append(ImportedRow(row.line, who, "error", f"{player} is {why}."))
        elif free <= 0:
            checked.append(ImportedRow(row.line, who, "error", f"No place is left for {player}."))
        else:
            checked.append(ImportedRow(row.line, who, "added"))
            placed.add(player.id)
            free -= 1
    return sorted(checked, key=lambda row: row.line)


def _add(work: Work, player_ids: Sequence[UUID]) -> None:
    tournament, now = work.tournament, clock.now()
    place = {
        "status": Entry.Status.ENTERED,
        "entered_at": now,
        "is_invited": True,
        "is_checked_in": tournament.is_checking_in,
    }
    Entry.objects.bulk_create(
        [
            Entry(tournament=tournament, player_id=pk, signed_up_at=now, **place)
            for pk in player_ids
        ],
        ignore_conflicts=True,
        batch_size=500,
    )
    theirs = tournament.entries.filter(player__in=player_ids)
    theirs.filter(status=Entry.Status.WITHDRAWN, seed=None).update(signed_up_at=now)
    theirs.update(**place)
    theirs.filter(fee_transfer=None).update(fee=0)
    added = list(theirs.order_by("pk"))
    work.tell(
        added,
        "entered",
        say("The director has entered you in {tournament}.", tournament=tournament),
    )
    if tournament.is_under_way:
        field.bring_into_play(work, added)
        progress.proceed(work)
