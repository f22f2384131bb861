"""What each player lets others see and do."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.blocking.models import Block
from accounts.friends.models import Privacy
from accounts.friends.selectors import has_friend_among
from accounts.players import lock_active_player
from common.db.reads import Read


def privacy_of(player_id: UUID) -> Privacy:
    return Privacy.objects.filter(pk=player_id).first() or Privacy(player_id=player_id)


@transaction.atomic
def change(player_id: UUID, settings: Mapping[str, object]) -> Privacy:
    lock_active_player(player_id)
    privacy, _ = Privacy.objects.update_or_create(player_id=player_id, defaults=settings)
    return privacy


def takes_invitations(player_id: UUID, *, sent_by: UUID) -> bool:
    allowed = privacy_of(player_id).invitations
    if allowed == Privacy.Who.FRIENDS:
        return has_friend_among(player_id, [sent_by])
    return allowed == Privacy.Who.ANYONE


def watchable_by(viewer_id: UUID, player_ids: Collection[UUID]) -> set[UUID]:
    """Those of these players who let friends watch, and have no block to or from the viewer."""
    return set(_watchable_by(viewer_id, player_ids)) if player_ids else set()


@Read
def _watchable_by(viewer_id: UUID, player_ids: Collection[UUID]) -> QuerySet[Privacy, UUID]:
    player = OuterRef("player")
    between = Q(blocker=player, blocked=viewer_id) | Q(blocker=viewer_id, blocked=player)
    allowing = Privacy.objects.filter(player__in=player_ids, friends_may_watch=True)
    return allowing.exclude(Exists(Block.objects.filter(between))).values_list("pk", flat=True)
