"""Each API process tells the database, every few seconds, which listeners have come and gone."""

import asyncio
import logging
from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

from django.db import Error, transaction

from accounts import listening
from accounts.presence import spectators
from accounts.presence.models import Crowd, Presence, Process
from common import clock
from common.db import lists
from common.db.batching import DatabaseThreads
from common.ids import new_id

logger = logging.getLogger(__name__)

# Also the least gap between two long polls that can count as leaving.
REPORT_SECONDS = 2
LEASE = timedelta(seconds=20)
RENEWED_AFTER = LEASE / 2
ROWS_A_QUERY = 2000


class Attendance:
    """What this process has reported. A report that fails is made good by the next."""

    def __init__(self) -> None:
        self._id = new_id()
        self._reported: set[UUID] = set()
        self._crowds: Mapping[UUID, int] = {}
        self._renewed_at = clock.now() - LEASE

    def report(self, present: set[UUID], crowds: Mapping[UUID, int] = {}) -> None:
        """`crowds` is the number of spectators at each game that has any."""
        now = clock.now()
        if (present, crowds) == (self._reported, self._crowds) and (
            not present or now - self._renewed_at < RENEWED_AFTER
        ):
            return
        with transaction.atomic():
            process, is_new = Process.objects.update_or_create(
                id=self._id, defaults={"alive_until": now + LEASE}
            )
            stored = set() if is_new else self._reported
            gone = list(stored - present)
            for start in range(0, len(gone), ROWS_A_QUERY):
                leavers = gone[start : start + ROWS_A_QUERY]
                Presence.objects.filter(process=process, player__in=leavers).delete()
            arrivals = [Presence(player=pk, process=process) for pk in present - stored]
            Presence.objects.bulk_create(arrivals, ROWS_A_QUERY, ignore_conflicts=True)
            self._report_crowds(crowds, stored={} if is_new else self._crowds)
        self._reported, self._crowds, self._renewed_at = present, crowds, now

    def _report_crowds(self, crowds: Mapping[UUID, int], stored: Mapping[UUID, int]) -> None:
        if emptied := stored.keys() - crowds.keys():
            Crowd.objects.filter(process=self._id, game__in=emptied).delete()
        changed = crowds.items() - stored.items()
        lists.upsert([Crowd(game=pk, process_id=self._id, spectators=n) for pk, n in changed])


async def keep_reporting() -> None:
    thread, attendance = DatabaseThreads("presence"), Attendance()
    while True:
        await asyncio.sleep(REPORT_SECONDS)
        try:
            await thread.run(
                attendance.report, listening.take_attendance(), spectators.take_count()
            )
        except Error as error:
            logger.warning("Presence must wait for the database: %s", error)
