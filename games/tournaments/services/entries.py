"""What players do about their own entries."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from accounts.auth.scopes import Scope, missing_scope
from accounts.models import Player
from accounts.players import lock_players, require_registered
from accounts.sanctions.services import sanctioned_among
from common import clock
from common.db import lists
from common.db.reads import Read
from common.refusals import Conflict, Forbidden, NotFound, Refusal
from common.wording import say
from economy import ledger
from games.ladders.selectors import busy_players
from games.play.selectors import live_games_of
from games.play.snapshots import GameSnapshot
from games.tournaments import selectors
from games.tournaments.models import Entry, HouseMoney, Tournament
from games.tournaments.services import arenas, field, limits, money, progress
from games.tournaments.services.locking import Work, locked

Status = Entry.Status


class Applicant(NamedTuple):
    player: Player
    may_spend: bool


# The player's entry and whether it is new, or why they have none.
Outcome = tuple[Entry, bool] | Refusal


def enter(player: Player, tournament_id: UUID, *, may_spend: bool = True) -> tuple[Entry, bool]:
    """The player's entry, and whether this call made it. If it is full they wait, unpaid."""
    require_registered(player)
    (outcome,) = enter_all([Applicant(player, may_spend)], tournament_id)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def enter_all(applicants: Sequence[Applicant], tournament_id: UUID) -> list[Outcome]:
    """First come, first served, in a fixed number of queries. A refusal touches no neighbour."""
    with locked(tournament_id) as work:
        tournament = work.tournament
        entries = _entries_for(tournament, [applicant.player for applicant in applicants])
        may_start = _lock_if_about_to_start(tournament, entries.keys())
        if tournament.takes_late_entries:
            _note_late_arrivals([entry for entry in entries.values() if entry.is_in])
        outsiders = [entry for entry in entries.values() if not _stands(entry)]
        refusals = _not_admitted(tournament, outsiders)
        newcomers = [
            e.player_id for e in outsiders if e.seed is None and e.player_id not in refusals
        ]
        free, unable_to_pay = field.free_places(tournament), {}
        if tournament.entry_fee and free > 0 and newcomers:
            unable_to_pay = ledger.unable_to_spend(newcomers, tournament.entry_fee)

        outcomes: list[Outcome] = []
        placed = []
        for player, may_spend in applicants:
            entry = entries[player.id]
            takes_place = not entry.is_paused
            has_room = free > 0 or not takes_place
            if _stands(entry):
                outcomes.append((entry, False))
            elif refusal := (
                refusals.get(player.id)
                or _not_placed(entry, may_spend=may_spend, is_full=not has_room)
                or (has_room and unable_to_pay.get(player.id))
            ):
                outcomes.append(refusal)
            else:
                _fill_in(entry, Status.ENTERED if has_room else Status.WAITING)
                outcomes.append((entry, True))
                placed.append(entry)
                free -= takes_place
        _give_places(work, placed)
        if may_start:
            progress.proceed(work)
            for entry in placed:
                entry.refresh_from_db(fields=["status", "seed"])
    return [_pointing_on(tournament, o) if isinstance(o, Refusal) else o for o in outcomes]


@transaction.atomic
def why_not_admitted(player: Player, tournament_id: UUID) -> Refusal | None:
    """What `enter` would have against the player now, given a free place and the fee."""
    tournament = selectors.tournament_with_id(tournament_id)
    entry = _entries_for(tournament, [player])[player.id]
    if _stands(entry):
        return None
    refusals = _not_admitted(tournament, [entry])
    if tournament.entry_fee and entry.seed is None:
        refusals = sanctioned_among([player.id], "wallet") | refusals
    return refusals.get(player.id)


def withdraw(player_id: UUID, tournament_id: UUID) -> None:
    """Does nothing if there is nothing to withdraw from. In an arena under way it is a pause."""
    with locked(tournament_id) as work:
        entry = work.tournament.entries.filter(player=player_id).first()
        if entry and entry.is_in and not work.tournament.is_over:
            if work.tournament.is_under_way and not work.tournament.has_rounds:
                arenas.pause(work, entry)
            else:
                field.take_out(work, entry, Status.WITHDRAWN)
            progress.proceed_soon(work)


def check_in(player_id: UUID, tournament_id: UUID) -> Entry:
    with locked(tournament_id) as work:
        entry = selectors.entry_of(work.tournament, player_id)
        if not entry.is_in:
            raise NotFound("You are not entered in this tournament.")
        if not (entry.is_checked_in or work.tournament.is_checking_in):
            raise Conflict("check_in_closed", "Check-in is not open.")
        entry.is_checked_in = True
        entry.save(update_fields=["is_checked_in"])
    return entry


def not_free_to_queue(player_ids: Collection[UUID]) -> dict[UUID, Refusal]:
    return {
        entry.player_id: Conflict(
            "already_playing",
            say(
                "You are playing in {tournament}. Ranked play can wait until you are out.",
                tournament=entry.tournament,
            ),
            tournament=entry.tournament_id,
        )
        for entry in selectors.entries_in_play(player_ids)
    }


def not_free_to_join(
    joins: Sequence[tuple[UUID, GameSnapshot]],
) -> dict[tuple[UUID, UUID], Refusal]:
    ours = [(player_id, game.id) for player_id, game in joins if game.terms.mode == "tournament"]
    busy = busy_players([player_id for player_id, _ in ours], ["ranked"])
    refusal = _already_playing(field.IN_RANKED_GAME)
    return {(player_id, game_id): refusal for player_id, game_id in ours if player_id in busy}


