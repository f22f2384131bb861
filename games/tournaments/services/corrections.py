"""Changing what has happened. A preview is the change itself, rolled back, so the two agree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import Player
from common import audit
from common.refusals import Conflict, InvalidRequest, NotFound
from common.uptime import heartbeat
from common.wording import say
from games.tournaments import pairing, selectors
from games.tournaments.consequences import Consequences, Snapshot
from games.tournaments.models import Entry, MatchGame, Pairing, Tournament
from games.tournaments.services import access, arenas, field, matches, progress
from games.tournaments.services.locking import Work, locked

Status = Tournament.Status
State = MatchGame.State


@dataclass(frozen=True)
class Ruling:
    """With a preview's `fingerprint`, it is refused if it would now undo or pay anything else."""

    staff: Player
    reason: str
    preview: bool = False
    fingerprint: str | None = None


def override(
    ruling: Ruling,
    tournament_id: UUID,
    table: tuple[int, int],
    places: Sequence[int | None],
    *,
    game_id: UUID | None = None,
) -> Consequences:
    """Sets the result of a table, or of one game of its judged. A place of None is a no-show."""

    def change(work: Work) -> None:
        row = _contested_match(work, table)
        if len(places) != len(row.players):
            detail = say(
                "Give one place for each of the table's {players} players.",
                players=len(row.players),
            )
            raise InvalidRequest(detail, field="/places")
        if game_id is None:
            matches.call_off(row.games.filter(state=State.PLAYING))
            row.is_overridden, row.score = True, None
            came = {pk: place for pk, place in zip(row.players, places, strict=True) if place}
            _repair(work, row, row.match.with_result(came))
        else:
            game = _game_of(row, game_id)
            matches.call_off([game])
            game.state, game.places, game.was_left_early = State.COUNTED, list(places), False
            game.save()
            _judge_again(work, row)

    details = {"table": table, "game": game_id, "places": places}
    return _correct(ruling, tournament_id, "override_result", change, details)


def replay(
    ruling: Ruling, tournament_id: UUID, table: tuple[int, int], *, game_id: UUID | None = None
) -> Consequences:
    """Has a match play again, or one of its games, as soon as its players are free.

    In an arena the table is only set aside.
    """

    def change(work: Work) -> None:
        row = _contested_match(work, table)
        matches.call_off(row.games.all() if game_id is None else [_game_of(row, game_id)])
        _judge_again(work, row)

    details = {"table": table, "game": game_id}
    return _correct(ruling, tournament_id, "replay_table", change, details)


def disqualify(ruling: Ruling, tournament_id: UUID, player_id: UUID) -> Consequences:
    def change(work: Work) -> None:
        entry = selectors.entry_of(work.tournament, player_id)
        if entry.status != Entry.Status.DISQUALIFIED:
            field.take_out(work, entry, Entry.Status.DISQUALIFIED)

    return _correct(ruling, tournament_id, "disqualify", change, {"player": player_id})


def reinstate(ruling: Ruling, tournament_id: UUID, player_id: UUID) -> Consequences:
    """Lets back in someone who has left. Matches that they forfeited meanwhile stand."""

    def change(work: Work) -> None:
        entry = selectors.entry_of(work.tournament, player_id)
        if entry.seed is None and entry.status == Entry.Status.DISQUALIFIED:
            work.set_status([entry], Entry.Status.WITHDRAWN)
            work.tell(
                [entry],
                "reinstated",
                say("You may enter {tournament} again.", tournament=work.tournament),
            )
        elif entry.seed is None and not entry.is_in:
            raise Conflict(
                "not_in_field", "They had no place at the start. Add them as an entrant."
            )
        elif not entry.is_in:
            field.reinstate(work, [entry])

    return _correct(ruling, tournament_id, "reinstate", change, {"player": player_id})


@transaction.atomic
def void_game(game_id: UUID, *, staff: Player, reason: str) -> Consequences | None:
    """For moderators: the game stops counting. None if it is no tournament's, or is void."""
    if (tournament := selectors.tournament_of(game_id)) is None:
        return None
    with locked(tournament.id) as work:
        game = MatchGame.objects.select_related("pairing").get(game=game_id)
    if game.state == State.VOID or work.tournament.status == Status.CANCELLED:
        return None

    def change(work: Work) -> None:
        matches.call_off([game])
        if not game.pairing.is_overridden:  # The director's result does not rest on this game.
            _judge_again(work, game.pairing)

    ruling, details = Ruling(staff, reason), {"game": game_id}
    return _correct(ruling, tournament.id, "void_tournament_game", change, details, moderating=True)


