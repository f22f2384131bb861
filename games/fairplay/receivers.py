from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import player_deleted, player_moderating
from games.fairplay import involvement, reports
from games.fairplay.evidence import history, stalling
from games.fairplay.models import PositionCheck
from games.play.signals import deadlines_enforced, game_settled, position_set_up
from games.play.snapshots import Change, GameSnapshot


@receiver(player_deleted)
def erase_words(player: Player, **_: Any) -> None:
    reports.erase_words_of(player)


@receiver(player_moderating)
def protect_reporters(staff: Player, player: Player, **_: Any) -> None:
    involvement.require_not_accused_by(staff, player)


@receiver(game_settled)
def note_appearances(games: list[GameSnapshot], **_: Any) -> None:
    history.note_appearances(games)


@receiver(deadlines_enforced)
def note_stalls(changes: list[Change], **_: Any) -> None:
    stalling.note_stalls(changes)


@receiver(position_set_up)
def check_position_later(game: GameSnapshot, **_: Any) -> None:
    PositionCheck.objects.create(game_id=game.id)
