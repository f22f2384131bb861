from typing import Any

from django.dispatch import receiver

from accounts.models import Player
from accounts.signals import erasure_ending, items_chosen, player_deleted
from economy.shop import owning
from economy.shop.models import Ownership


@receiver(items_chosen)
def require_owned(player: Player, slugs: dict[str, str], **_: Any) -> None:
    for slot, slug in slugs.items():
        owning.keep_to_wear(player.id, slot, slug)


@receiver([player_deleted, erasure_ending])
def forget_items(player: Player, **_: Any) -> None:
    Ownership.objects.filter(player=player).delete()
