"""Deleting an account. Its row stays, under a made-up name, so that games and books stay whole."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef

from accounts import retries
from accounts.auth import tokens
from accounts.models import Device, Erasure, FormerName, Player
from accounts.names import name_copies
from accounts.names.spelling import generated_name
from accounts.players import announce_name, lock_player
from accounts.signals import erasure_ending, player_deleted, player_deleting
from common import audit, clock
from common.refusals import Forbidden
from common.scheduling.sweeps import hurry_on_commit

# Work that had already read the open account may store things for about this long afterwards.
STRAGGLERS = timedelta(minutes=1)
GUESTS_AT_ONCE = 2000


def delete_account(player_id: UUID, *, actor_id: UUID | None, reason: str = "") -> None:
    """Closes the account, then takes it out of play. A sweep finishes whatever is left.

    These are separate transactions, because tournaments and ladders are locked before players.
    """
    _close(player_id, actor_id, reason)
    retries.run_due(Erasure.objects.filter(pk=player_id, is_announced=False), _advance)


def delete_abandoned_guests() -> None:
    """A guest with no sign-in left can never come back."""
    old_guests = Player.objects.filter(
        is_guest=True, deleted_at=None, created_at__lt=clock.now() - tokens.REFRESH_LIFETIME
    )
    abandoned = old_guests.filter(~Exists(Device.objects.filter(player=OuterRef("pk"))))
    for player_id in list(abandoned.values_list("pk", flat=True)[:GUESTS_AT_ONCE]):
        with transaction.atomic():
            _close(player_id, None, "An abandoned guest")
            # Nobody asked for this, so the name may wait out the day that an answer is kept.
            Erasure.objects.filter(pk=player_id).update(is_searched=True)


def continue_erasures() -> None:
    retries.run_due(Erasure.objects.all(), _advance)


@transaction.atomic
def _close(player_id: UUID, actor_id: UUID | None, reason: str) -> None:
    player = lock_player(player_id)
    if player.deleted_at:
        return
    if player.is_staff:
        raise Forbidden("player_is_staff", "An administrator must first take away the staff roles.")
    player_deleting.send(Player, player=player)
    player.name, player.email, player.email_verified_at = generated_name("Deleted"), "", None
    player.is_active, player.deleted_at, player.last_login = False, clock.now(), None
    player.avatar = player.card_back = player.table = player.country = ""
    player.set_unusable_password()
    player.save()
    FormerName.objects.filter(player=player).delete()
    tokens.revoke(player.devices.all())
    Erasure.objects.create(player=player)
    audit.record("delete_account", player, actor_id=actor_id, reason=reason)


def _advance(erasure: Erasure) -> None:
    player, row = erasure.player, Erasure.objects.filter(pk=erasure.pk)
    assert player.deleted_at is not None
    if not erasure.is_announced:
        _replace_name(player)
        with transaction.atomic():
            if row.filter(is_announced=False).update(is_announced=True, due_at=clock.now()):
                player_deleted.send(Player, player=player)
                hurry_on_commit("accounts.tasks.continue_erasures")
    elif not erasure.is_searched:
        name_copies.erase_unindexed(player, since=player.created_at - STRAGGLERS)
        row.update(is_searched=True, due_at=player.deleted_at + STRAGGLERS)
    else:
        _replace_name(player)
        name_copies.erase_unindexed(player, since=player.deleted_at - STRAGGLERS)
        with transaction.atomic():
            erasure_ending.send(Player, player=player)
            row.delete()


def _replace_name(player: Player) -> None:
    announce_name(player.id)
    name_copies.erase_indexed(player)
