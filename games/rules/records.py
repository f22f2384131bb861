"""The record of a finished game, and how anyone can check it."""

from collections import deque
from collections.abc import Iterator

import msgspec

from games.rules.dealing import deal
from games.rules.events import Outcome
from games.rules.moves import SeatedMove, clean_move
from games.rules.positions import Position, start_from
from games.rules.referee import apply
from games.rules.refusals import IllegalMove, Malformed
from games.rules.shuffles import commitment
from games.rules.state import Result, State, Terms


class BadRecord(Exception):
    """A record that does not hold up. The message says where."""


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """All that is needed to play a game again."""

    seed: str
    commitment: str
    terms: Terms
    seats: int
    position: Position | None = None
    moves: tuple[SeatedMove, ...]
    result: Result | None


def replay(record: Record) -> State:
    """The state after the record's last move. Raises BadRecord if it cannot be reached."""
    state, _ = deque(outcomes(record), maxlen=1).pop()
    return state


def outcomes(record: Record) -> Iterator[Outcome]:
    """The game as it starts, and then after each move."""
    state, events = _start(record)
    yield state, events
    for index, move in enumerate(record.moves):
        seat = state.seat if move.seat is None else move.seat
        try:
            state, events = apply(state, seat, clean_move(record.terms.ruleset, move))
        except (IllegalMove, Malformed) as refusal:
            raise BadRecord(f"Move {index}, {_json(move)}, is refused. {refusal.detail}") from None
        yield state, events


def verify(record: Record) -> None:
    """Check the seed against the commitment, every move against the rules, and the result."""
    if commitment(_seed(record)) != record.commitment.lower():
        raise BadRecord("The seed does not match the commitment.")
    result = replay(record).result
    if result is None:
        raise BadRecord("The moves stop before the game is over.")
    if result != record.result:
        raise BadRecord(
            f"The moves lead to the result {_json(result)}, "
            f"but the record says {_json(record.result)}."
        )


def _start(record: Record) -> Outcome:
    seed = _seed(record)
    try:
        if record.position is None:
            state, events = deal(record.terms, record.seats, seed)
        else:
            state, events = start_from(record.terms, record.position, seed, pointer="/position")
    except (IllegalMove, Malformed, ValueError) as fault:
        raise BadRecord(f"The game cannot start. {fault}") from None
    if len(state.hands) != record.seats:
        raise BadRecord(f"The position has {len(state.hands)} hands for {record.seats} seats.")
    return state, events


def _seed(record: Record) -> bytes:
    try:
        return bytes.fromhex(record.seed)
    except ValueError:
        raise BadRecord("The seed is not written in hexadecimal.") from None


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
