"""A player's list of friends and requests, as it is shown to them."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, Literal, get_args
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from accounts.friends import selectors
from accounts.friends.models import Friendship
from accounts.friends.signals import games_wanted
from accounts.shapes import PlayerRef, shown_columns
from common import clock
from common.db.prepared import Row
from common.db.reads import Read
from common.refusals import NotFound

FriendStatus = Literal["friend", "sent", "received"]


class FriendEntry(msgspec.Struct, frozen=True, gc=False):
    """`online` and `playing` are null except for a friend, and false for one who hides them.

    `game` is the one that they are playing, if you may watch it.
    """

    player: PlayerRef
    status: FriendStatus
    online: bool | None = None
    playing: bool | None = None
    game: UUID | None = None


def rows_of(player_id: UUID, status: FriendStatus | None) -> list[Row]:
    """For `paginate_list` and `show`. Hundreds of models would cost more than their query."""
    statuses, now = [status] if status else get_args(FriendStatus), clock.now()
    return _all_rows(player_id, statuses, selectors.live_processes(now), now)


def entry_or_404(player_id: UUID, other_id: UUID) -> FriendEntry:
    now = clock.now()
    for entry in show(player_id, _one_row(player_id, other_id, selectors.live_processes(now), now)):
        return entry
    raise NotFound("That player is not in your list.")


def show(player_id: UUID, rows: Sequence[Row]) -> list[FriendEntry]:
    online = {other_id for _, _, _, is_online, other_id, *_ in rows if is_online}
    answers: list[Any] = games_wanted.send(Friendship, viewer_id=player_id, player_ids=online)
    games = {friend_id: game for _, playing in answers for friend_id, game in playing.items()}
    entries = []
    for _, _, status, is_online, *columns in rows:
        other = PlayerRef.of_row(*columns)
        presence = (is_online, other.id in games, games.get(other.id)) if status == "friend" else ()
        entries.append(FriendEntry(other, status, *presence))
    return entries


@Read
def _all_rows(
    player_id: UUID, statuses: Collection[str], processes: Collection[UUID], now: datetime
) -> QuerySet[Any, Row]:
    return _rows(player_id, processes, now).filter(status__in=statuses)


@Read
def _one_row(
    player_id: UUID, other_id: UUID, processes: Collection[UUID], now: datetime
) -> QuerySet[Any, Row]:
    return _rows(player_id, processes, now).filter(other=other_id)


def _rows(player_id: UUID, processes: Collection[UUID], now: datetime) -> QuerySet[Any, Row]:
    lines = selectors.list_of(player_id, now).filter(other__is_active=True)
    return lines.annotate(online=selectors.is_seen_online(processes)).values_list(
        "other__search_key", "pk", "status", "online", *shown_columns("other__")
    )