def conflict_of_interest(tournament: Tournament) -> set[UUID]:
    """Those who may not play: the director, and whoever put the house's coins up."""
    return {tournament.director_id, *_funders(tournament.pk)}


@Read
def _funders(tournament_id: UUID) -> QuerySet[HouseMoney, UUID]:
    return HouseMoney.objects.filter(tournament=tournament_id).values_list("added_by", flat=True)


def _entries_for(tournament: Tournament, players: Sequence[Player]) -> dict[UUID, Entry]:
    """Whoever has never entered gets one that is not yet stored."""
    stored = {e.player_id: e for e in _entries(tournament.pk, [player.id for player in players])}
    entries = {player.id: stored.get(player.id) or Entry() for player in players}
    for player in players:
        entries[player.id].tournament, entries[player.id].player = tournament, player
    return entries


@Read
def _entries(tournament_id: UUID, player_ids: Collection[UUID]) -> QuerySet[Entry]:
    return Entry.objects.filter(tournament=tournament_id, player__in=player_ids)


def _lock_if_about_to_start(tournament: Tournament, applicants: Collection[UUID]) -> bool:
    """A sit-and-go that these may fill will lock its whole field, so that is done now, in order."""
    if not tournament.is_filling or tournament.entrants + len(applicants) < tournament.places:
        return False
    entered = tournament.entries.filter(status=Status.ENTERED).values_list("player", flat=True)
    everyone = lock_players([*entered, *applicants])
    if tournament.entry_fee:
        ledger.lock_wallets(pk for pk, player in everyone.items() if not player.is_guest)
    return True


def _pointing_on(tournament: Tournament, refusal: Refusal) -> Refusal:
    """Whoever just missed a sit-and-go is told of the one that opened after it."""
    is_too_late = refusal.code in ("entry_closed", "tournament_full")
    if is_too_late and (following := selectors.open_in_series(tournament)):
        return Conflict(refusal.code, refusal.detail, next_tournament=following)
    return refusal


def _stands(entry: Entry) -> bool:
    return entry.is_in and entry.tournament.status != Tournament.Status.CANCELLED


def _not_admitted(tournament: Tournament, entries: Sequence[Entry]) -> dict[UUID, Refusal]:
    """Each with the first reason that applies. The others stay locked, so the answer holds."""
    if not entries:
        return {}
    refusals: dict[UUID, Refusal] = {}
    interested = conflict_of_interest(tournament)
    for entry in entries:
        try:
            _require_eligible(entry, interested)
        except Refusal as refusal:
            refusals[entry.player_id] = refusal
    if not (others := [entry.player_id for entry in entries if entry.player_id not in refusals]):
        return refusals

    lock_players(others)
    refusals = sanctioned_among(others, "tournaments") | refusals
    unseeded = [entry.player_id for entry in entries if entry.seed is None]
    refusals = limits.unqualified(tournament, unseeded) | refusals
    if tournament.is_under_way or tournament.starts_when_full:
        why_not = field.unavailable(tournament, others)
        refusals = {pk: _already_playing(why) for pk, why in why_not.items()} | refusals
    return refusals


def _already_playing(why: str) -> Refusal:
    if why == field.IN_RANKED_GAME:
        return Conflict("already_playing", "Finish or resign your ranked game first.")
    return Conflict("already_playing", "You are still playing in another tournament.")


def _require_eligible(entry: Entry, interested: Collection[UUID]) -> None:
    require_registered(entry.player)
    if not entry.tournament.takes_entries:
        raise Conflict("entry_closed", "This tournament takes no more entries.")
    if entry.status == Status.DISQUALIFIED:
        raise Forbidden("disqualified", "You were disqualified from this tournament.")
    if entry.is_kept_out:
        raise Forbidden("withdrawn_by_director", "The director has withdrawn you from this arena.")
    if entry.player_id in interested:
        raise Forbidden("own_event", "Nobody enters a tournament that they direct or fund.")


def _not_placed(entry: Entry, *, may_spend: bool, is_full: bool) -> Refusal | None:
    """Why one who is admitted gets neither a place nor a turn on the waiting list."""
    tournament = entry.tournament
    if entry.seed is None and tournament.entry_fee and not may_spend:
        return missing_scope(Scope.SPEND)
    if is_full and (tournament.is_under_way or not tournament.keeps_waiting_list):
        return Conflict("tournament_full", "Every place is taken.")
    return None


def _fill_in(entry: Entry, status: Entry.Status) -> None:
    entry.status, entry.entered_at = status, clock.now()
    entry.is_checked_in = entry.tournament.is_checking_in
    if entry.seed is None:  # Whoever returns to the field paid when they first entered.
        entry.fee, entry.is_invited = entry.tournament.entry_fee, False
        entry.signed_up_at = entry.entered_at


def _give_places(work: Work, entries: Sequence[Entry]) -> None:
    lists.upsert([entry for entry in entries if entry.pk])
    Entry.objects.bulk_create([entry for entry in entries if not entry.pk])
    money.charge_fees(work, [e for e in entries if e.status == Status.ENTERED and e.seed is None])
    if entries and work.tournament.is_under_way:
        field.bring_into_play(work, entries)
        progress.proceed_soon(work)


def _note_late_arrivals(entries: Sequence[Entry]) -> None:
    """Their table went ahead without them, but they are here: do not drop them when it ends."""
    if not entries:
        return
    missed = {
        seat.player.id
        for game in live_games_of([entry.player_id for entry in entries], ["tournament"])
        for seat in game.seats
        if game.state and seat.player and not seat.joined
    }
    late = [entry for entry in entries if entry.player_id in missed]
    for entry in late:
        entry.entered_at = clock.now()
    lists.upsert(late, fields=["entered_at"])
