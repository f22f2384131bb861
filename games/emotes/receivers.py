from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import player_deleted
from games.emotes.models import Mute


@receiver(player_deleted)
def forget_mutes(player: Player, **_: Any) -> None:
    Mute.objects.filter(Q(player=player) | Q(muted=player)).delete()