@transaction.atomic
def _correct(
    ruling: Ruling,
    tournament_id: UUID,
    action: str,
    change: Callable[[Work], None],
    details: Mapping[str, Any],
    *,
    moderating: bool = False,
) -> Consequences:
    with locked(tournament_id) as work:
        tournament = work.tournament
        if not moderating:
            access.require_director(ruling.staff, tournament)
        access.require_uninvolved(ruling.staff, tournament)
        if tournament.status == Status.CANCELLED:
            raise Conflict("wrong_status", "A cancelled tournament cannot be corrected.")

        before = Snapshot.of(tournament)
        change(work)
        if tournament.started_at and not tournament.has_rounds:
            arenas.recount(work)
        if tournament.status == Status.FINISHED:
            # It finishes again at once, unless there is now more to play. Its players have gone
            # home by then, and would all be no-shows if it simply ran on.
            tournament.status, tournament.paused_at = Status.PAUSED, heartbeat.time_on_the_clocks()
        progress.proceed(work)
        consequences = before.compared_with(Snapshot.of(tournament), applied=not ruling.preview)
        if ruling.fingerprint not in (None, consequences.fingerprint):
            detail = "The tournament has moved on since the preview. Preview the change again."
            raise Conflict("stale_preview", detail)
        audit.record(action, tournament, actor_id=ruling.staff.id, reason=ruling.reason, **details)
    if ruling.preview:
        transaction.set_rollback(True)
    return consequences


def _judge_again(work: Work, row: Pairing) -> None:
    row.is_overridden, row.score = False, None
    if row.games.filter(state=State.PLAYING).exists():
        row.save()  # It is judged when that game ends.
        return
    dropped_here = Entry.objects.filter(pk__in=row.absent, status=Entry.Status.NO_SHOW)
    left = selectors.leavers_of(work.tournament) - set(dropped_here.values_list("pk", flat=True))
    judged = matches.judge(work.tournament, row, left=left)
    if row.games.filter(state=State.COUNTED).exists():
        row.score = [judged.score[player] for player in row.players]
    if judged.next_game:
        row.opened_at = row.ends_at = None  # It gets a whole round's time again.
    _repair(work, row, judged.match, coming=judged.next_game)


def _repair(
    work: Work, row: Pairing, match: pairing.Match, *, coming: tuple[int, ...] | None = None
) -> None:
    """Stores the corrected match, and undoes the later ones that no longer follow from it."""
    tournament = work.tournament
    cleared = set(row.absent).intersection(coming or match.present)
    field.reinstate(work, list(Entry.objects.filter(pk__in=cleared, status=Entry.Status.NO_SHOW)))

    undone = pairing.correct(selectors.state_of(tournament), match).void
    keys = {each.key for each in undone}
    later = selectors.matches_of(tournament).filter(round__in={each.round for each in undone})
    void = [each for each in later if (each.round, each.number) in keys]
    matches.call_off(MatchGame.objects.filter(pairing__in=void))
    Pairing.objects.filter(pk__in=[each.pk for each in void]).update(is_void=True)
    # Missing a match that should never have been theirs is no fault of a player's.
    excused = _dropped_at(void).difference(match.absent)
    field.reinstate(work, list(Entry.objects.filter(pk__in=excused, status=Entry.Status.NO_SHOW)))

    matches.record(work, [(row, match)])
    concerned = Entry.objects.filter(pk__in={pk for each in [row, *void] for pk in each.players})
    work.tell(
        concerned,
        "corrected",
        say("A result in {tournament} was corrected: {table}.", tournament=tournament, table=row),
    )


def _dropped_at(rows: list[Pairing]) -> set[int]:
    """Not the absentees of a walkover, who had left before it was paired."""
    return {pk for row in rows if row.opened_at for pk in row.absent}


def _contested_match(work: Work, table: tuple[int, int]) -> Pairing:
    row = selectors.match_at(work.tournament, *table)
    if len(row.players) == 1:
        raise Conflict("bye", "A bye has no result to correct.")
    return row


def _game_of(row: Pairing, game_id: UUID) -> MatchGame:
    if game := row.games.exclude(state=State.VOID).filter(game=game_id).first():
        return game
    raise NotFound("No such game counts at that table.")
