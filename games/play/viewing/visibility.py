"""A game and its events as one viewer may see them. Cards are the referee's to show or hide."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Union, get_args
from uuid import UUID

import msgspec
from msgspec.structs import asdict

from accounts.shapes import PlayerRef
from games import rules
from games.cpu import Level
from games.play.snapshots import (
    Aborted,
    ClockMoved,
    Declined,
    Departure,
    GameSnapshot,
    Joined,
    Renamed,
    Status,
    Step,
)
from games.rules import (
    Cards,
    Dealt,
    Event,
    Mode,
    Phase,
    Resigned,
    Result,
    RulesetName,
    TableMeld,
    TurnEvent,
)


class GameSeat(msgspec.Struct, frozen=True, gc=False):
    """`player` is null for the CPU, an open seat, or a ranked opponent before the deal.

    `left_because` is null unless the seat has `left`. A player is `removed` on leaving the
    tournament, on being barred, or with their account. `timeouts` are those in a row.
    """

    player: PlayerRef | None
    cpu: Level | None
    joined: bool
    cards: int
    opened: bool
    left: bool
    points: int
    total: int
    left_because: Departure | None
    timeouts: int
    misties_bought: int


class GameView(msgspec.Struct, frozen=True, gc=False):
    """A game as the caller may see it. A spectator's `you` and `hand` are null.

    `rated` says whether the game moves the caller's rating. It is known from the ready check on.
    """

    id: UUID
    ruleset: RulesetName
    mode: Mode
    status: Status
    version: int
    you: int | None
    seats: list[GameSeat]
    hand: Cards | None
    stock: int
    discards: Cards
    melds: tuple[TableMeld, ...]
    seat: int | None
    phase: Phase | None
    turn: int
    round: int
    owed: Cards
    summon_price: int | None
    turn_seconds: int | None
    deadline: datetime | None
    paused: bool
    now: datetime
    commitment: str | None
    from_position: bool
    quick_play: bool
    rated: bool
    code: str | None
    result: Result | None


_NO_CARDS = rules.SeatView(cards=0, opened=False, left=False, points=0, total=0)
_UNDEALT = rules.TableView(None, (), None, 0, (), (), 0, "draw", 0, 0, (), None, None)


def view_of(game: GameSnapshot, viewer: int | None, now: datetime) -> GameView:
    state = game.state
    cards = _UNDEALT if state is None else rules.view_of(state, viewer)
    by_seat = cards.seats or (_NO_CARDS,) * len(game.seats)
    return GameView(
        id=game.id,
        ruleset=game.terms.ruleset,
        mode=game.terms.mode,
        status=game.status,
        version=game.version,
        you=viewer,
        seats=[
            GameSeat(
                player,
                who.cpu,
                who.joined,
                has.cards,
                has.opened,
                has.left,
                has.points,
                has.total,
                game.departure_of(seat) if has.left else None,
                state.timeouts[seat] if state else 0,
                state.misties_bought(seat) if state else 0,
            )
            for seat, (player, who, has) in enumerate(
                zip(players_seen_by(game, viewer), game.seats, by_seat, strict=True)
            )
        ],
        hand=cards.hand,
        stock=cards.stock,
        discards=cards.discards,
        melds=cards.melds,
        seat=None if state is None else cards.seat,
        phase=None if state is None else cards.phase,
        turn=cards.turn,
        round=cards.round,
        owed=cards.owed,
        summon_price=cards.summon_price,
        turn_seconds=game.turn_seconds,
        deadline=game.shown_deadline,
        paused=game.paused_at is not None,
        now=now,
        commitment=_commitment(game),
        from_position=game.position is not None,
        rated=game.is_rated_for(viewer),
        quick_play=game.is_quick_play,
        code=game.code if game.code and game.seat_of(game.creator) == viewer else None,
        result=cards.result,
    )


def players_seen_by(game: GameSnapshot, viewer: int | None) -> list[PlayerRef | None]:
    # Otherwise a ranked player could pick their opponents by failing the ready check.
    anonymous = game.state is None and game.terms.mode == "ranked"
    return [
        None if anonymous and seat != viewer else occupant.player
        for seat, occupant in enumerate(game.seats)
    ]


def _commitment(game: GameSnapshot) -> str | None:
    return None if game.state is None else rules.commitment(game.state.seed)


# Of the events that are not the referee's, everyone is shown every field of these.
_Public = Joined | Declined | Aborted | ClockMoved | Renamed
# These show something of the game, so they need a snapshot at least as new as they are.
EVENTS_SHOWING_THE_GAME = (Joined, Renamed, Dealt, Resigned)
_EVENTS_WITH_A_DEADLINE = (TurnEvent, ClockMoved)


def _served_type(kind: type[Event]) -> type[msgspec.Struct]:
    fields: list[tuple[str, Any]] = [("seq", int), ("at", datetime)]
    if issubclass(kind, _EVENTS_WITH_A_DEADLINE):
        fields.append(("deadline", datetime | None))
    if kind is Dealt:
        fields += [("players", list[PlayerRef | None]), ("commitment", str)]
    elif kind is Resigned:
        fields.append(("left_because", Departure))
    elif kind in EVENTS_SHOWING_THE_GAME:
        fields.append(("player", PlayerRef | None))
    if kind is Joined:
        fields.append(("cpu", Level | None))
    name = f"{str(kind.__struct_config__.tag).title().replace('_', '')}Event"
    namespace = {"__doc__": kind.__doc__}
    return msgspec.defstruct(name, fields, bases=(kind,), kw_only=True, namespace=namespace)


_SERVED_TYPES = {kind: _served_type(kind) for kind in get_args(rules.AnyEvent | _Public)}
GameEvent: Any = Union[*_SERVED_TYPES.values()]


class GameUpdate(msgspec.Struct, gc=False):
    game: GameView
    events: list[GameEvent]


def events_of(
    game: GameSnapshot, steps: Iterable[Step], viewer: int | None, *, after: int = 0
) -> list[Any]:
    """The steps' events past `after`, each with its `seq`, as they are served."""
    served = []
    for step in steps:
        for seq, event in enumerate(step.events, step.follows + 1):
            if seq <= after:
                continue
            seen = event if isinstance(event, _Public) else rules.event_seen_by(event, viewer)
            fields = asdict(seen)
            if isinstance(event, _EVENTS_WITH_A_DEADLINE):
                fields["deadline"] = step.deadline
            if isinstance(event, Dealt):
                fields.update(players=players_seen_by(game, viewer), commitment=_commitment(game))
            elif isinstance(event, Resigned) and event.seat is not None:
                fields["left_because"] = game.departure_of(event.seat)
            elif isinstance(event, EVENTS_SHOWING_THE_GAME) and event.seat is not None:
                fields["player"] = players_seen_by(game, viewer)[event.seat]
                if isinstance(event, Joined):
                    fields["cpu"] = game.seats[event.seat].cpu
            served.append(_SERVED_TYPES[type(event)](seq=seq, at=step.at, **fields))
    return served
