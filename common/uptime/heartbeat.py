"""Clocks count only while players can play.

Each API process records a heartbeat, which says up to when it has answered its players. The API's
pulse follows the one that is furthest behind, and a deadline expires only once the pulse has passed
it. When the pulse moves again after a gap, the same transaction gives the gap back to every timer.
"""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db import ProgrammingError, connection, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal

from common import clock
from common.db.batching import DATABASE_DOWN, DatabaseThreads
from common.db.prepared import ON_POSTGRESQL
from common.db.reads import Read
from common.models import Heartbeat, Maintenance, Pulse
from common.uptime.backlog import backlog
from common.uptime.process_state import process_state
from common.uptime.reachability import reachability

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.2
LONGEST_HARMLESS_GAP = timedelta(seconds=2)
# Clocks that have stood start again once no process is further behind than this.
CAUGHT_UP = timedelta(seconds=1)

# Sent with `gap`, a timedelta. Whoever keeps timers that bind players moves them on by that much.
service_resumed = Signal()

thread = DatabaseThreads("heartbeat")

# In SQL, because building these in the ORM five times a second was most of an idle API's work.
_REPORT = """
    INSERT INTO common_heartbeat (process, at, served_until)
    VALUES (%(process)s, %(now)s, %(served_until)s)
    ON CONFLICT (process) DO UPDATE SET at = excluded.at, served_until = excluded.served_until
"""
_LEAST, _GREATEST = ("LEAST", "GREATEST") if ON_POSTGRESQL else ("MIN", "MAX")
_MOVE_UNBROKEN_PULSE = f"""
    UPDATE common_pulse
    SET at = {_LEAST}(%(now)s, {_GREATEST}(at, (
        SELECT COALESCE(MIN(served_until), %(now)s) FROM common_heartbeat WHERE at >= %(live_since)s
    )))
    WHERE part = 'api' AND at >= %(live_since)s AND NOT EXISTS (SELECT 1 FROM common_maintenance)
"""


def last_pulse(part: Pulse.Part) -> datetime | None:
    return next(iter(_pulses_of(part.value)), None)


@Read
def _pulses_of(part: str) -> QuerySet[Pulse, datetime]:
    return Pulse.objects.filter(part=part).values_list("at", flat=True)


def playable_until() -> datetime | None:
    """The latest deadline that may expire."""
    return last_pulse(Pulse.Part.API)


def standing_since() -> datetime | None:
    """During an outage or maintenance, when that began."""
    last = playable_until()
    return last if last and clock.now() - last > LONGEST_HARMLESS_GAP else None


def is_out() -> bool:
    """Whether clocks stand because nobody is playing, and not because players are kept waiting."""
    if standing_since() is None:
        return False
    return not _live(clock.now()).filter(served_until__lt=F("at") - CAUGHT_UP).exists()


def time_on_the_clocks() -> datetime:
    return standing_since() or clock.now()


def record_pulse(part: Pulse.Part) -> None:
    pulse = Pulse(part=part, at=clock.now())
    Pulse.objects.bulk_create(
        [pulse], update_conflicts=True, update_fields=["at"], unique_fields=["part"]
    )


def beat() -> str | None:
    """Moves the pulse on, as far as every API process has served.

    During maintenance the pulse stays, and this returns the notice.
    """
    now = clock.now()
    if process_state.process:
        _report(process_state.process, now)
    if _write(_MOVE_UNBROKEN_PULSE, now=now, live_since=now - LONGEST_HARMLESS_GAP):
        return None
    if maintenance := Maintenance.objects.first():
        return maintenance.notice
    if not _live(now).filter(served_until__lte=now - CAUGHT_UP).exists():
        _resume()
    return None


def _live(now: datetime) -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(at__gte=now - LONGEST_HARMLESS_GAP)


def _report(process: UUID, now: datetime) -> None:
    behind = timedelta(seconds=max(backlog.seconds_behind, reachability.seconds_in_doubt))
    _write(_REPORT, process=process.hex, now=now, served_until=now - behind)


def _write(sql: str, **values: datetime | str) -> int:
    stored = connection.ops.adapt_datetimefield_value
    params = {name: stored(v) if isinstance(v, datetime) else v for name, v in values.items()}
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return int(cursor.rowcount)


@transaction.atomic
def _resume() -> None:
    # Of several processes that come back together, only the first to get this lock finds a gap.
    pulse = Pulse.objects.select_for_update().filter(part=Pulse.Part.API).first()
    if pulse and (gap := clock.now() - pulse.at) > LONGEST_HARMLESS_GAP:
        _require_disk_space()
        service_resumed.send(sender=None, gap=gap)
    record_pulse(Pulse.Part.API)


def _require_disk_space() -> None:
    """On a full disk PostgreSQL can still update a row in place, though it can store no move."""
    if ON_POSTGRESQL:
        # A role that may make no temporary table relies on the writes that give time back.
        with suppress(ProgrammingError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("CREATE TEMPORARY TABLE room AS SELECT generate_series(1, 5000)")
            cursor.execute("DROP TABLE room")


def _synchronise_and_beat() -> str | None:
    clock.synchronise()
    if reachability.seconds_in_doubt > LONGEST_HARMLESS_GAP.total_seconds():
        # To its players this process is down. Another, which they can reach, may beat instead.
        return Maintenance.objects.values_list("notice", flat=True).first()
    return beat()


async def beat_off_loop() -> None:
    """Also tells this process whether the database is there, and whether the service is paused."""
    if ON_POSTGRESQL:  # SQLite cannot be out of reach, only busy.
        process_state.asking_database_since = time.monotonic()
    try:
        process_state.maintenance_notice = await thread.run(_synchronise_and_beat)
        process_state.database_failed = False
    except DATABASE_DOWN as error:
        if not process_state.database_failed:
            logger.warning("No heartbeat can be recorded, so clocks stand still: %s", error)
        process_state.database_failed = True
    finally:
        process_state.asking_database_since = None


async def start_beating() -> None:
    process_state.process = uuid4()
    await beat_off_loop()


async def keep_beating() -> None:
    while not process_state.is_draining:
        await beat_off_loop()
        await asyncio.sleep(BEAT_SECONDS)
    # Or the others would take it for dead, and give every clock the time that they waited for it.
    process, process_state.process = process_state.process, None
    if process:
        with suppress(*DATABASE_DOWN):
            await thread.run(Heartbeat.objects.filter(pk=process).delete)
