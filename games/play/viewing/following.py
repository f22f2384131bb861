"""Following a game's events. Whoever is up to date is served from wake-ups, with no query."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from uuid import UUID

from msgspec import Raw
from msgspec.structs import replace

from accounts.listening import Subscription
from accounts.presence.spectators import watching
from common import clock
from common.api import streams
from common.api.replies import encode
from common.realtime.wakeups import Wakeup
from common.refusals import NotFound
from common.uptime.process_state import process_state
from games.play import store
from games.play.snapshots import Aborted, GameSnapshot, Step
from games.play.viewing.access import as_viewer, is_open_to
from games.play.viewing.audience import Audience
from games.play.viewing.visibility import EVENTS_SHOWING_THE_GAME, GameUpdate, events_of, view_of
from games.rules import GameEnded

_NEED_A_NEW_SNAPSHOT = (*EVENTS_SHOWING_THE_GAME, GameEnded, Aborted)

_decode_step = lru_cache(64)(store.decode_step)  # All of a game's listeners get the same one.


async def load_as_viewer(game_id: UUID, player_id: UUID) -> tuple[GameSnapshot, int | None]:
    game = await store.load_game_async(game_id)
    if game and not is_open_to(game, player_id):
        return await store.history_threads.run(as_viewer, game, player_id)
    return as_viewer(game, player_id)


async def require_followable(game_id: UUID, player_id: UUID, after: int) -> None:
    """Comes before `follow`, which cannot be refused once it has begun."""
    game, _ = await load_as_viewer(game_id, player_id)
    streams.require_issued(after, latest=game.version)


async def poll(
    listener: Subscription, game_id: UUID, player_id: UUID, query: streams.EventsQuery
) -> GameUpdate | streams.EventStream:
    async def look() -> tuple[GameSnapshot, int | None]:
        """Spectators who wait share one read. Any later version wakes them."""
        shown = query.wait and Audience.game_shown(game_id, at_least=max(after, listener.latest))
        if shown and shown.seat_of(player_id) is None and is_open_to(shown, player_id):
            return shown, None
        return await load_as_viewer(game_id, player_id)

    with listener, ExitStack() as counted:
        after = query.after
        game, viewer = await look()
        streams.require_issued(after, latest=game.version)
        audience = Audience.of(game) if viewer is None else None
        if audience and query.wait:
            counted.enter_context(watching(game_id, player_id))
        news: list[Wakeup] = []
        if must_wait := game.version == after and query.wait:
            del game  # Its cards are a third of what a waiting request would hold.
            news = await listener.wait(past=after, seconds=query.wait)
        if audience:
            await audience.polls.take()
        if must_wait or audience:
            game, viewer = await look()
    if _is_far_behind(game, after):
        backlog = _backlog(game, viewer, after)
        return streams.page(listener, backlog, lambda: {"game": view_of(game, viewer, clock.now())})
    events = Audience.of(game).events_shown(game, after) if audience else None
    if events is None:
        steps = await _steps_up_to(game, after, _carried(news, after))
        events = [json for _, json in _encoded(game, steps, viewer, after)]
        if audience:
            audience.show(game, events)
    return GameUpdate(view_of(game, viewer, clock.now()), events)


async def follow(
    listener: Subscription, game_id: UUID, player_id: UUID, after: int
) -> streams.Source:
    """It ends after the game's last event, or once the player may no longer see the game."""
    steps: list[Step] = []
    with suppress(NotFound), ExitStack() as counted:
        while True:
            if _needs_a_snapshot(steps):
                game, viewer = await load_as_viewer(game_id, player_id)
                audience = _join_audience(game, player_id, counted) if viewer is None else None
                if _is_far_behind(game, after):
                    async for events in _backlog(game, viewer, after):
                        yield events
                    after = game.version
                steps = await _steps_up_to(game, after, steps)
            if events := _encoded(game, steps, viewer, after):
                after, _ = events[-1]
                yield events
            if not game.is_live:
                return
            # Cards are a third of what an idle follower would hold, and plain events need none.
            game, steps, events = replace(game, state=None), [], []
            while not (news := await listener.wait(past=after, seconds=listener.quiet_seconds)):
                if process_state.is_draining:
                    return
                yield []
            if audience:
                await audience.feeds.take()
            # A friend's right to watch may have ended. With no steps, it is checked again.
            steps = _carried(news, after) if is_open_to(game, player_id) else []


def _join_audience(game: GameSnapshot, player_id: UUID, counted: ExitStack) -> Audience:
    """They count as one spectator until `counted` closes, however often this is called."""
    counted.close()
    counted.enter_context(watching(game.id, player_id))
    return Audience.of(game)


def _needs_a_snapshot(steps: Sequence[Step]) -> bool:
    return not steps or any(isinstance(e, _NEED_A_NEW_SNAPSHOT) for s in steps for e in s.events)


def _encoded(
    game: GameSnapshot, steps: Sequence[Step], viewer: int | None, after: int
) -> streams.Slice:
    return [(each.seq, Raw(encode(each))) for each in events_of(game, steps, viewer, after=after)]


def _is_far_behind(game: GameSnapshot, after: int) -> bool:
    return game.version - after > streams.SLICE


def _backlog(
    game: GameSnapshot, viewer: int | None, after: int
) -> AsyncGenerator[streams.Slice, None]:
    return streams.backlog(
        lambda after: _encoded(game, store.load_slice(game, after), viewer, after), after
    )


def _carried(news: Sequence[Wakeup], after: int) -> list[Step]:
    """The steps in these wake-ups, or none if any is missing."""
    steps = []
    for wakeup in news:
        if wakeup.news is None or (step := _decode_step(wakeup.news)).follows != after:
            return []
        steps.append(step)
        after = step.version
    return steps


async def _steps_up_to(game: GameSnapshot, after: int, known: list[Step]) -> list[Step]:
    if game.version <= after:
        return []
    if known and known[-1].version == game.version:
        return known
    return await store.history_threads.run(store.load_slice, game, after)
