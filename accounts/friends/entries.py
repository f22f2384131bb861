"""A player's list of friends and requests, as it is shown to them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from accounts.friends import selectors
from accounts.friends.models import Friendship
from accounts.friends.signals import games_wanted
from accounts.shapes import PlayerRef, shown_columns
from common.refusals import NotFound

FriendStatus = Literal["friend", "sent", "received"]

ORDER = ["other__search_key", "other__id"]


class FriendEntry(msgspec.Struct, frozen=True, gc=False):
    """`online` and `playing` are null except for a friend, and false for one who hides them.

    `game` is the one that they are playing, if you may watch it.
    """

    player: PlayerRef
    status: FriendStatus
    since: datetime
    online: bool | None = None
    playing: bool | None = None
    game: UUID | None = None


def rows_of(player_id: UUID) -> QuerySet[Friendship, Any]:
    """Plain rows, for `show`. A model for each of hundreds would cost more than the query."""
    columns = ["status", "since", "other__search_key", *shown_columns("other__")]
    return selectors.list_of(player_id).values_list(*columns, named=True)


def entry_or_404(player_id: UUID, other_id: UUID) -> FriendEntry:
    for entry in show(player_id, list(rows_of(player_id).filter(other=other_id))):
        return entry
    raise NotFound("That player is not in your list.")


def show(player_id: UUID, rows: Sequence[Any]) -> list[FriendEntry]:
    online = selectors.online_ids(player_id).intersection(row.other__id for row in rows)
    games: dict[UUID, UUID | None] = {}
    for _, playing in games_wanted.send(Friendship, viewer_id=player_id, player_ids=online):
        games |= playing
    entries = []
    for status, since, _, *columns in rows:
        other = PlayerRef.of_row(*columns)
        presence = (other.id in online, other.id in games, games.get(other.id))
        entries.append(FriendEntry(other, status, since, *presence if status == "friend" else ()))
    return entries
