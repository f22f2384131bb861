"""Everything that has happened to one player, newest first.

Each source is paged down its own index, and the cursor holds how far each has got. So a page costs
the same however long the history is.
"""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import Player

PAGE_SIZE = 30


class Line(NamedTuple):
    what: object
    detail: object = ""
    change: object = ""


Tell = Callable[[HttpRequest, Any], Line]


@dataclass(frozen=True)
class Source:
    tell: Tell
    name: str
    group: str
    icon: str
    permission: str
    rows: QuerySet[Any]
    owner: str = "player"  # Leads from a row to its player.
    at: str = "at"  # Leads from a row to its time.
    order: str = "pk"  # An indexed attribute that rises with time.
    seen_by: Callable[[Any, Any], QuerySet[Any]] = lambda rows, staff: rows
    prepare: Callable[[list[Any]], None] = lambda rows: None  # Does for all what each line needs.


class Item(NamedTuple):
    at: datetime
    source: Source
    line: Line


Cursor = dict[str, str]


def page_of(
    request: HttpRequest, player: Player, sources: Sequence[Source], cursor: Cursor
) -> tuple[list[Item], Cursor | None]:
    """A page, and the cursor of the next if there is one."""
    runs = [
        [(attrgetter(of.at)(row), of, row) for row in _rows(request, of, player, cursor)]
        for of in sources
    ]
    merged = heapq.merge(*runs, key=lambda found: found[0], reverse=True)
    shown = list(islice(merged, PAGE_SIZE))
    items = [Item(at, source, source.tell(request, row)) for at, source, row in shown]
    cursor = cursor | {source.name: str(getattr(row, source.order)) for _, source, row in shown}
    return items, cursor if next(merged, None) else None


def _rows(request: HttpRequest, source: Source, player: Player, cursor: Cursor) -> list[Any]:
    theirs = source.rows.filter(**{source.owner: player.pk})
    rows = source.seen_by(theirs, request.user).order_by(f"-{source.order}")
    if source.name in cursor:
        rows = rows.filter(**{f"{source.order}__lt": cursor[source.name]})
    found = list(rows[: PAGE_SIZE + 1])
    source.prepare(found)
    return found
