"""Prepared statements for the few queries that every move makes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psycopg
from django.db import OperationalError, connection

from common.db.postgresql.base import direct_params
from common.db.postgresql.connections import connect_async
from common.uptime.process_state import process_state

Row = tuple[Any, ...]

ON_POSTGRESQL = connection.vendor == "postgresql"

# These statements find rows by key, so one plan by index suits every call and every size of table.
_PLAN_ONCE = """
    SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET enable_hashjoin = off; SET enable_mergejoin = off
"""


class Statement:
    """SQL for PostgreSQL, with parameters and results in binary. A pooler gets it unprepared."""

    def __init__(self, sql: str) -> None:
        self._sql = sql
        self._cursor: psycopg.AsyncCursor[Row] | None = None

    def run(self, params: Sequence[Any]) -> list[Row]:
        return run_prepared(psycopg.Cursor, self._sql, params, binary=True)

    async def run_async(self, params: Sequence[Any]) -> list[Row]:
        """On the event loop, on a connection of its own, one call at a time. It commits at once."""
        _require_a_heartbeat()
        try:
            if self._cursor is not None:
                # The database may have restarted or failed over. Every statement is safe to repeat.
                with suppress(psycopg.OperationalError):
                    return await self._fetch(self._cursor, params)
                await self._cursor.connection.close()
                self._cursor = None
            self._cursor = await _connect()
            return await self._fetch(self._cursor, params)
        except psycopg.Error:
            with connection.wrap_database_errors:
                raise

    async def _fetch(self, cursor: psycopg.AsyncCursor[Row], params: Sequence[Any]) -> list[Row]:
        await cursor.execute(self._sql, params, prepare=True)
        return await cursor.fetchall()


def run_prepared(
    cursor_type: type[psycopg.Cursor[Row]], sql: str, params: Sequence[Any], *, binary: bool = False
) -> list[Row]:
    """On Django's connection, and so within its transaction, if there is one."""
    if not connection.in_atomic_block:  # The heartbeat itself needs them, in a transaction.
        _require_a_heartbeat()
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        cursor = cursor_type(connection.connection)
        return cursor.execute(sql, params, prepare=True, binary=binary).fetchall()


def _require_a_heartbeat() -> None:
    """A primary that has restarted shows commits which its standby may lack. Listeners must not
    hear of them until a heartbeat has been committed after them."""
    if process_state.is_database_down:
        raise OperationalError("No heartbeat can be recorded.")


async def _connect() -> psycopg.AsyncCursor[Row]:
    opened = await connect_async(direct_params(), session_settings=_PLAN_ONCE)
    return opened.cursor(binary=True)
