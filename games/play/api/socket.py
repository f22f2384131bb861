"""The socket: a thin end on the admission, the moves and the events of the hot endpoints."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, aclosing
from functools import partial
from typing import Any, cast
from uuid import UUID

import msgspec
from django.http import HttpRequest
from websockets import CloseCode

from accounts import listening
from accounts.api import events as notices
from accounts.auth.authentication import Caller
from accounts.auth.scopes import needs_scope
from accounts.inbox import watcher as inbox_watcher
from accounts.listening import Subscription
from common import clock
from common.api import ApiView, streams
from common.api.parsing import parse_body
from common.api.problems import handle_exception
from common.api.replies import encode
from common.db.batching import DATABASE_DOWN
from common.http import observing
from common.http.capacity import move_in_progress
from common.http.screening import require_service
from common.http.websocket import WebSocket
from common.refusals import InvalidRequest, NotAuthenticated, Refusal
from common.uptime.backlog import backlog
from common.uptime.process_state import process_state
from common.uptime.reachability import reachability
from games.play import store
from games.play.api.playing import EventsView, MovesView, submit
from games.play.api.socket_messages import (
    Answer,
    ClientMessage,
    FollowMessage,
    GameEvents,
    MovesAnswer,
    MovesMessage,
    PingMessage,
    RequestId,
    SignInMessage,
    UnfollowMessage,
)
from games.play.viewing import following

SIGN_IN_SECONDS = 10
MAX_UNANSWERED = 256  # Room to sign in and follow the most games, all at once.
SIGNED_OUT = 4401  # A close code.

# By the status of the problem.
_CLOSE_CODES = {401: SIGNED_OUT, 403: SIGNED_OUT, 500: CloseCode.INTERNAL_ERROR}
_KEPT_FROM_THE_HANDSHAKE = ("REMOTE_ADDR", "HTTP_CLIENT_VERSION")

_decoder = msgspec.json.Decoder(ClientMessage)
_id_decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(
    msgspec.defstruct("Addressed", [("id", RequestId)])
)

Subject = UUID | None  # A game, or with None the player themselves.
Wrap = Callable[[Any], object]  # Makes a message of events.


class _AsRequest(HttpRequest):
    """As much of a request as admission reads."""

    def __init__(self, method: str, meta: dict[str, str]) -> None:
        self.method, self.META = method, meta


class Session:
    """One connection. Each request is admitted afresh, as the endpoint that it stands for."""

    def __init__(self, socket: WebSocket, environ: dict[str, str]) -> None:
        self._socket = socket
        self._meta = {key: environ.get(key, "") for key in _KEPT_FROM_THE_HANDSHAKE}
        self._player_id: UUID | None = None
        self._sign_in = ExitStack()
        self._requests: set[asyncio.Task[None]] = set()
        self._last_requests: dict[Subject, asyncio.Task[None]] = {}
        self._feeds: dict[Subject, asyncio.Task[None]] = {}
        self._close_code: int | None = None
        self._end_unsigned_in(SIGN_IN_SECONDS, "not_authenticated", "Send `sign_in` first.")
        process_state.on_draining.add(self._drain)
        if process_state.is_draining:
            self._drain()

    def receive(self, message: bytes) -> None:
        if self._close_code:
            return
        try:
            request = parse_body(message, _decoder)
        except InvalidRequest as refusal:
            self._refuse(_id_in(message), refusal)
            return
        if isinstance(request, PingMessage):
            self._socket.send(encode(Answer(request.id)))
            if self._player_id:
                reachability.note_player(self._player_id, time.monotonic())
        elif len(self._requests) >= MAX_UNANSWERED:
            self._end(CloseCode.POLICY_VIOLATION)
        else:
            last = self._last_requests
            subject = None if isinstance(request, SignInMessage) else request.game
            awaited = last if subject is None else (None, subject)
            earlier = [last[each] for each in awaited if each in last]
            last[subject] = asyncio.create_task(self._answer(request, subject, earlier))
            self._requests.add(last[subject])

    def stop(self) -> None:
        process_state.on_draining.discard(self._drain)
        self._end(CloseCode.ABNORMAL_CLOSURE)

    async def _answer(self, request: Any, subject: Subject, earlier: list[Any]) -> None:
        """Requests about one game keep their order, and a sign-in keeps its place among all."""
        started, status, task = time.perf_counter(), 200, asyncio.current_task()
        try:
            if earlier:
                await asyncio.wait(earlier)
            require_service(is_write=isinstance(request, MovesMessage))
            self._socket.send(encode(await self._serve(request)))
        except Exception as error:
            status = self._refuse(request.id, error)
        self._requests.discard(task)
        if self._last_requests[subject] is task:
            del self._last_requests[subject]
        self._close_if_ending()
        if observing.IS_WANTED:
            kind = request.__struct_config__.tag
            observing.observe_message(kind, status, time.perf_counter() - started)

    def _serve(self, request: Any) -> Coroutine[None, None, Answer]:
        match request:
            case MovesMessage():
                return self._move(request)
            case FollowMessage():
                return self._follow(request)
            case UnfollowMessage():
                return self._unfollow(request)
        return self._take_token(request)

    async def _admit(
        self, view: ApiView, method: str, handler: object, meta: dict[str, str]
    ) -> Caller:
        arrived = time.monotonic()
        view.request = request = cast(Any, _AsRequest(method, meta))
        await view.admit(request, handler, on_loop=True)
        caller: Caller = request.user
        reachability.note_player(caller.pk, arrived)
        return caller

    @needs_scope(None)
    async def _take_token(self, request: SignInMessage) -> Answer:
        meta = self._meta | {"HTTP_AUTHORIZATION": f"Bearer {request.token}"}
        if request.client_version:
            meta["HTTP_CLIENT_VERSION"] = request.client_version
        # Events that are already coming go on under the new token, so it must be one that may read.
        reads = request.after is not None or self._feeds
        handler = notices.NoticesView.get if reads else self._take_token
        caller = await self._admit(notices.NoticesView(), "GET", handler, meta)
        if self._player_id not in (None, caller.pk):
            raise InvalidRequest("Open another socket for another player.", field="/token")
        with ExitStack() as sign_in:
            if not self._player_id:
                listening.require_room(caller.pk)
            sign_in.enter_context(listening.Attendance(caller.pk))
            sign_in.enter_context(listening.TokenWatch(caller, self._shut_out))
            if request.after is not None:
                await notices.first_slice(caller.pk, request.after)
                subscription = Subscription(caller.pk, inbox_watcher, caller.pk.bytes)
                source = notices.follow(subscription, caller.pk, request.after)
                self._start_feed(None, subscription, source, notices.Notices)
            if not self._close_code:
                self._sign_in.close()
                self._sign_in, self._meta, self._player_id = sign_in.pop_all(), meta, caller.pk
                seconds = (caller.expires_at - clock.now()).total_seconds()
                self._end_unsigned_in(seconds, "token_expired", "The access token has expired.")
        return Answer(request.id)

    async def _follow(self, request: FollowMessage) -> Answer:
        caller = await self._admit(EventsView(), "GET", EventsView.get, self._meta)
        game_id, after = request.game, request.after or 0
        await following.require_followable(game_id, caller.pk, after)
        subscription = Subscription(caller.pk, store.watcher, game_id.bytes)
        source = following.follow(subscription, game_id, caller.pk, after)
        self._start_feed(game_id, subscription, source, partial(GameEvents, game_id))
        return Answer(request.id)

    async def _unfollow(self, request: UnfollowMessage) -> Answer:
        await self._admit(EventsView(), "GET", EventsView.get, self._meta)
        self._stop_feed(request.game)
        return Answer(request.id)

    async def _move(self, request: MovesMessage) -> Answer:
        with move_in_progress():
            try:
                caller = await self._admit(MovesView(), "POST", MovesView.post, self._meta)
                accepted = await submit(caller, request.game, request)
            except DATABASE_DOWN:
                backlog.note_answer(503)
                raise
        return MovesAnswer(request.id, version=accepted.step.version)

    def _start_feed(
        self, subject: Subject, subscription: Subscription, source: streams.Source, wrap: Wrap
    ) -> None:
        if subject not in self._feeds:
            listening.require_room(subscription.player_id)
        self._stop_feed(subject)
        if not self._close_code:
            subscription.__enter__()  # Now, so that the next request finds it counted.
            self._feeds[subject] = asyncio.create_task(self._feed(subject, source, wrap))
            self._feeds[subject].add_done_callback(subscription.__exit__)

    def _stop_feed(self, subject: Subject) -> None:
        if feed := self._feeds.pop(subject, None):
            feed.cancel()

    async def _feed(self, subject: Subject, source: streams.Source, wrap: Wrap) -> None:
        try:
            async with aclosing(source):
                async for events in source:
                    self._socket.send(encode(wrap([json for _, json in events])))
                    del events
                    await self._socket.until_taken()
        except Exception as error:
            self._fail(error)
        else:
            self._feeds.pop(subject, None)

    def _refuse(self, request_id: RequestId | None, error: Exception) -> int:
        problem = handle_exception(error)
        self._socket.send(b'{"id":%b,%b' % (encode(request_id), problem.content[1:]))
        return problem.status_code

    def _end_unsigned_in(self, seconds: float, code: str, detail: str) -> None:
        timer = asyncio.get_running_loop().call_later(
            seconds, lambda: self._fail(NotAuthenticated(code, detail))
        )
        self._sign_in.callback(timer.cancel)

    def _shut_out(self, refusal: Refusal) -> None:
        """A socket that only plays needs no right to read."""
        if self._feeds or isinstance(refusal, NotAuthenticated):
            self._fail(refusal)

    def _fail(self, error: Exception) -> None:
        if not self._close_code:
            self._end(_CLOSE_CODES.get(self._refuse(None, error), CloseCode.TRY_AGAIN_LATER))

    def _drain(self) -> None:
        self._end(CloseCode.SERVICE_RESTART)

    def _end(self, code: int) -> None:
        """Events stop at once. Requests that were already taken are still answered."""
        self._close_code = self._close_code or code
        self._sign_in.close()
        for subject in list(self._feeds):
            self._stop_feed(subject)
        self._close_if_ending()

    def _close_if_ending(self) -> None:
        if self._close_code and not self._requests:
            self._socket.close(self._close_code)


def _id_in(message: bytes) -> RequestId | None:
    try:
        return cast(RequestId, _id_decoder.decode(message).id)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
