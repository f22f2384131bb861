import time
from collections.abc import AsyncGenerator
from functools import partial
from typing import Any, Union
from uuid import UUID

import msgspec
from django.http import HttpResponseBase
from django.utils.module_loading import autodiscover_modules
from rest_framework.request import Request

from accounts import inbox
from accounts.auth.authentication import caller_of
from accounts.listening import Listener, Subscription
from common.api import AsyncApiView, operation, reply, streams
from common.api.streams import EventsQuery
from common.db.batching import Batcher
from common.realtime.wakeups import Wakeup
from common.uptime.process_state import process_state

autodiscover_modules("notices")
AnyNotice: Any = Union[*inbox.BaseNotice.__subclasses__()]
# The API calls notices "player events".
Notices = msgspec.defstruct("PlayerEvents", [("events", list[AnyNotice])])

_news_after = Batcher(inbox.news_after)


class NoticesView(AsyncApiView):
    @operation(
        "get_my_events",
        answers={200: Notices},
        refusals={409: ["cursor_ahead"]},
        streams=AnyNotice,
    )
    async def get(self, request: Request, query: EventsQuery) -> HttpResponseBase:
        """What concerns you outside any one game, by long poll or as `text/event-stream`.

        A poll gives at most 10,000 events. The next poll gives those that follow.
        """
        caller = caller_of(request)
        listener = Listener(caller, inbox.watcher, caller.pk.bytes)
        if streams.wants_stream(request):
            after = streams.stream_start(request, query)
            await first_slice(caller.pk, after)  # Once the stream has begun it cannot be refused.
            source = follow(listener, caller.pk, after)
            return streams.EventStream(streams.messages(listener, source))

        with listener:
            until = time.monotonic() + query.wait
            events = await first_slice(caller.pk, query.after)
            # A wake-up may be for events that have since been pruned.
            while not events and (
                news := await listener.wait(past=query.after, seconds=until - time.monotonic())
            ):
                events = await _told_by(news, caller.pk, query.after)
        if len(events) >= streams.SLICE:
            return streams.page(listener, _backlog(caller.pk, query.after))
        return reply(Notices([json for _, json in events]))


async def first_slice(player_id: UUID, after: int) -> streams.Slice:
    latest, events = await _news_after((player_id, after))
    streams.require_issued(after, latest=latest)
    return events


async def _told_by(news: list[Wakeup], player_id: UUID, after: int) -> streams.Slice:
    return inbox.carried(news, after) or await first_slice(player_id, after)


def _backlog(player_id: UUID, after: int) -> AsyncGenerator[streams.Slice, None]:
    return streams.backlog(partial(inbox.slice_after, player_id), after)


async def follow(listener: Subscription, player_id: UUID, after: int) -> streams.Source:
    news: list[Wakeup] = []
    while True:
        if events := await _told_by(news, player_id, after):
            yield events
            after, _ = events[-1]
        if len(events) >= streams.SLICE:
            async for events in _backlog(player_id, after):
                yield events
                after, _ = events[-1]
        del events, news
        while not (news := await listener.wait(past=after, seconds=listener.quiet_seconds)):
            if process_state.is_draining:
                return
            yield []
