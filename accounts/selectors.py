from uuid import UUID

from accounts.models import Player
from common.refusals import NotFound


def player_or_404(player_id: UUID, *, active_only: bool = False) -> Player:
    """A deleted account is found too, unless `active_only`: its games and entries remain."""
    player = Player.objects.filter(pk=player_id).first()
    if player is None or player.key or (active_only and not player.is_active):
        raise NotFound("There is no such player.")
    return player
