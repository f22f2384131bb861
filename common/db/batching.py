"""How the event loop uses the database: on threads of its own, and many requests to a query."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from inspect import iscoroutinefunction
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

Params = ParamSpec("Params")
Item = TypeVar("Item")
Result = TypeVar("Result")

DATABASE_DOWN = (InterfaceError, OperationalError)
IDLE_SECONDS = 0.3  # A database can restart within a second.
# With many games in play, a statement for every move or two would take a third of the CPU. So every
# batcher then rests: for this long for each game beyond the first few, up to a limit.
FEW_GAMES, REST_A_GAME, LONGEST_REST = 600, 0.000_008, 0.015

_last_used = threading.local()
count_games: Callable[[], int] = int  # The API process sets this.


class DatabaseThreads:
    """Threads that keep their connections, and that no page or sign-in can occupy."""

    def __init__(self, name: str, count: int = 1) -> None:
        self._executor = ThreadPoolExecutor(count, thread_name_prefix=name)
        self._spare = count  # Below zero, calls are waiting for a thread.

    @property
    def are_all_busy(self) -> bool:
        return self._spare <= 0

    async def run(
        self, work: Callable[Params, Result], *args: Params.args, **kwargs: Params.kwargs
    ) -> Result:
        def guarded() -> Result:
            try:
                _drop_connection_if_dead()
                return work(*args, **kwargs)
            except Error:
                connection.close()  # It may be broken; the next query opens another.
                raise

        self._spare -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, guarded)
        finally:
            self._spare += 1


def _drop_connection_if_dead() -> None:
    """The database may have restarted while this thread was idle. A busy one finds out anyway."""
    now = time.monotonic()
    if connection.errors_occurred or now - getattr(_last_used, "at", now) > IDLE_SECONDS:
        connection.close_if_unusable_or_obsolete()
        connection.close_if_health_check_failed()
    _last_used.at = now


class _Queue(threading.local):
    """One for each event loop, since a future cannot be finished from another."""

    def __init__(self) -> None:
        self.waiting: list[tuple[Any, asyncio.Future[Any]]] = []
        self.draining: asyncio.Task[None] | None = None


class Batcher(Generic[Item, Result]):
    """Calls `work` with every item that arrived while its last call was in flight.

    There is no timer, so a lone item waits for nothing. `work` gives one result for each item, and
    must be safe to repeat. Unless it is a coroutine function, it runs on a thread of its own.

    It waits `rest` seconds after each call, so a busy server makes fewer and larger ones.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], Awaitable[Sequence[Result]]]
        | Callable[[list[Item]], Sequence[Result]],
        *,
        rest: float = 0,
    ) -> None:
        thread = DatabaseThreads(work.__name__)
        self._work: Callable[[list[Item]], Awaitable[Any]] = (
            work if iscoroutinefunction(work) else lambda items: thread.run(work, items)
        )
        self._rest = rest
        self._queue = _Queue()

    def __call__(self, item: Item) -> asyncio.Future[Result]:
        loop, queue = asyncio.get_running_loop(), self._queue
        future: asyncio.Future[Result] = loop.create_future()
        queue.waiting.append((item, future))
        if queue.draining is None or queue.draining.done():
            queue.draining = loop.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while batch := self._queue.waiting:
            self._queue.waiting = []
            await self._serve(batch)
            when_crowded = min((count_games() - FEW_GAMES) * REST_A_GAME, LONGEST_REST)
            if rest := max(self._rest, when_crowded):
                await asyncio.sleep(rest)

    async def _serve(self, batch: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        try:
            results = await self._work([item for item, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, DATABASE_DOWN):
                for entry in batch:  # One bad item must not fail its neighbours.
                    await self._serve([entry])
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
