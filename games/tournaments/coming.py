"""The tournaments that a home screen lists."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import F, QuerySet

from common.db.reads import Read
from games.tournaments.models import Entry, Tournament

SOONEST_SHOWN = 5


class ComingEvent(msgspec.Struct, frozen=True):
    """A tournament that is open. `entered` is also true on its waiting list."""

    id: UUID
    name: str
    starts_at: datetime | None
    entry_fee: int
    entrants: int
    entered: bool


_COLUMNS = ComingEvent.__struct_fields__[:-1]


def coming_events_of(player_ids: Collection[UUID]) -> dict[UUID, list[ComingEvent]]:
    """Those that each player has entered, and then the soonest others."""
    coming: dict[UUID, dict[UUID, ComingEvent]] = {player_id: {} for player_id in player_ids}
    if soonest := [_shown(row, entered=False) for row in _soonest()]:
        for player_id, *row in _entered(player_ids):
            coming[player_id][row[0]] = _shown(row, entered=True)
    return {
        player_id: [*entered.values(), *(each for each in soonest if each.id not in entered)]
        for player_id, entered in coming.items()
    }


def _shown(row: Sequence[Any], *, entered: bool) -> ComingEvent:
    return ComingEvent(**dict(zip(_COLUMNS, row, strict=True)), entered=entered)


@Read
def _soonest() -> QuerySet[Tournament, Any]:
    opened = Tournament.objects.filter(status=Tournament.Status.OPEN)
    by_start = opened.order_by(F("starts_at").asc(nulls_last=True), "id")
    return by_start.values_list(*_COLUMNS)[:SOONEST_SHOWN]


@Read
def _entered(player_ids: Collection[UUID]) -> QuerySet[Entry, Any]:
    entries = Entry.objects.filter(
        player__in=player_ids,
        status__in=[Entry.Status.ENTERED, Entry.Status.WAITING],
        tournament__status=Tournament.Status.OPEN,
    )
    by_start = entries.order_by(F("tournament__starts_at").asc(nulls_last=True), "tournament_id")
    return by_start.values_list("player", *(f"tournament__{column}" for column in _COLUMNS))
