"""Every way in which a game can change. These read no clock and touch no database."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from msgspec.structs import replace

from accounts.shapes import PlayerRef
from games import rules
from games.play.snapshots import (
    QUIET_EVENTS,
    Aborted,
    Change,
    ClockMoved,
    Declined,
    GameSnapshot,
    Joined,
    Occupant,
    Renamed,
    Step,
    StoredEvent,
)
from games.rules import Dealt, Move, Resign, Resigned, SeatedMove, State

# After an outage a player needs this long to reconnect and move, whatever was left of their turn.
TIME_TO_RECONNECT = timedelta(seconds=10)
# After a long one clients have backed off, and all must refresh their tokens at once.
SHARE_OF_A_LONG_OUTAGE = 0.1
LONGEST_TIME_TO_RECONNECT = timedelta(minutes=2)


def play(game: GameSnapshot, seat: int, moves: Sequence[Move], now: datetime) -> Change:
    """Raises IllegalMove."""
    assert game.state is not None
    state, events = rules.apply_batch(game.state, seat, moves)
    return played(game, state, [rules.seated(seat, move) for move in moves], events, now)


def played(
    game: GameSnapshot,
    state: State,
    moves: Sequence[SeatedMove],
    events: Sequence[StoredEvent],
    now: datetime,
) -> Change:
    """Puts what the referee has decided into the game, and runs the clock accordingly."""
    changes: dict[str, Any] = {"state": state, "status": "active", **_counted(game, moves)}
    for event in events:
        if rules.starts_turn(event):
            changes.update(deadline=_turn_deadline(game, now), moves_in_turn=0)
        if isinstance(event, Dealt):
            changes["dealt_from"] = game.version
        elif isinstance(event, Resigned) and event.seat is not None:
            seats = changes.get("seats", game.seats)
            changes["seats"] = _reseated(seats, event.seat, resigned_from=game.version)
    if state.result is not None:
        changes.update(status="finished", deadline=None, paused_at=None)
    return _change(game, events, now, moves, **changes)


def join(
    game: GameSnapshot, seat: int, player: PlayerRef, now: datetime, *, seed: bytes | None = None
) -> Change:
    seats = _reseated(game.seats, seat, player=player, joined=True)
    return _deal_if_ready(replace(game, seats=seats), [Joined(seat)], now, seed)


def take_open_seats(game: GameSnapshot, newcomers: Sequence[Occupant], now: datetime) -> Change:
    """Seats are drawn by lot."""
    seats = game.seats
    empty = [number for number, seat in enumerate(seats) if not seat.player and not seat.cpu]
    drawn = secrets.SystemRandom().sample(empty, len(newcomers))
    for seat, who in zip(drawn, newcomers, strict=True):
        seats = _reseated(seats, seat, player=who.player, cpu=who.cpu, joined=True)
    return _deal_if_ready(replace(game, seats=seats), list(map(Joined, drawn)), now, None)


def decline(game: GameSnapshot, seat: int, now: datetime) -> Change:
    if game.is_quick_play and sum(occupant.joined for occupant in game.seats) > 1:
        # The strangers who are waiting there lose nothing: the seat is open again.
        seats = (*game.seats[:seat], Occupant(), *game.seats[seat + 1 :])
        return _change(game, [Declined(seat)], now, seats=seats)
    game = replace(game, seats=_reseated(game.seats, seat, joined=False, declined=True))
    if game.terms.mode == "tournament":
        return _deal_if_ready(game, [Declined(seat)], now, None)
    return abort(game, "declined", now, after=[Declined(seat)])


def remove(game: GameSnapshot, seat: int, now: datetime) -> Change:
    """Resigns for the seat's player, or declines for them if no cards were dealt."""
    game = replace(game, seats=_reseated(game.seats, seat, removed=True))
    return decline(game, seat, now) if game.state is None else play(game, seat, [Resign()], now)


def expire(game: GameSnapshot, now: datetime) -> Change:
    """What a deadline does when it passes."""
    if game.state is not None:
        return play(game, game.state.seat, [rules.Timeout()], now)
    if game.terms.mode == "tournament":
        return _deal(game, [], now, None)
    return abort(game, "expired", now)


def abort(
    game: GameSnapshot,
    reason: Literal["declined", "expired", "cancelled"],
    now: datetime,
    *,
    after: Sequence[StoredEvent] = (),
) -> Change:
    events = [*after, Aborted(None, reason)]
    return _change(game, events, now, status="aborted", deadline=None, paused_at=None)


