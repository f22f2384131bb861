from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import player_deleted
from games.analysis import asking


@receiver(player_deleted)
def forget_what_they_asked_for(player: Player, **_: Any) -> None:
    asking.forget_asker(player.id)
