"""Who may be invited. A block gets the same answer as a privacy setting, or an unknown name."""

from uuid import UUID

from django.db import transaction

from accounts.blocking.selectors import blocks_among
from accounts.blocking.services import require_not_blocking
from accounts.friends import links
from accounts.friends.privacy import takes_invitations
from accounts.friends.selectors import players_in_good_standing
from accounts.models import Player
from common.refusals import Refusal
from common.wording import say
from games.play import interventions, selectors, store


def find_invitee(inviter_id: UUID, name_or_id: str | UUID) -> Player:
    if isinstance(name_or_id, UUID):
        player = Player.objects.filter(pk=name_or_id).first()
    else:
        player = Player.objects.named(name_or_id)
    if player is None or not players_in_good_standing().filter(pk=player.id).exists():
        raise _no_such_player(name_or_id)
    require_not_blocking(inviter_id, player.id, player.name)
    if blocks_among([inviter_id, player.id]) or not takes_invitations(
        player.id, sent_by=inviter_id
    ):
        raise _no_such_player(name_or_id)
    return player


def find_link_owner(inviter_id: UUID, code: str) -> Player:
    """They asked for this invitation, so their privacy settings do not apply to it."""
    return links.link_or_404(code, inviter_id).player


def require_welcome(inviter_id: UUID, invitee_id: UUID, name: str) -> None:
    if blocks_among([inviter_id, invitee_id]):
        require_not_blocking(inviter_id, invitee_id, name)
        raise _no_such_player(name)


@transaction.atomic
def decline_all(invitee_id: UUID, inviter_id: UUID) -> None:
    theirs = [t.id for t in selectors.live_games_of([invitee_id]) if t.creator == inviter_id]
    waiting = [game.id for game in store.lock_games(theirs) if game.status == "waiting"]
    interventions.remove_player(invitee_id, waiting)


def _no_such_player(name_or_id: str | UUID) -> Refusal:
    if isinstance(name_or_id, UUID):
        return Refusal("no_such_player", "That player cannot be invited.")
    return Refusal("no_such_player", say("Nobody called {name} can be invited.", name=name_or_id))
