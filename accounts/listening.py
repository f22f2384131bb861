"""A signed-in player who waits for events, by long poll, stream or socket."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import Self
from uuid import UUID

from accounts.auth.authentication import Caller, find_callers
from accounts.auth.scopes import Scope, missing_scope
from accounts.auth.tokens import REVOCATIONS, REVOKED
from accounts.clients.services import RESTRICTIONS
from accounts.signals import players_listening
from common.api.streams import KEEP_ALIVE_SECONDS
from common.db.batching import DATABASE_DOWN, DatabaseThreads
from common.realtime import wakeups
from common.realtime.wakeups import Wakeup
from common.realtime.watching import Watcher
from common.refusals import NotAuthenticated, Refusal, TooManyRequests
from common.uptime.process_state import process_state
from common.wording import say

MAX_LISTENERS = 200  # For one player in one process: twice their limit of open games.
# Wake-ups beyond these are dropped, and the listener catches up from the database.
MAX_UNREAD = 32
REPORT_SECONDS = 10

_open: Counter[UUID] = Counter()
_heard_from: set[UUID] = set()
_just_left: set[UUID] = set()
_polls = count(1)


def _restricted(token_hashes: list[bytes]) -> Iterator[tuple[bytes, int]]:
    """One that may not read rises at every poll, since an app's scopes can go and come back."""
    poll = next(_polls)
    for key, caller in zip(token_hashes, find_callers(token_hashes), strict=True):
        if not caller:
            yield key, REVOKED
        elif not (caller.is_key or Scope.READ in caller.access.scopes):
            yield key, poll


_revocations = Watcher(REVOCATIONS, _restricted, poll_seconds=1, relayed_poll_seconds=15)
wakeups.receivers[RESTRICTIONS] = lambda _: _revocations.poll_now()


def require_room(player_id: UUID) -> None:
    if _open[player_id] >= MAX_LISTENERS:
        detail = say(
            "You already have {most} polls, streams, sockets and follows open.", most=MAX_LISTENERS
        )
        raise TooManyRequests("too_many_listeners", detail, retry_after=5)


class Attendance:
    """While its `with` block lasts, the player is present and keeps their place in a queue."""

    __slots__ = ("player_id",)

    def __init__(self, player_id: UUID) -> None:
        self.player_id = player_id

    def __enter__(self) -> Self:
        _open[self.player_id] += 1
        _heard_from.add(self.player_id)
        return self

    def __exit__(self, *exception: object) -> None:
        _open[self.player_id] -= 1
        if not _open[self.player_id]:
            del _open[self.player_id]
            _just_left.add(self.player_id)


class TokenWatch:
    """While its `with` block lasts, calls back with the reason why the token may not listen.

    That is a sign-out, a ban, the app's suspension, or the lack of the `read` scope.
    """

    __slots__ = ("_on_refused", "_token_hash")

    def __init__(self, caller: Caller, on_refused: Callable[[Refusal], None]) -> None:
        self._token_hash = caller.token_hash
        self._on_refused = on_refused

    def __enter__(self) -> None:
        _revocations.watch(self._token_hash, self._hear)

    def __exit__(self, *exception: object) -> None:
        _revocations.unwatch(self._token_hash, self._hear)

    def _hear(self, wakeup: Wakeup) -> None:
        if wakeup.version == REVOKED:
            self._on_refused(NotAuthenticated("not_authenticated", "This sign-in has ended."))
        else:
            self._on_refused(missing_scope(Scope.READ))


class Subscription(Attendance):
    """Watches one key for as long as its `with` block lasts."""

    __slots__ = ("_key", "_timer", "_unread", "_waiting", "_watcher")

    # For how long a source of events waits before it says that it has none.
    quiet_seconds = math.inf

    def __init__(self, player_id: UUID, watcher: Watcher, key: bytes) -> None:
        super().__init__(player_id)
        self._watcher = watcher
        self._key = key
        self._unread: list[Wakeup] = []
        self._waiting: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def __enter__(self) -> Self:
        process_state.on_draining.add(self._stop_waiting)
        self._watcher.watch(self._key, self._hear)
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        if self._timer:
            self._timer.cancel()
        process_state.on_draining.remove(self._stop_waiting)
        self._watcher.unwatch(self._key, self._hear)

    @property
    def latest(self) -> int:
        """The highest version that this process has heard of."""
        return self._watcher.version_of(self._key)

    async def wait(self, *, past: int, seconds: float) -> list[Wakeup]:
        """The wake-ups later than version `past`, as soon as there is one; none if time is up."""
        loop = asyncio.get_running_loop()
        until = loop.time() + seconds
        while True:
            self._require_sign_in()
            news, self._unread = [w for w in self._unread if w.version > past], []
            if news or loop.time() >= until or process_state.is_draining:
                return news
            self._waiting = loop.create_future()
            # A stream waits once for each event. One timer serves many waits, and is set again
            # only when it has rung.
            if not self._timer and until < math.inf:
                self._timer = loop.call_at(until, self._ring)
            await self._waiting

    def _require_sign_in(self) -> None:
        """A socket's subscriptions outlast its tokens, which it watches itself."""

    def _hear(self, wakeup: Wakeup) -> None:
        del self._unread[:-MAX_UNREAD]
        self._unread.append(wakeup)
        self._stop_waiting()

    def _ring(self) -> None:
        self._timer = None
        self._stop_waiting()

    def _stop_waiting(self) -> None:
        if self._waiting and not self._waiting.done():
            self._waiting.set_result(None)


class Listener(Subscription):
    """A request's subscription, which ends with the caller's right to read."""

    __slots__ = ("_caller", "_refusal", "_token_watch")

    quiet_seconds = KEEP_ALIVE_SECONDS

    def __init__(self, caller: Caller, watcher: Watcher, key: bytes) -> None:
        require_room(caller.pk)
        super().__init__(caller.pk, watcher, key)
        self._caller = caller
        self._refusal: Refusal | None = None

    def __enter__(self) -> Self:
        self._token_watch = TokenWatch(self._caller, self._refuse)
        self._token_watch.__enter__()
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        self._token_watch.__exit__()
        del self._token_watch  # It holds this, and collecting such cycles would pause every move.

    def _require_sign_in(self) -> None:
        if self._refusal:
            raise self._refusal

    def _refuse(self, refusal: Refusal) -> None:
        self._refusal = refusal
        self._stop_waiting()


def take_attendance() -> set[UUID]:
    """Those who have listened in this process at any moment since the last call."""
    player_ids = _just_left.union(_open)
    _just_left.clear()
    return player_ids


async def report_listeners() -> None:
    thread = DatabaseThreads("listeners")
    while True:
        await asyncio.sleep(REPORT_SECONDS)
        player_ids = _heard_from.union(_open)
        _heard_from.clear()
        if player_ids:
            with suppress(*DATABASE_DOWN):  # The heartbeat reports it, and the next round will do.
                await thread.run(players_listening.send, None, player_ids=player_ids)
