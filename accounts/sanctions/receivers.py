from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models.signals import pre_save
from django.dispatch import receiver

from accounts.identities.models import Identity
from accounts.models import Player, Token
from accounts.sanctions import evasion, sign_ins
from accounts.sanctions.models import Scope
from accounts.sanctions.services import sanctioned_among
from accounts.signals import (
    email_changed,
    name_chosen,
    player_deleting,
    player_registered,
    player_sanctioned,
    players_refreshing,
)
from common.refusals import Forbidden


@receiver(pre_save, sender=Token)
def refuse_tokens_to_the_barred(instance: Token, **_: Any) -> None:
    sign_ins.require_may_hold(instance)


@receiver(players_refreshing)
def refuse_refreshes_to_the_barred(player_ids: Collection[UUID], **_: Any) -> dict[UUID, Forbidden]:
    """A refresh holds its device's lock, which `suspend` waits for."""
    return sanctioned_among(player_ids, Scope.SIGN_IN)


@receiver(player_sanctioned)
def suspend_tokens(player: Player, scope: str, **_: Any) -> None:
    if scope == Scope.SIGN_IN:
        sign_ins.suspend(player)


@receiver(player_deleting)
def keep_marks(player: Player, **_: Any) -> None:
    evasion.mark(player)


@receiver(name_chosen)
def refuse_marked_name(player: Player, name: str, **_: Any) -> None:
    evasion.require_name_free(name, player)


@receiver([player_registered, email_changed])
def refuse_marked_email(player: Player, **_: Any) -> None:
    evasion.require_email_free(player)


@receiver(pre_save, sender=Identity)
def refuse_marked_identity(instance: Identity, **_: Any) -> None:
    evasion.require_identity_free(instance)
