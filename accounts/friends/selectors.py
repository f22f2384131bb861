"""A banned player is in nobody's list or search. Their friendships return if the ban ends."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from accounts.friends.models import Friendship, Privacy
from accounts.models import FINDABLE, Player
from accounts.names.spelling import search_key
from accounts.presence.models import Presence, Process
from accounts.sanctions.models import Sanction, Scope
from accounts.shapes import PlayerRef, shown_columns
from common import clock
from common.db.ordering import InByteOrder
from common.db.reads import Read
from common.refusals import InvalidRequest

FRIEND = Friendship.Status.FRIEND


def is_banned(player_column: str, now: datetime) -> Q:
    return _has_row(player_column, Sanction.objects.filter(scope=Scope.SIGN_IN).in_force(now))


def _has_row(player_column: str, rows: QuerySet[Any]) -> Q:
    """Given `Exists`, PostgreSQL would read all these rows rather than look up a few hundred."""
    theirs = rows.filter(player=OuterRef(player_column))
    return Q(IsNull(Subquery(theirs.values("player")[:1]), False))


def players_in_good_standing() -> QuerySet[Player]:
    return Player.objects.filter(~is_banned("pk", clock.now()), is_active=True)


def players_starting(name: str) -> QuerySet[Any]:
    """Order them by `place` and `id`. They are the same whoever asks, and so betray no block."""
    if not (start := search_key(name)):
        raise InvalidRequest("Type the start of a name.", field="/name")
    findable = Player.objects.filter(FINDABLE, ~is_banned("pk", clock.now()))
    keyed = findable.annotate(place=InByteOrder("search_key"))
    return keyed.filter(place__gte=start, place__lt=f"{start}\U0010ffff")


def list_of(player_id: UUID, now: datetime) -> QuerySet[Friendship]:
    """Their friends and requests."""
    return Friendship.objects.filter(~is_banned("other", now), player=player_id)


def has_friend_among(player_id: UUID, others: Collection[UUID]) -> bool:
    return Friendship.objects.filter(player=player_id, other__in=others, status=FRIEND).exists()


def friends_online_of(player_ids: Collection[UUID]) -> dict[UUID, list[PlayerRef]]:
    """For each player, the friends who are connected and let it be seen, by name."""
    online: dict[UUID, list[PlayerRef]] = {player_id: [] for player_id in player_ids}
    now = clock.now()
    for player_id, *friend in _friends_online(player_ids, live_processes(now), now):
        online[player_id].append(PlayerRef.of_row(*friend))
    return online


@Read
def _friends_online(
    player_ids: Collection[UUID], processes: Collection[UUID], now: datetime
) -> QuerySet[Friendship, Any]:
    lines = Friendship.objects.filter(~is_banned("other", now), player__in=player_ids)
    online = lines.filter(is_seen_online(processes), other__is_active=True)
    return online.order_by("other__search_key").values_list("player", *shown_columns("other__"))


def is_seen_online(processes: Collection[UUID]) -> Q:
    """Of a line's `other`. It is read on demand, so coming online writes nothing for friends."""
    connected = _has_row("other", Presence.objects.filter(process__in=processes))
    hiding = _has_row("other", Privacy.objects.filter(show_online=False))
    return Q(connected, ~hiding, status=FRIEND)


@Read
def live_processes(now: datetime) -> QuerySet[Process, UUID]:
    return Process.objects.filter(alive_until__gt=now).values_list("pk", flat=True)
