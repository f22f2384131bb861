from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import erasure_ending, player_deleted
from games.fairplay.signals import game_voided
from games.play.signals import game_settled
from games.play.snapshots import GameSnapshot
from games.statistics import counting


@receiver(game_settled)
def count_games(games: list[GameSnapshot], **_: Any) -> None:
    counting.count_settled(games)


@receiver(game_voided)
def uncount_game(game: GameSnapshot, **_: Any) -> None:
    counting.remove_later(game.id)


@receiver([player_deleted, erasure_ending])
def forget_statistics(player: Player, **_: Any) -> None:
    counting.forget(player.id)
