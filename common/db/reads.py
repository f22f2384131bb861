"""Reads that are compiled once: the ORM takes longer to build a query than PostgreSQL to run it."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from inspect import signature
from typing import Any, Generic, TypeVar, TypeVarTuple

from django.db import connection
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.lookups import In
from django.db.models.query import (
    FlatValuesListIterable,
    ModelIterable,
    ValuesListIterable,
    get_related_populators,
)
from psycopg import RawCursor

from common.db.batching import DatabaseThreads
from common.db.prepared import ON_POSTGRESQL, Row, Statement, run_prepared

Arguments = TypeVarTuple("Arguments")
Found = TypeVar("Found")

_KEYS = object()  # Marks their place among a statement's parameters.


class Read(Generic[*Arguments, Found]):
    """Decorates a function that makes a queryset, so that calling it gives a list of the rows.

    On PostgreSQL the function runs only once. So it may do nothing with its arguments but filter
    by them, and each must be a plain value other than None, or a collection of such for `__in`.
    The queryset gives models or a `values_list`.
    """

    def __init__(self, query: Callable[[*Arguments], QuerySet[Any, Found]]) -> None:
        self._query = query

    def __call__(self, *arguments: *Arguments) -> list[Found]:
        if not ON_POSTGRESQL:
            return list(self._query(*arguments))
        values = [list(each) if _is_many(each) else each for each in arguments]  # type: ignore[call-overload]
        sql, convert = self._compiled
        return convert(run_prepared(RawCursor, sql, values))

    @cached_property
    def _compiled(self) -> tuple[str, Callable[[list[Row]], list[Any]]]:
        query: Any = self._query
        rows = query(*[_Argument(f"${at}") for at, _ in enumerate(signature(query).parameters, 1)])
        compiler = rows.query.get_compiler(rows.db)
        sql, constants = compiler.as_sql()
        if any(isinstance(constant, date) for constant in constants):
            raise TypeError(f"{query.__name__} must take the time as an argument.")
        make = _row_maker(rows, compiler)
        # Constants are written out, so that a plan made once can still use a partial index.
        return (
            connection.ops.compose_sql(sql, constants),  # type: ignore[attr-defined]
            lambda found: [make(row) for row in compiler.results_iter([found])],
        )


class KeyedRead:
    """For what every move reads: `values_list` rows by a list of keys. Unlike a `Read`, it can run
    on the event loop, and it speaks binary and converts nothing."""

    def __init__(self, rows: QuerySet[Any, Any], *, key: str) -> None:
        self._rows = rows
        self._key = key
        self._thread = DatabaseThreads("read")
        sql, params = rows.filter(**{f"{key}__in": _Argument("%b", _KEYS)}).query.sql_with_params()
        self._statement, place = Statement(sql), params.index(_KEYS)
        self._before, self._after = params[:place], params[place + 1 :]

    def __call__(self, keys: list[Any]) -> list[Row]:
        if ON_POSTGRESQL:
            return self._statement.run([*self._before, keys, *self._after])
        return list(self._rows.filter(**{f"{self._key}__in": keys}))

    async def fetch(self, keys: list[Any]) -> list[Row]:
        """For a Batcher, which makes one call at a time."""
        if ON_POSTGRESQL:
            return await self._statement.run_async([*self._before, keys, *self._after])
        return await self._thread.run(self, keys)


class _Argument(Expression):
    """Stands for one of a read's arguments while its query is compiled."""

    def __init__(self, placeholder: str, *params: object) -> None:
        super().__init__(output_field=Field())
        self.placeholder, self.params = placeholder, params

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return self.placeholder, self.params


def _in_as_postgresql(lookup: Any, compiler: Any, connection: Any) -> Any:
    """A list is one parameter, so that one statement serves lists of any length."""
    if not isinstance(lookup.rhs, _Argument):
        return lookup.as_sql(compiler, connection)
    column, params = lookup.process_lhs(compiler, connection)
    return f"{column} = ANY({lookup.rhs.placeholder})", (*params, *lookup.rhs.params)


In.as_postgresql = _in_as_postgresql  # type: ignore[attr-defined]


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _row_maker(rows: QuerySet[Any], compiler: Any) -> Callable[[Row], Any]:
    if rows._iterable_class is FlatValuesListIterable:
        return lambda row: row[0]
    if rows._iterable_class is ValuesListIterable:
        return tuple
    if rows._iterable_class is not ModelIterable:
        raise TypeError("A read gives models or a plain `values_list`.")
    own, alias = compiler.klass_info["select_fields"], rows.db
    names = [compiler.select[index][0].target.attname for index in own]
    related = get_related_populators(compiler.klass_info, compiler.select, alias)  # type: ignore[call-arg]

    def to_model(row: Row) -> Model:
        found: Model = rows.model.from_db(alias, names, row[own[0] : own[-1] + 1])
        for populator in related:
            populator.populate(row, found)
        for name, index in compiler.annotation_col_map.items():
            setattr(found, name, row[index])
        return found

    return to_model
