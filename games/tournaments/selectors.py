from collections import Counter
from collections.abc import Collection, Iterable
from uuid import UUID

from django.db.models import Count, Q, QuerySet, prefetch_related_objects

from accounts.shapes import PlayerRef, shown_columns
from common.db.reads import Read
from common.refusals import NotFound
from games.ladders import selectors as ladders
from games.play.selectors import games_in_play
from games.play.snapshots import GameSnapshot
from games.tournaments import pairing
from games.tournaments.models import Entry, MatchGame, Pairing, Standing, Tournament
from games.tournaments.shapes import (
    BracketBox,
    PairingView,
    Roster,
    TournamentRef,
    TournamentSeat,
)

_GONE = {
    Entry.Status.WITHDRAWN.value: pairing.Status.WITHDRAWN,
    Entry.Status.NO_SHOW.value: pairing.Status.WITHDRAWN,
    Entry.Status.DISQUALIFIED.value: pairing.Status.DISQUALIFIED,
}


def tournament_with_id(tournament_id: UUID) -> Tournament:
    return _only(Tournament.objects.select_related("director").filter(pk=tournament_id))


def lock_tournament(tournament_id: UUID) -> Tournament:
    return _only(_lock_with_id(tournament_id))


@Read
def _lock_with_id(tournament_id: UUID) -> QuerySet[Tournament]:
    return Tournament.objects.filter(pk=tournament_id).select_for_update(no_key=True)


def _only(tournaments: Iterable[Tournament]) -> Tournament:
    for tournament in tournaments:
        return tournament
    raise NotFound("There is no such tournament.")


def tournament_of(game_id: UUID) -> Tournament | None:
    return Tournament.objects.filter(pairings__games__game=game_id).first()


def open_in_series(tournament: Tournament) -> UUID | None:
    """The sit-and-go that now takes entries in this one's stead, which may be itself."""
    if tournament.series is None:
        return None
    waiting = Tournament.objects.filter(series=tournament.series, status=Tournament.Status.OPEN)
    return waiting.values_list("pk", flat=True).first()


def plays_in(tournament: Tournament, player_id: UUID) -> bool:
    """Whether they have a place, are waiting for one, or were ever in the field."""
    entry = tournament.entries.filter(player=player_id).first()
    return entry is not None and (entry.is_in or entry.seed is not None)


def entry_of(tournament: Tournament, player_id: UUID) -> Entry:
    if entry := tournament.entries.select_related("player").filter(player=player_id).first():
        return entry
    raise NotFound("There is no such entry in this tournament.")


def entries_of(player_id: UUID) -> QuerySet[Entry]:
    return Entry.objects.filter(player=player_id).select_related("tournament", "player")


def current_entries(player_id: UUID) -> list[Entry]:
    """In tournaments that are yet to start or to end."""
    live = [Tournament.Status.OPEN, Tournament.Status.RUNNING, Tournament.Status.PAUSED]
    entries = entries_of(player_id).filter(tournament__status__in=live)
    return [entry for entry in entries if entry.is_in or entry.is_out_of_arena]


def unpaid_wins(player_id: UUID) -> QuerySet[Entry]:
    return entries_of(player_id).filter(standing__prize__gt=0, tournament__prizes_paid_at=None)


def count_entrants(tournament: Tournament) -> int:
    return sum(count for _, count in _entrants_by_status(tournament.pk))


def count_places_taken(tournament: Tournament) -> int:
    if not tournament.has_rounds:
        return count_entrants(tournament)
    counts = Counter[str](dict(_entrants_by_status(tournament.pk)))
    return counts[Entry.Status.ENTERED] + counts[Entry.Status.PLAYING]


@Read
def _entrants_by_status(tournament_id: UUID) -> QuerySet[Entry, tuple[str, int]]:
    is_entrant = Q(status=Entry.Status.ENTERED) | Q(seed__isnull=False)
    entrants = Entry.objects.filter(is_entrant, tournament=tournament_id)
    return entrants.values_list("status").annotate(Count("pk"))


