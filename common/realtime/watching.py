"""Lets requests wait for a change without holding a thread or a database connection."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Sequence

from django.db import Error

from common.db.batching import DatabaseThreads
from common.realtime import wakeups
from common.realtime.wakeups import Wakeup

logger = logging.getLogger(__name__)

KEYS_PER_QUERY = 2_000
# Polling may take no more than this share of the time, however many are listening.
POLLING_SHARE = 0.05
CROWD = 400
# A crowd is woken in waves of this many, which grow only if it would otherwise take too long.
WAVE, WAVE_SECONDS, MOST_WAVES = 10, 0.05, 120

_thread = DatabaseThreads("watcher")


class Watcher:
    """Calls back when the version of a watched key rises. One serves a topic for a whole process.

    It re-reads all watched versions every `poll_seconds`; wake-ups only make it sooner. While Redis
    is relaying those from other processes, every `relayed_poll_seconds` is enough. One that
    `spreads_crowds` takes up to six seconds to call back for a great many keys that rise together.
    """

    def __init__(
        self,
        topic: str,
        read_versions: Callable[[list[bytes]], Iterable[tuple[bytes, int]]],
        *,
        poll_seconds: float = 0.1,
        relayed_poll_seconds: float = 2.0,
        spreads_crowds: bool = False,
    ) -> None:
        self._read_versions = read_versions
        self._spreads_crowds = spreads_crowds
        self._poll_seconds = poll_seconds
        self._relayed_poll_seconds = relayed_poll_seconds
        self._callbacks: dict[bytes, list[Callable[[Wakeup], None]]] = {}
        self._versions: dict[bytes, int] = {}
        self._polling: asyncio.Task[None] | None = None
        wakeups.receivers[topic] = self._receive

    def watch(self, key: bytes, callback: Callable[[Wakeup], None]) -> None:
        """Call this before reading what is there now, or a change in between is heard of late."""
        self._callbacks.setdefault(key, []).append(callback)
        self._versions.setdefault(key, 0)
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())

    def unwatch(self, key: bytes, callback: Callable[[Wakeup], None]) -> None:
        self._callbacks[key].remove(callback)
        if not self._callbacks[key]:
            del self._callbacks[key], self._versions[key]

    def count_keys(self) -> int:
        return len(self._callbacks)

    def version_of(self, key: bytes) -> int:
        return self._versions[key]

    def poll_now(self) -> None:
        """For a change to more keys than wake-ups could name. It may be called on any thread."""
        if self._callbacks and self._polling:
            asyncio.run_coroutine_threadsafe(self._read_all(), self._polling.get_loop())

    def _receive(self, batch: Sequence[Wakeup]) -> None:
        if self._callbacks and self._polling:
            self._polling.get_loop().call_soon_threadsafe(self._wake, batch)

    def _wake(self, batch: Iterable[Wakeup]) -> None:
        fresh = []
        for wakeup in batch:
            if wakeup.version > self._versions.get(wakeup.key, wakeup.version):
                self._versions[wakeup.key] = wakeup.version
                fresh.append(wakeup)
        if self._spreads_crowds and len(fresh) >= CROWD:
            waves, loop = min(len(fresh) // WAVE, MOST_WAVES), asyncio.get_running_loop()
            for wave in range(waves):
                loop.call_later(wave * WAVE_SECONDS, self._call_back, fresh[wave::waves])
        else:
            self._call_back(fresh)

    def _call_back(self, batch: Iterable[Wakeup]) -> None:
        for wakeup in batch:
            for callback in [*self._callbacks.get(wakeup.key, ())]:  # One may unwatch.
                callback(wakeup)

    async def _poll(self) -> None:
        polled_at, rest = time.monotonic(), 0.0
        while self._callbacks:
            await asyncio.sleep(self._poll_seconds)
            started = time.monotonic()
            if started - polled_at < max(rest, self._relayed_poll_seconds * wakeups.relaying):
                continue
            try:
                await self._read_all()
            except Error as error:
                logger.warning("Listeners must wait for the database: %s", error)
            polled_at = time.monotonic()
            rest = min((polled_at - started) / POLLING_SHARE, 5 * self._relayed_poll_seconds)

    async def _read_all(self) -> None:
        keys = list(self._callbacks)
        for start in range(0, len(keys), KEYS_PER_QUERY):
            self._wake(await _thread.run(self._changed, keys[start : start + KEYS_PER_QUERY]))

    def _changed(self, keys: list[bytes]) -> list[Wakeup]:
        return [
            Wakeup(key, version)
            for key, version in self._read_versions(keys)
            if version > self._versions.get(key, version)
        ]
