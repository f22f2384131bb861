from uuid import UUID

from django.db import transaction

from accounts.blocking.models import Block
from accounts.blocking.selectors import blocks_among, blocks_by
from accounts.blocking.signals import player_blocked
from accounts.players import lock_players
from common.refusals import Conflict, NotFound, Refusal
from common.wording import say

# Without a cap, a player could climb a ladder by blocking everyone who might beat them.
MAX_BLOCKS = 100


@transaction.atomic
def block(blocker_id: UUID, blocked_id: UUID) -> Block:
    """The other player is never told."""
    if blocker_id == blocked_id:
        raise Refusal("not_for_oneself", "You cannot block yourself.")
    # Both, so that no match or invitation between them can be in the making.
    players = lock_players([blocker_id, blocked_id])
    if sum(player.is_active for player in players.values()) < 2:
        raise NotFound("There is no such player.")
    if existing := blocks_by(blocker_id).filter(blocked=blocked_id).first():
        return existing
    if blocks_by(blocker_id).count() >= MAX_BLOCKS:
        detail = say("You can block {most} players at most. Unblock one first.", most=MAX_BLOCKS)
        raise Conflict("too_many_blocks", detail)
    made = Block.objects.create(blocker_id=blocker_id, blocked=players[blocked_id])
    player_blocked.send(Block, blocker_id=blocker_id, blocked_id=blocked_id)
    return made


def require_not_blocking(player_id: UUID, other_id: UUID, name: str) -> None:
    if (player_id, other_id) in blocks_among([player_id, other_id]):
        detail = say("You have blocked {name}. Unblock them first.", name=name)
        raise Conflict("player_blocked", detail)


def unblock(blocker_id: UUID, blocked_id: UUID) -> None:
    Block.objects.filter(blocker=blocker_id, blocked=blocked_id).delete()
