"""What follows from a game's end happens in one transaction, exactly once."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from accounts import inbox
from common import clock
from common.db import lists
from common.db.reads import Read
from common.scheduling.faults import logged_and_skipped
from games.play import store
from games.play.models import Game, Seat
from games.play.signals import game_settled
from games.play.snapshots import GameSnapshot
from games.play.workers import duties

BATCH_SIZE = 100


def settle_due_games() -> None:
    """Each mode apart: a lesson's game is locked after its player, and a ranked game before."""
    now = clock.now()
    while due := _oldest_due(now):
        by_mode = defaultdict(list)
        for game_id, mode in due:
            by_mode[mode].append(game_id)
        for game_ids in by_mode.values():
            _settle_or_set_aside(game_ids)
        if len(due) < BATCH_SIZE:
            return


@transaction.atomic
def settle(*game_ids: UUID) -> None:
    """Leaves out any game that is live or already settled."""
    if not (stored := dict(_lock_unsettled(game_ids))):
        return
    games = [store.decode_game(stored[pk]) for pk in game_ids if pk in stored]
    Game.objects.filter(pk__in=stored).update(duty="", due_at=None, code="", settled_at=clock.now())
    seats = [seat for game in games for seat in _settled_seats(game)]
    outcome = ["is_settled", "place", "score", "misties_bought"]
    lists.upsert(seats, key=["game", "number"], fields=outcome)
    notices: list[inbox.Delivery] = []
    game_settled.send(Game, games=games, notices=notices)
    if notices:
        inbox.notify(notices)


def _settle_or_set_aside(game_ids: list[UUID]) -> None:
    """All together, or if that fails one at a time, so that a faulty game stops no other."""
    if len(game_ids) > 1:
        with logged_and_skipped("Settling together", f"{len(game_ids)} games"):
            settle(*game_ids)
            return
    for game_id in game_ids:
        with duties.faults_set_aside(game_id, Game.Duty.SETTLE):
            settle(game_id)


def _settled_seats(game: GameSnapshot) -> Iterator[Seat]:
    result = game.state.result if game.state else None
    for number, occupant in enumerate(game.seats):
        if occupant.player:
            yield Seat(
                game_id=game.id,
                number=number,
                player_id=occupant.player.id,
                is_settled=True,
                place=result.places[number] if result else None,
                score=result.scores[number] if result else None,
                misties_bought=game.state.misties_bought(number) if game.state else 0,
            )


@Read
def _oldest_due(by: datetime) -> QuerySet[Game, tuple[UUID, str]]:
    due = Game.objects.filter(duty=Game.Duty.SETTLE, due_at__lte=by).order_by("due_at")
    return due.values_list("pk", "mode")[:BATCH_SIZE]


@Read
def _lock_unsettled(game_ids: Collection[UUID]) -> QuerySet[Game, tuple[UUID, Any]]:
    """It waits for another worker. Skipping ahead would rate a player's games out of order."""
    unsettled = Game.objects.filter(pk__in=game_ids, duty=Game.Duty.SETTLE).order_by("pk")
    return unsettled.select_for_update(no_key=True).values_list("pk", "snapshot")
