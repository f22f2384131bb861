"""What long polls, server-sent event streams and the socket have in common."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import AbstractContextManager, aclosing, suppress
from typing import Annotated, TypeVar

import msgspec
from django.http import StreamingHttpResponse
from rest_framework.request import Request

from common.api.replies import JSON, encode
from common.db.batching import DatabaseThreads
from common.refusals import Conflict, Forbidden, InvalidRequest, NotAuthenticated
from common.wording import say

EVENT_STREAM = "text/event-stream"
KEEP_ALIVE = b": keep-alive\n\n"
KEEP_ALIVE_SECONDS = 15
PAGE = 10_000  # The most events in one answer.
SLICE = 250  # How many are read at a time: a few milliseconds' work.

Seq = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
Wait = Annotated[float, msgspec.Meta(ge=0, le=60, description="Seconds to wait for one.")]
Slice = list[tuple[int, msgspec.Raw]]  # Each event's seq and JSON.
# Events as they come, read within their listener's `with` block. An empty slice means all is quiet.
Source = AsyncGenerator[Slice, None]

Place = TypeVar("Place")
Found = TypeVar("Found")

_backlog_thread = DatabaseThreads("backlog")
_backlog_turn = asyncio.Lock()


class EventsQuery(msgspec.Struct, frozen=True):
    after: Annotated[Seq, msgspec.Meta(description="The last `seq` that you have.")] = 0
    wait: Wait = 0


def wants_stream(request: Request) -> bool:
    return EVENT_STREAM in request.META.get("HTTP_ACCEPT", "")


def stream_start(request: Request, query: EventsQuery) -> int:
    last_event_id = request.META.get("HTTP_LAST_EVENT_ID")
    if not last_event_id:
        return query.after
    try:
        seq: int = msgspec.convert(last_event_id, Seq, strict=False)
    except msgspec.ValidationError:
        raise InvalidRequest("Last-Event-ID must be an event's seq.", field="") from None
    return seq


def require_issued(after: int, *, latest: int) -> None:
    """A client that waited past the latest event would sleep through the next ones."""
    if after > latest:
        detail = say(
            "There is no event {after}: the latest is {latest}.", after=after, latest=latest
        )
        raise Conflict("cursor_ahead", detail, cursor=latest)


async def messages(
    listener: AbstractContextManager[object], source: Source
) -> AsyncGenerator[bytes, None]:
    """Server-sent events. After a refusal the client connects again, and is then told of it."""
    with listener, suppress(NotAuthenticated, Forbidden, Conflict):
        async with aclosing(source):
            async for events in source:
                yield b"".join([b"id: %d\ndata: %b\n\n" % each for each in events]) or KEEP_ALIVE
                del events


async def read_in_turn(read: Callable[[Place], Found], after: Place) -> Found:
    """All such readers take turns, and rest as long as they work, which leaves moves their time."""
    async with _backlog_turn:
        started = time.monotonic()
        found = await _backlog_thread.run(read, after)
        await asyncio.sleep(time.monotonic() - started)
    return found


async def backlog(read: Callable[[int], Slice], after: int) -> AsyncGenerator[Slice, None]:
    """Many events past `after`. `read` gives the slice past a seq, or nothing at the end."""
    while events := await read_in_turn(read, after):
        yield events
        after, _ = events[-1]


class EventStream(StreamingHttpResponse):
    """Events that are sent as they are read."""

    def __init__(
        self, messages: AsyncGenerator[bytes, None], content_type: str = EVENT_STREAM
    ) -> None:
        # The header keeps nginx from holding events back.
        super().__init__(messages, content_type=content_type, headers={"X-Accel-Buffering": "no"})
        self.messages = messages


def page(
    listener: AbstractContextManager[object],
    slices: AsyncGenerator[Slice, None],
    other_fields: Callable[[], Mapping[str, object]] = dict,
) -> EventStream:
    """A long poll's answer to a client that is far behind. It counts as a listener meanwhile."""

    async def document() -> AsyncGenerator[bytes, None]:
        yield b'{"events":['
        room, comma = PAGE, b""
        with listener:
            while room > 0 and (events := await anext(slices, None)):
                yield comma + b",".join([json for _, json in events[:room]])
                room, comma = room - len(events), b","
        others = [b",%b:%b" % (encode(name), encode(v)) for name, v in other_fields().items()]
        yield b"]%b}" % b"".join(others)

    return EventStream(document(), JSON)
