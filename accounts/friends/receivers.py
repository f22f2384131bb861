from typing import Any
from uuid import UUID

from django.dispatch import receiver

from accounts.blocking.signals import player_blocked
from accounts.friends import links, services
from accounts.models import Player
from accounts.sanctions.models import Scope
from accounts.signals import player_deleted, player_sanctioned


@receiver(player_blocked)
def end_friendship(blocker_id: UUID, blocked_id: UUID, **_: Any) -> None:
    services.end_between(blocker_id, blocked_id)


@receiver(player_sanctioned)
def end_requests_of_the_banned(player: Player, scope: str, **_: Any) -> None:
    if scope == Scope.SIGN_IN:
        services.end_requests(player.id)
        links.withdraw(player.id)


@receiver(player_deleted)
def forget_friends(player: Player, **_: Any) -> None:
    services.forget(player.id)
    links.withdraw(player.id)
