"""Asking, accepting and parting. Each holds both players' locks, so the two lists always agree."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import inbox
from accounts.blocking.selectors import blocks_among
from accounts.blocking.services import require_not_blocking
from accounts.friends import links, selectors
from accounts.friends.models import Friendship, Privacy
from accounts.friends.notices import FriendAdded, FriendRequest
from accounts.friends.privacy import privacy_of
from accounts.models import Player
from accounts.players import lock_players, require_registered
from accounts.push.models import Push
from accounts.shapes import PlayerRef
from common import clock
from common.db import lists
from common.http.rate_limits import RateLimit
from common.refusals import Conflict, Forbidden, NotFound, Refusal
from common.wording import say

Status = Friendship.Status

MOST_FRIENDS = 1000
MOST_SENT = 200
MOST_RECEIVED = 1000
REQUESTS_BY_PLAYER = RateLimit("befriend", per_minute=120, detail="Too many friend requests.")


@transaction.atomic
def ask(player_id: UUID, other_id: UUID) -> None:
    """Asks, or accepts if the other has asked. A player who is blocked seems to get no answer."""
    player, other = _lock_pair(player_id, other_id)
    is_blocked = bool(blocks_among([player_id, other_id]))
    mine, theirs = _status(player_id, other_id), _status(other_id, player_id)
    if theirs == Status.SENT:
        _befriend(player, other)
        return
    if mine is None:
        _require_may_ask(player, other)
        Friendship.objects.create(player=player, other=other, status=Status.SENT)
    elif theirs or not _takes_requests(other):
        return
    if not is_blocked:
        Friendship.objects.create(player=other, other=player, status=Status.RECEIVED)
        inbox.notify([(other_id, FriendRequest(PlayerRef.of(player)))])


@transaction.atomic
def accept_link(player_id: UUID, code: str) -> UUID:
    """Sharing a link was asking, so the two are friends at once. Says whose link it is."""
    player, owner = _lock_pair(player_id, links.link_or_404(code, player_id).player_id)
    links.link_or_404(code, player_id)  # Again, since a block may have got the locks first.
    if _status(player_id, owner.id) != Status.FRIEND:
        _befriend(player, owner)
    return owner.id


@transaction.atomic
def part(player_id: UUID, other_id: UUID) -> None:
    """Withdraws, declines or ends it, and tells nobody."""
    lock_players([player_id, other_id])
    if _status(player_id, other_id):
        end_between(player_id, other_id)


def end_between(one_id: UUID, other_id: UUID) -> None:
    """Call this with both players locked."""
    _delete(Friendship.objects.filter(player__in=[one_id, other_id], other__in=[one_id, other_id]))
    _withdraw_pushes(
        Q(names=one_id, device__player=other_id) | Q(names=other_id, device__player=one_id)
    )


def end_requests(player_id: UUID) -> None:
    _delete(_lines_with(player_id).exclude(status=Status.FRIEND))
    _withdraw_pushes(Q(names=player_id))


def forget(player_id: UUID) -> None:
    _delete(_lines_with(player_id))
    Privacy.objects.filter(player=player_id).delete()


def _lock_pair(player_id: UUID, other_id: UUID) -> tuple[Player, Player]:
    if player_id == other_id:
        raise Refusal("not_for_oneself", "You cannot be your own friend.")
    locked = lock_players([player_id, other_id])
    require_registered(locked[player_id])
    if selectors.players_in_good_standing().filter(pk__in=locked).count() < 2:
        raise NotFound("There is no such player.")
    other = locked[other_id]
    if other.is_guest:
        raise Refusal("player_is_guest", "A guest must register before they can have friends.")
    require_not_blocking(player_id, other_id, other.name)
    return locked[player_id], other


def _status(player_id: UUID, other_id: UUID) -> str | None:
    line = Friendship.objects.filter(player=player_id, other=other_id)
    return line.values_list("status", flat=True).first()


def _befriend(player: Player, other: Player) -> None:
    _require_room(player)
    if _count(other, Status.FRIEND) >= MOST_FRIENDS:
        detail = say("{name} has no room for another friend.", name=other.name)
        raise Conflict("too_many_friends", detail)
    pairs = ((player, other), (other, player))
    lines = [Friendship(player=one, other=friend, status=Status.FRIEND) for one, friend in pairs]
    lists.upsert(lines, key=["player", "other"])
    _withdraw_pushes(Q(names=other.id, device__player=player.id))
    inbox.notify([(other.id, FriendAdded(PlayerRef.of(player)))])


def _require_may_ask(player: Player, other: Player) -> None:
    """None of this depends on a block, or the answer would betray one."""
    REQUESTS_BY_PLAYER.spend(player.id)
    _require_room(player)
    if _count(player, Status.SENT) >= MOST_SENT:
        detail = say("{most} of your requests are unanswered. Withdraw one first.", most=MOST_SENT)
        raise Conflict("too_many_friend_requests", detail)
    if not _takes_requests(other):
        detail = say("{name} is not taking friend requests.", name=other.name)
        raise Forbidden("not_taking_requests", detail)


def _takes_requests(player: Player) -> bool:
    is_open = privacy_of(player.id).friend_requests == Privacy.Who.ANYONE
    return is_open and _count(player, Status.RECEIVED) < MOST_RECEIVED


def _require_room(player: Player) -> None:
    if _count(player, Status.FRIEND) >= MOST_FRIENDS:
        detail = say("You can have {most} friends at most. Remove one first.", most=MOST_FRIENDS)
        raise Conflict("too_many_friends", detail)


def _count(player: Player, status: str) -> int:
    return selectors.list_of(player.id, clock.now()).filter(status=status).count()


def _lines_with(player_id: UUID) -> QuerySet[Friendship]:
    return Friendship.objects.filter(Q(player=player_id) | Q(other=player_id))


def _delete(lines: QuerySet[Friendship]) -> None:
    """In order, because a ban or a deletion holds no player's lock, and two may share lines."""
    locked = lines.order_by("pk").select_for_update().values_list("pk", flat=True)
    Friendship.objects.filter(pk__in=list(locked)).delete()


def _withdraw_pushes(which: Q) -> None:
    """Those already sent stay, so that asking again and again does not ring again and again."""
    Push.objects.filter(which, type="friend_request", due_at__isnull=False).delete()
