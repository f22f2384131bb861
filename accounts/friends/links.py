"""A player's invitation link, which gets its holder past their privacy settings for a day."""

import secrets
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from accounts.blocking.selectors import blocks_among
from accounts.friends.models import InviteLink
from accounts.players import lock_active_player
from common import clock
from common.db.pruning import delete_older
from common.refusals import NotFound

LASTS = timedelta(days=1)


@transaction.atomic
def share(player_id: UUID) -> InviteLink:
    """A link that still works keeps its code, and lasts a day from now."""
    player, now = lock_active_player(player_id), clock.now()
    link = InviteLink.objects.filter(player=player, at__gt=now - LASTS).first()
    link = InviteLink(player=player, code=link.code if link else secrets.token_hex(12), at=now)
    link.save()
    return link


def withdraw(player_id: UUID) -> None:
    InviteLink.objects.filter(player=player_id).delete()


def expiry_of(link: InviteLink) -> datetime:
    return link.at + LASTS


def link_or_404(code: str, holder_id: UUID) -> InviteLink:
    """To a player whom its owner has blocked, it looks expired."""
    working = InviteLink.objects.filter(at__gt=clock.now() - LASTS, player__is_active=True)
    link = working.select_related("player").filter(code=code).first()
    if link is None or (link.player_id, holder_id) in blocks_among([link.player_id, holder_id]):
        raise NotFound("That link has expired. Ask for a new one.")
    return link


def forget_expired() -> None:
    delete_older(InviteLink.objects.all(), clock.now() - LASTS)
