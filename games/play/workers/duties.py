"""How workers go through the games that are due."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from functools import cache
from itertools import compress
from uuid import UUID

from common.db.prepared import Row
from common.db.reads import Read
from common.scheduling.faults import logged_and_skipped
from games.play import store
from games.play.models import Game
from games.play.snapshots import Change, GameSnapshot


def faults_set_aside(game_id: UUID, duty: Game.Duty) -> AbstractContextManager[None]:
    return logged_and_skipped(
        f"The {duty} duty", game_id, postpone=lambda pk: [Game.objects.filter(pk=pk, duty=duty)]
    )


def due_games(duty: Game.Duty, by: datetime, batch_size: int) -> Iterator[list[GameSnapshot]]:
    """Oldest first. A game that stays due, as a locked one does, is left to the next sweep."""
    previous: list[Row] = []
    while (batch := _oldest_due(duty, batch_size)(by)) and batch != previous:
        games = []
        for game_id, stored in batch:
            with faults_set_aside(game_id, duty):
                games.append(store.decode_game(stored))
        yield games
        if len(batch) < batch_size:
            return
        previous = batch


@cache
def _oldest_due(duty: Game.Duty, most: int) -> Read[datetime, Row]:
    games = Game.objects.filter(duty=duty).order_by("due_at").values_list("pk", "snapshot")
    return Read(lambda by: games.filter(due_at__lte=by)[:most])


def change_each(
    games: list[GameSnapshot], duty: Game.Duty, decide: Callable[[GameSnapshot], Change | None]
) -> list[Change]:
    """Saves and gives what `decide` makes of each game, unless a move gets there first."""
    changes = []
    for game in games:
        with faults_set_aside(game.id, duty):
            if change := decide(game):
                changes.append(change)
    return list(compress(changes, store.save(changes)))
