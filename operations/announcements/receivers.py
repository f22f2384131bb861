from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import player_deleted
from operations.announcements import messages


@receiver(player_deleted)
def forget_messages(player: Player, **_: Any) -> None:
    messages.forget(player.id)
