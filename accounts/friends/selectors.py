"""A banned player is in nobody's list or search. Their friendships return if the ban ends."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from accounts.friends.models import Friendship, Privacy
from accounts.models import FINDABLE, Player
from accounts.names.spelling import search_key
from accounts.presence.models import Presence
from accounts.sanctions.models import Sanction, Scope
from accounts.shapes import PlayerRef, shown_columns
from common import clock
from common.db.ordering import InByteOrder
from common.db.reads import Read
from common.refusals import InvalidRequest

FRIEND = Friendship.Status.FRIEND


def is_banned(player_column: str, now: datetime) -> Exists:
    bans = Sanction.objects.filter(scope=Scope.SIGN_IN).in_force(now)
    return Exists(bans.filter(player=OuterRef(player_column)))


def players_in_good_standing() -> QuerySet[Player]:
    return Player.objects.filter(~is_banned("pk", clock.now()), is_active=True)


def players_starting(name: str) -> QuerySet[Any]:
    """Order them by `key` and `id`. They are the same whoever asks, and so betray no block."""
    if not (start := search_key(name)):
        raise InvalidRequest("Type the start of a name.", field="/name")
    findable = Player.objects.filter(FINDABLE, ~is_banned("pk", clock.now()))
    keyed = findable.annotate(key=InByteOrder("search_key"))
    return keyed.filter(key__gte=start, key__lt=f"{start}\U0010ffff")


def list_of(player_id: UUID) -> QuerySet[Friendship]:
    """Their friends and requests."""
    shown = Friendship.objects.filter(~is_banned("other", clock.now()), other__is_active=True)
    return shown.filter(player=player_id)


def friend_ids(player_id: UUID) -> QuerySet[Friendship, Any]:
    """For use within another query."""
    return list_of(player_id).filter(status=FRIEND).values("other")


def has_friend_among(player_id: UUID, others: Collection[UUID]) -> bool:
    return Friendship.objects.filter(player=player_id, other__in=others, status=FRIEND).exists()


def friends_online_of(player_ids: Collection[UUID]) -> dict[UUID, list[PlayerRef]]:
    """For each player, the friends who are connected and let it be seen, by name."""
    online: dict[UUID, list[PlayerRef]] = {player_id: [] for player_id in player_ids}
    for player_id, *friend in _friends_online(player_ids, clock.now()):
        online[player_id].append(PlayerRef.of_row(*friend))
    return online


def online_ids(player_id: UUID) -> set[UUID]:
    return set(_online_ids([player_id], clock.now()))


@Read
def _friends_online(player_ids: Collection[UUID], now: datetime) -> QuerySet[Friendship, Any]:
    by_name = _online(player_ids, now).order_by("other__search_key")
    return by_name.values_list("player", *shown_columns("other__"))


@Read
def _online_ids(player_ids: Collection[UUID], now: datetime) -> QuerySet[Friendship, UUID]:
    return _online(player_ids, now).values_list("other", flat=True)


def _online(player_ids: Collection[UUID], now: datetime) -> QuerySet[Friendship]:
    """It is read when it is asked for, so a player who comes online writes nothing for friends."""
    connected = Presence.objects.filter(player=OuterRef("other"), process__alive_until__gt=now)
    hiding = Privacy.objects.filter(player=OuterRef("other"), show_online=False)
    friends = Friendship.objects.filter(player__in=player_ids, status=FRIEND)
    return friends.filter(Exists(connected), ~Exists(hiding), ~is_banned("other", now))
