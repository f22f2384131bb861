"""A long history is renamed a batch at a time. Until then, its readers put the new name in."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from accounts.models import Player
from accounts.shapes import PlayerRef, shown_columns
from common.db.reads import Read
from games.play import transitions
from games.play.snapshots import GameSnapshot


def with_present_names(games: Sequence[GameSnapshot]) -> list[GameSnapshot]:
    """A live game is renamed at once, so only those that have ended cost a query."""
    ended = [game for game in games if not game.is_live]
    people = {seat.player.id for game in ended for seat in game.seats if seat.player}
    present = {row[0]: PlayerRef.of_row(*row) for row in _players(people)} if people else {}

    def corrected(game: GameSnapshot) -> GameSnapshot:
        for number, seat in enumerate(game.seats):
            if seat.player and (player := present[seat.player.id]).name != seat.player.name:
                game = transitions.renamed(game, number, player)
        return game

    return [game if game.is_live else corrected(game) for game in games]


@Read
def _players(player_ids: Collection[UUID]) -> QuerySet[Player, Any]:
    return Player.objects.filter(pk__in=player_ids).values_list(*shown_columns())
