"""In order: a match; its ladder; players; tickets and standings; tallies; then games and coins."""

from django.db import connection

_LADDER_LOCKS = 0x4C414444  # Names our advisory locks: "LADD".


def share_ladder(ladder_id: int) -> None:
    """Keeps the season from ending until this transaction does. Sharers never wait for each other.

    An advisory lock, because a stream of row share-locks could starve the season's close.
    """
    _advisory("pg_advisory_xact_lock_shared", ladder_id)


def lock_ladder(ladder_id: int) -> None:
    """Waits for whoever is writing the ladder's standings, and then keeps everyone out."""
    _advisory("pg_advisory_xact_lock", ladder_id)


def lock_quick_play() -> None:
    """Or two people who ask at once could each open a table. It is locked as if a ladder."""
    lock_ladder(0)


def _advisory(function: str, ladder_id: int) -> None:
    if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway.
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s::int, %s::int)", [_LADDER_LOCKS, ladder_id])
