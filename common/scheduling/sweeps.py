"""Work that is due lives in the database. A sweep is a Celery task that finds and does it."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Any

from celery import shared_task
from celery.schedules import crontab
from django.db import connection, transaction
from django.utils.module_loading import autodiscover_modules

from common import clock
from common.db.batching import DATABASE_DOWN
from common.scheduling.due import Rows
from common.uptime import heartbeat

logger = logging.getLogger(__name__)

# Of the ticks that piled up while no worker ran, the first does all the work. The others are
# dropped if they come this soon after it, or within half of the sweep's own interval. Celery's
# `expires` would compare the clocks of two hosts.
PILED_UP_SECONDS = 30.0
# However often a sweep is hurried, a process leaves this long between its messages.
HURRY_PAUSE_SECONDS = 0.05

_sweeps: dict[str, "Sweep"] = {}


class Queue(StrEnum):
    CLOCKS = "clocks"  # Deadlines only, so that nothing slow can stand in front of one.
    CHORES = "chores"
    REVIEWS = "reviews"


class Sweep:
    def __init__(
        self,
        work: Callable[[], object],
        every: float | crontab,
        when: Sequence[Rows],
        anyway_every: float,
        queue: Queue,
        is_slow: bool,
        starts_clocks: bool,
        name: str,
    ) -> None:
        self.work = work
        self._starts_clocks = starts_clocks
        self._lacks_database = False
        self.every = every
        self.when = when
        self.schedule = anyway_every if when else every
        self.name = name or f"{work.__module__}.{work.__name__}"
        self._running = threading.Lock()
        self._wanted = False
        self._hurrying = False
        self._sender = ThreadPoolExecutor(1, thread_name_prefix="hurry")
        self.options: dict[str, Any] = {"queue": queue.value}
        self._next_tick_at = 0.0

        self._own_thread = ThreadPoolExecutor(1, thread_name_prefix=work.__name__)
        self._is_handed_over = False

        @shared_task(name=self.name)
        def task(*, is_tick: bool = False) -> None:
            if is_tick and self._is_piled_up():
                return
            if not is_slow:
                self._run()
            elif not self._is_handed_over:
                self._is_handed_over = True
                self._own_thread.submit(self._run_on_own_thread)

        self.task = task

    def _is_piled_up(self) -> bool:
        now = time.monotonic()
        if now < self._next_tick_at:
            return True
        half = self.every / 2 if isinstance(self.every, int | float) else PILED_UP_SECONDS
        self._next_tick_at = now + min(half, PILED_UP_SECONDS)
        return False

    def _run_on_own_thread(self) -> None:
        self._is_handed_over = False
        try:
            self._run()
        except Exception:
            logger.exception("%s failed", self.name)

    def _run(self) -> None:
        # A tick that finds the sweep running asks it to go round again, and frees its own thread.
        self._wanted = True
        while self._wanted and self._running.acquire(blocking=False):
            try:
                self._wanted = False
                clock.synchronise()
                self.work_if_allowed()
                self._lacks_database = False
            except DATABASE_DOWN as error:
                if not self._lacks_database:
                    logger.warning("%s must wait for the database: %s", self.name, error)
                self._lacks_database = True
                connection.close()
            finally:
                self._running.release()

    def work_if_allowed(self) -> None:
        if not (self._starts_clocks and heartbeat.is_out()):
            self.work()

    def hurry(self) -> None:
        """Asks for a run now instead of at the next tick. Never blocks, and never fails."""
        if not self._hurrying:
            self._hurrying = True
            self._sender.submit(self._send)

    def _send(self) -> None:
        self._hurrying = False
        try:
            self.task.apply_async(**self.options)
        except Exception as error:
            logger.warning("%s waits for its next tick: %s", self.name, error)
        time.sleep(HURRY_PAUSE_SECONDS)


def sweep(
    *,
    every: float | crontab,
    when: Sequence[Rows] = (),
    anyway_every: float = 60,
    queue: Queue = Queue.CHORES,
    is_slow: bool = False,
    starts_clocks: bool = False,
    name: str = "",
) -> Callable[[Callable[[], object]], Sweep]:
    """Declares a sweep, in an app's `tasks` module. It must be harmless when run twice at once.

    With `when`, beat ticks for it only if one of those queries has a row, and `anyway_every` so
    many seconds. A frequent sweep then costs next to nothing while it has no work.

    One that `is_slow`, as any call to another service may be, has a thread of its own. It then
    holds none of the worker's threads, which CPU turns need.

    One that `starts_clocks` waits out an outage, or its new timers would be given all of that back.

    One that has moved gives its old dotted path as `name`, since queued messages still hold that.
    """

    def register(work: Callable[[], object]) -> Sweep:
        declared = Sweep(work, every, when, anyway_every, queue, is_slow, starts_clocks, name)
        _sweeps[declared.name] = declared
        return declared

    return register


@cache
def all_sweeps() -> dict[str, Sweep]:
    autodiscover_modules("tasks")
    return _sweeps


def hurry_on_commit(name: str) -> None:
    """By the task's name, since tasks import the services that want to hurry them."""
    transaction.on_commit(all_sweeps()[name].hurry)


def beat_schedule() -> dict[str, dict[str, Any]]:
    # All are due at the start, or a service that is often restarted would never run the rare ones.
    never = datetime.fromtimestamp(0, UTC)
    return {
        name: {
            "task": name,
            "kwargs": {"is_tick": True},
            "schedule": each.schedule,
            "options": each.options,
            "last_run_at": never,
        }
        for name, each in all_sweeps().items()
    }
