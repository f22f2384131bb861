from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import player_registered
from operations.reports.journeys import note_step
from operations.reports.models import Journey


@receiver(player_registered)
def note_registration(player: Player, **_: Any) -> None:
    note_step(Journey.objects.filter(pk=player.pk), "registered")