def field_of(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(seed__isnull=False)


def playing_in(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(status=Entry.Status.PLAYING)


def leavers_of(tournament: Tournament) -> set[int]:
    """Those who forfeit whatever they have still to play. A pause in an arena forfeits nothing."""
    if not tournament.has_rounds:
        return set()
    return set(tournament.entries.filter(status__in=_GONE).values_list("pk", flat=True))


def roster_of(entries: QuerySet[Entry]) -> Roster:
    rows = entries.values_list("pk", *shown_columns("player__"))
    return {pk: PlayerRef.of_row(*shown) for pk, *shown in rows}


def ratings_for(tournament: Tournament, player_ids: Collection[UUID]) -> dict[UUID, int]:
    """On the tournament's ladder. Whoever has no rated game there is left out."""
    ladder = ladders.ladder_named(tournament.ladder_slug)
    rated = [pk for pk, games in ladders.rated_games(player_ids, ladder).items() if games]
    return ladders.ratings_on(ladder, rated)


def matches_of(tournament: Tournament) -> QuerySet[Pairing]:
    return tournament.pairings.filter(is_void=False)


def open_matches(tournament: Tournament) -> QuerySet[Pairing]:
    return matches_of(tournament).filter(places__isnull=True)


def match_at(tournament: Tournament, round_number: int, number: int) -> Pairing:
    if row := matches_of(tournament).filter(round=round_number, number=number).first():
        return row
    raise NotFound("There is no such table.")


def live_games(tournament: Tournament) -> QuerySet[MatchGame]:
    """Those not yet counted, which includes any that ended a moment ago."""
    at_open_matches = MatchGame.objects.filter(pairing__in=open_matches(tournament))
    return at_open_matches.filter(state=MatchGame.State.PLAYING)


def live_game_ids(tournament: Tournament) -> list[UUID]:
    return list(live_games(tournament).values_list("game", flat=True))


def state_of(tournament: Tournament) -> pairing.TournamentState:
    entries = field_of(tournament).order_by("seed").values_list("pk", "status")
    rows = matches_of(tournament).order_by("round", "number")
    return pairing.TournamentState(
        tournament.plan,
        [pairing.Entrant(pk, _GONE.get(status, pairing.Status.PLAYING)) for pk, status in entries],
        [
            pairing.Match(at, number, tuple(players), places and tuple(places), frozenset(absent))
            for at, number, players, places, absent in rows.values_list(
                "round", "number", "players", "places", "absent"
            )
        ],
    )


def standings_of(tournament: Tournament) -> QuerySet[Standing]:
    return tournament.standings.select_related("entry__player").order_by("position")


def winners_of(tournament: Tournament) -> QuerySet[Standing, UUID]:
    """The players whose final standings earn coins or an item, best first."""
    places = max((prize["places"] for prize in tournament.prize_items), default=0)
    won = tournament.standings.filter(Q(prize__gt=0) | Q(is_contending=True, rank__lte=places))
    return won.order_by("position").values_list("entry__player", flat=True)


def pairing_views(tournament: Tournament, matches: Iterable[Pairing]) -> list[PairingView]:
    rows = list(matches)
    prefetch_related_objects(rows, "games")
    roster = roster_of(Entry.objects.filter(pk__in={pk for row in rows for pk in row.players}))
    is_running = tournament.status == Tournament.Status.RUNNING
    return [PairingView.of(row, roster, is_running=is_running) for row in rows]


def bracket_of(tournament: Tournament) -> list[BracketBox]:
    """Empty before the start, and for a format with no knockout."""
    if not (tournament.started_at and tournament.plan.has_bracket):
        return []
    roster = roster_of(field_of(tournament))
    boxes = tournament.plan.bracket(state_of(tournament))
    return [BracketBox.of(box, roster) for box in boxes]


@Read
def entries_in_play(player_ids: Collection[UUID]) -> QuerySet[Entry]:
    playing = Entry.objects.filter(player__in=player_ids, status=Entry.Status.PLAYING)
    return playing.select_related("tournament", "standing")


def current_seats(player_ids: Collection[UUID]) -> dict[UUID, TournamentSeat]:
    """For those of these players who are playing in a tournament."""
    entries = entries_in_play(player_ids)
    playing = games_in_play([entry.player_id for entry in entries], ["tournament"])
    games = {player_id: theirs[0] for player_id, theirs in playing.items() if theirs}
    played = _match_games([game.id for game in games.values()]) if games else []
    rows = {each.game_id: each.pairing for each in played}
    seats = {}
    for entry in entries:
        game = games.get(entry.player_id)
        seats[entry.player_id] = _seat(entry, game, rows.get(game.id) if game else None)
    return seats


@Read
def _match_games(game_ids: list[UUID]) -> QuerySet[MatchGame]:
    return MatchGame.objects.filter(game__in=game_ids).select_related("pairing")


def _seat(entry: Entry, game: GameSnapshot | None, row: Pairing | None) -> TournamentSeat:
    tournament, standing = entry.tournament, getattr(entry, "standing", None)
    return TournamentSeat(
        tournament=TournamentRef.of(tournament),
        status=Tournament.Status(tournament.status),
        round=row.round if row else tournament.round,
        table=row.number if row else None,
        game=game.id if game else None,
        deadline=game.shown_deadline if game else None,
        next_round_at=tournament.shown_next_round_at,
        rank=standing.rank if standing else None,
        points=standing.points if standing else 0,
    )