def pause(game: GameSnapshot, since: datetime, now: datetime) -> Change:
    return _change(game, [ClockMoved(None, "paused", paused=True)], now, paused_at=since)


def resume(game: GameSnapshot, now: datetime) -> Change:
    deadline = _postponed(game, now - (game.paused_at or now), earliest=now + TIME_TO_RECONNECT)
    event = ClockMoved(None, "resumed", paused=False)
    return _change(game, [event], now, paused_at=None, deadline=deadline)


def add_time(game: GameSnapshot, extra: timedelta, now: datetime) -> Change:
    event = ClockMoved(None, "time_added", paused=game.paused_at is not None)
    return _change(game, [event], now, deadline=game.deadline and game.deadline + extra)


def give_back(
    game: GameSnapshot, gap: timedelta, now: datetime, *, outage: datetime | None = None
) -> Change:
    event = ClockMoved(None, "outage", paused=False)
    grace = max(TIME_TO_RECONNECT, min(gap * SHARE_OF_A_LONG_OUTAGE, LONGEST_TIME_TO_RECONNECT))
    deadline = _postponed(game, gap, earliest=now + grace)
    return _change(game, [event], now, deadline=deadline, outage_given_back=outage)


def renamed(game: GameSnapshot, seat: int, player: PlayerRef) -> GameSnapshot:
    return replace(game, seats=_reseated(game.seats, seat, player=player))


def rename(game: GameSnapshot, seat: int, player: PlayerRef, now: datetime) -> Change:
    return _change(renamed(game, seat, player), [Renamed(seat)], now)


def _deal_if_ready(
    game: GameSnapshot, events: Sequence[StoredEvent], now: datetime, seed: bytes | None
) -> Change:
    if all(occupant.joined or occupant.declined for occupant in game.seats):
        return _deal(game, events, now, seed)
    return _change(game, events, now)


def _deal(
    game: GameSnapshot, before: Sequence[StoredEvent], now: datetime, seed: bytes | None
) -> Change:
    absent = [seat for seat, occupant in enumerate(game.seats) if not occupant.joined]
    if len(absent) == len(game.seats):
        return abort(game, "expired", now, after=before)

    seed = seed or secrets.token_bytes(rules.SEED_BYTES)
    if game.position is None:
        state, events = rules.deal(game.terms, len(game.seats), seed)
    else:
        state, events = rules.start_from(game.terms, game.position, seed)
    # A tournament table goes ahead without its absentees. They are dealt in and resigned, so that
    # seats keep their numbers and the record replays like any other.
    moves = []
    for seat in reversed(absent):
        state, leaving = rules.apply(state, seat, Resign())
        moves.append(rules.seated(seat, Resign()))
        events += leaving
    return played(game, state, moves, [*before, *events], now)


def _counted(game: GameSnapshot, moves: Sequence[SeatedMove]) -> dict[str, Any]:
    in_turn, by_seat = game.moves_in_turn, game.moves_by_seat.copy()
    for move in moves:
        if move.seat is not None and not isinstance(move, Resign):  # That may come out of turn.
            in_turn += 1
            by_seat[move.seat] = by_seat.get(move.seat, 0) + 1
    return {"moves_in_turn": in_turn, "moves_by_seat": by_seat}


def _turn_deadline(game: GameSnapshot, now: datetime) -> datetime | None:
    if game.turn_seconds is None:
        return None
    return (game.paused_at or now) + timedelta(seconds=game.turn_seconds)


def _postponed(game: GameSnapshot, by: timedelta, *, earliest: datetime) -> datetime | None:
    return game.deadline and max(game.deadline + by, earliest)


def _reseated(seats: tuple[Occupant, ...], seat: int, **changes: Any) -> tuple[Occupant, ...]:
    return (*seats[:seat], replace(seats[seat], **changes), *seats[seat + 1 :])


def _change(
    game: GameSnapshot,
    events: Sequence[StoredEvent],
    now: datetime,
    moves: Sequence[SeatedMove] = (),
    **changes: Any,
) -> Change:
    quiet = game.quiet_events + 1 if isinstance(events[-1], QUIET_EVENTS) else 0
    game = replace(game, version=game.version + len(events), quiet_events=quiet, **changes)
    step = Step(
        version=game.version,
        at=now,
        deadline=game.shown_deadline,
        moves=tuple(moves),
        events=tuple(events),
    )
    return Change(game, step)
