from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import player_deleted, player_moderating
from games.fairplay import involvement, reports
from games.fairplay.evidence import examination, history, stalling
from games.fairplay.models import Flag, PositionCheck
from games.fairplay.screening import screenings
from games.ladders.models import Season
from games.ladders.signals import rewards_coming, suspects_wanted
from games.play.signals import deadlines_enforced, game_settled, position_set_up
from games.play.snapshots import Change, GameSnapshot
from games.tournaments.models import Tournament
from games.tournaments.signals import tournament_ended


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


@receiver(rewards_coming)
def examine_the_last_games(season: Season, **_: Any) -> bool:
    examination.examine_play()
    return screenings.screen_season_winners(season)


@receiver(tournament_ended)
def screen_prize_winners(tournament: Tournament, **_: Any) -> None:
    screenings.screen_prize_winners(tournament)


@receiver(suspects_wanted)
def name_the_flagged(player_ids: Collection[UUID], **_: Any) -> set[UUID]:
    flagged = Flag.objects.filter(status=Flag.Status.OPEN, players__in=player_ids)
    return set(flagged.values_list("players", flat=True))
