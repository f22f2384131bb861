from collections.abc import Collection, Iterable
from typing import Any, cast, get_args
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery

from accounts.shapes import PlayerRef
from common import clock
from common.db.reads import Read
from common.refusals import Conflict
from games import rules
from games.play import pace, store
from games.play.models import LIVE, Game, Seat
from games.play.snapshots import PUBLIC_MODES, GameSnapshot, Step
from games.rules import Mode, Record, RulesetName


class GameRecord(Record, frozen=True, kw_only=True):
    """All that is needed to play a game again. `meldhouse verify` checks one."""

    id: UUID
    ruleset: RulesetName
    mode: Mode
    players: list[PlayerRef | None]


def seats_of(player_id: UUID, statuses: Collection[str] = ()) -> QuerySet[Seat]:
    seats = Seat.objects.filter(player=player_id)
    if statuses:
        seats = seats.filter(game__status__in=statuses)
    if statuses and Game.Status.FINISHED not in statuses:
        # Implied, but indexed, so that the player's whole history is not walked.
        seats = (
            seats.filter(is_settled=False)
            if set(statuses) <= set(LIVE)
            else seats.filter(place=None)
        )
    return seats


def games_due_soon() -> QuerySet[Game]:
    """A range of an index, which leaves out the correspondence games that are far from due."""
    soon = clock.now() + pace.SHORTEST_CORRESPONDENCE_TURN
    return Game.objects.filter(duty__in=Game.Duty.values, due_at__lt=soon)


def unsettled_public_games() -> QuerySet[Game]:
    """None of them has a creator. Saying so lets the index pass over all other live games."""
    return Game.objects.filter(creator=None, mode__in=PUBLIC_MODES, settled_at=None)


def live_games_of(player_ids: Iterable[UUID], modes: Collection[Mode] = ()) -> list[GameSnapshot]:
    """The live games at which any of these players has a seat. See `GameSnapshot.is_playing`."""
    stored = dict(_live_games(player_ids, modes or get_args(Mode)))
    return [store.decode_game(stored[game_id]) for game_id in sorted(stored)]


def unsettled_seats(player_ids: Iterable[UUID], games: Q) -> QuerySet[Seat]:
    """At games that meet the condition.

    With a join, PostgreSQL would scan every game for as long as its statistics say there are few.
    """
    game = Game.objects.filter(games, pk=OuterRef("game")).values("pk")
    return Seat.objects.filter(player__in=player_ids, is_settled=False, game=Subquery(game))


@Read
def _live_games(player_ids: Iterable[UUID], modes: Collection[Mode]) -> QuerySet[Seat, Any]:
    live = unsettled_seats(player_ids, Q(status__in=LIVE, mode__in=modes))
    return live.values_list("game", "game__snapshot")


def games_in_play(
    player_ids: Collection[UUID], modes: Collection[Mode] = ()
) -> dict[UUID, list[GameSnapshot]]:
    """For each of these players, the games that they are playing, oldest first."""
    playing: dict[UUID, list[GameSnapshot]] = {player_id: [] for player_id in player_ids}
    for game in live_games_of(player_ids, modes) if player_ids else ():
        for seat in game.seats:
            if seat.player and seat.player.id in playing and game.is_playing(seat.player.id):
                playing[seat.player.id].append(game)
    return playing


def record_of(game: GameSnapshot) -> GameRecord:
    return records_of([game])[game.id]


def records_of(games: Collection[GameSnapshot]) -> dict[UUID, GameRecord]:
    """A record's `moves` are read as they are gone through, so that can be done only once."""
    histories = store.histories_of(games)
    return {game.id: _record(game, histories[game.id]) for game in games}


def _record(game: GameSnapshot, steps: Iterable[Step]) -> GameRecord:
    state = game.state
    if state is None or state.result is None:
        raise Conflict("not_finished", "A game has a record only once it is finished.")
    return GameRecord(
        id=game.id,
        ruleset=game.terms.ruleset,
        mode=game.terms.mode,
        players=[occupant.player for occupant in game.seats],
        seed=state.seed.hex(),
        commitment=rules.commitment(state.seed),
        terms=game.terms,
        seats=len(game.seats),
        position=game.position,
        moves=cast(Any, (move for step in steps for move in step.moves)),
        result=state.result,
    )
