"""The hot endpoints: a game's view, its moves and its events."""

from collections.abc import Awaitable
from typing import Annotated, get_args
from uuid import UUID

from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import Caller, caller_of
from accounts.auth.scopes import Scope
from accounts.listening import Listener
from common import clock
from common.api import AsyncApiView, Input, operation, streams
from common.api.streams import EventsQuery
from games.play import moves, store
from games.play.viewing import following
from games.play.viewing.access import as_key
from games.play.viewing.visibility import GameEvent, GameUpdate, GameView, events_of, view_of
from games.rules import Code, PlayerMove


class MoveRequest(Input, frozen=True):
    moves: Annotated[list[PlayerMove], Meta(min_length=1, max_length=40)]
    version: Annotated[int, Meta(ge=0, le=2**63 - 1, description="The view's.")] | None = None


def submit(caller: Caller, game_id: UUID, body: MoveRequest) -> Awaitable[moves.Accepted]:
    may_spend = Scope.SPEND in caller.access.scopes
    return moves.submit_async(caller.pk, game_id, body.version, body.moves, may_spend=may_spend)


class GameDetailView(AsyncApiView):
    @operation("get_game", answers={200: GameView})
    async def get(self, request: Request, game_id: UUID) -> GameView:
        """Ranked and tournament games may be watched by anyone. Others are private.

        A friend may watch an exhibition game if all of its players allow that.
        """
        if (caller := caller_of(request)).is_key:
            game, viewer = as_key(await store.load_game_async(game_id)), None
        else:
            game, viewer = await following.load_as_viewer(game_id, caller.pk)
        return view_of(game, viewer, clock.now())


class MovesView(AsyncApiView):
    @operation(
        "make_moves",
        answers={200: GameUpdate},
        refusals={
            402: ["insufficient_funds"],
            403: ["not_seated", "insufficient_scope"],
            409: ["stale_version", "not_started", "paused"],
            422: [*get_args(Code), "too_many_moves"],
        },
        keep_answer=False,
    )
    async def post(self, request: Request, game_id: UUID, body: MoveRequest) -> GameUpdate:
        """Applies all of the moves or none, and answers once they are committed.

        The same `version` and `moves` may be sent again: they are applied and charged only once.
        """
        game, seat, step = await submit(caller_of(request), game_id, body)
        return GameUpdate(view_of(game, seat, clock.now()), events_of(game, [step], seat))


class EventsView(AsyncApiView):
    @operation(
        "get_game_events",
        answers={200: GameUpdate},
        refusals={409: ["cursor_ahead"]},
        streams=GameEvent,
    )
    async def get(
        self, request: Request, game_id: UUID, query: EventsQuery
    ) -> GameUpdate | streams.EventStream:
        """The events past `after`, by long poll or as `text/event-stream`.

        A poll gives at most 10,000. Ask again until the last `seq` is the view's `version`.
        """
        caller = caller_of(request)
        listener = Listener(caller, store.watcher, game_id.bytes)
        if streams.wants_stream(request):
            after = streams.stream_start(request, query)
            await following.require_followable(game_id, caller.pk, after)
            source = following.follow(listener, game_id, caller.pk, after)
            return streams.EventStream(streams.messages(listener, source))
        return await following.poll(listener, game_id, caller.pk, query)
