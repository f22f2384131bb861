from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import erasure_ending, player_deleted
from games.lessons import selectors, services
from games.play.signals import game_settled, script_wanted
from games.play.snapshots import GameSnapshot
from games.rules import Move


@receiver(script_wanted)
def play_for_the_tutor(game: GameSnapshot, **_: Any) -> list[Move]:
    return selectors.scripted_turn(game)


@receiver(game_settled)
def save_progress(games: list[GameSnapshot], **_: Any) -> None:
    for game in games:
        services.save_progress(game)


@receiver([player_deleted, erasure_ending])
def forget_progress(player: Player, **_: Any) -> None:
    services.forget(player.id)
