from datetime import timedelta
from typing import Any
from uuid import UUID

from django.dispatch import receiver

from accounts.blocking.signals import player_blocked
from accounts.friends.signals import games_wanted
from accounts.models import Player
from accounts.sanctions.models import Scope
from accounts.signals import player_deleted, player_dressed, player_renamed, player_sanctioned
from common.uptime.heartbeat import service_resumed
from games.play import interventions, selectors
from games.play.starting import invitations
from games.play.viewing import friends
from games.play.workers import outages
from games.rules import Mode

BARRED_MODES: dict[str, list[Mode]] = {
    Scope.SIGN_IN: ["demo", "exhibition", "ranked", "tournament"],
    Scope.RANKED: ["ranked"],
    Scope.TOURNAMENTS: ["tournament"],
}


@receiver(service_resumed)
def give_time_back(gap: timedelta, **_: Any) -> None:
    outages.give_back(gap)


@receiver(player_renamed)
def rename_in_games(player: Player, resume_at: UUID | None, **_: Any) -> UUID | None:
    return interventions.rename_everywhere(player, resume_at)


@receiver(player_dressed)
def show_what_they_wear(player: Player, **_: Any) -> None:
    interventions.show_in_live_games(player)


@receiver(games_wanted)
def say_who_is_playing(viewer_id: UUID, player_ids: set[UUID], **_: Any) -> dict[UUID, UUID | None]:
    return friends.games_of(viewer_id, player_ids)


@receiver(player_blocked)
def decline_their_invitations(blocker_id: UUID, blocked_id: UUID, **_: Any) -> None:
    invitations.decline_all(blocker_id, blocked_id)


@receiver(player_sanctioned)
def eject(player: Player, scope: str, **_: Any) -> None:
    """Takes a sanctioned player out of the games that they may no longer play, as if resigning."""
    if modes := BARRED_MODES.get(scope):
        games = selectors.live_games_of([player.id], modes)
        interventions.remove_player(player.id, [game.id for game in games])


@receiver(player_deleted)
def leave_games(player: Player, **_: Any) -> None:
    interventions.remove_player(player.id, [t.id for t in selectors.live_games_of([player.id])])
