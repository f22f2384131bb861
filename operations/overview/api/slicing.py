"""One list of a player's export: which rows are theirs, and how they are shown."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Self
from uuid import UUID

import msgspec
from django.db import models

ROWS_A_SLICE = 200

_TYPES: dict[type[Any], Any] = {
    models.BooleanField: bool,
    models.IntegerField: int,
    models.FloatField: float,
    models.CharField: str,
    models.TextField: str,
    models.UUIDField: UUID,
    models.DateTimeField: datetime,
    models.DateField: date,
    models.JSONField: list[Any],
}


@dataclass(frozen=True)
class Section:
    """`owner` leads from a row to its player, and `key` is unique among that player's rows."""

    rows: models.QuerySet[Any, Any]
    shape: Any
    show: Callable[[list[Any]], Sequence[Any]]
    owner: str = "player"
    key: str = "pk"

    def where(self, **conditions: Any) -> Self:
        return replace(self, rows=self.rows.filter(**conditions))

    def items(self, player_id: UUID) -> Iterator[Any]:
        remaining = own = self.rows.filter(**{self.owner: player_id}).order_by(self.key)
        while rows := list(remaining[:ROWS_A_SLICE]):
            yield from self.show(rows)
            if len(rows) < ROWS_A_SLICE:
                return
            remaining = own.filter(**{f"{self.key}__gt": getattr(rows[-1], self.key)})


def each(show: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    return lambda rows: [show(row) for row in rows]


def shown_as(shape: Any, rows: models.QuerySet[Any], owner: str = "player") -> Section:
    return Section(rows, shape, each(shape.of), owner)


def columns(
    name: str, model: type[models.Model], *same: str, owner: str = "player", **renamed: str
) -> Section:
    """For a table that no endpoint shows: these of its columns, some by a look-up path."""
    paths = {column: column for column in same} | renamed
    fields = [(column, _type_at(model, path)) for column, path in paths.items()]
    shape = msgspec.defstruct(f"Exported{name}", fields)
    rows = model._default_manager.values_list(*paths.values(), "pk", named=True)
    return Section(rows, shape, each(lambda row: shape(*row[:-1])), owner)


def _type_at(model: Any, path: str) -> Any:
    is_nullable = False
    for step in path.split("__"):
        field = model._meta.get_field(step)
        model, is_nullable = field.related_model, is_nullable or field.null
    while field.is_relation:
        field = field.target_field
    kind = next(kind for base, kind in _TYPES.items() if isinstance(field, base))
    return kind | None if is_nullable else kind
