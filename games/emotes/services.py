from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.players import lock_player
from accounts.selectors import player_or_404
from common.refusals import Conflict, Refusal
from common.wording import say
from economy.shop import owning
from economy.shop.models import Item
from games.emotes.models import Emote, Mute

MOST_MUTES = 1000


def emotes_in_use() -> QuerySet[Emote]:
    return Emote.objects.filter(is_in_use=True).select_related("pack")


def emotes_of(player_id: UUID) -> QuerySet[Emote]:
    packs = Item.objects.filter(owning.owned_by(player_id))
    return emotes_in_use().filter(Q(pack=None) | Q(pack__in=packs))


@transaction.atomic
def mute(player_id: UUID, muted_id: UUID | None) -> None:
    """With None, it mutes everyone."""
    if muted_id == player_id:
        raise Refusal("not_for_oneself", "You cannot mute yourself.")
    lock_player(player_id)
    if muted_id:
        player_or_404(muted_id, active_only=True)
        if Mute.objects.filter(player=player_id).exclude(muted=muted_id).count() >= MOST_MUTES:
            detail = say("You can mute at most {most:,} players.", most=MOST_MUTES)
            raise Conflict("too_many_mutes", detail)
    Mute.objects.get_or_create(player_id=player_id, muted_id=muted_id)


def unmute(player_id: UUID, muted_id: UUID | None) -> None:
    Mute.objects.filter(player=player_id, muted=muted_id).delete()
