"""A game's record, cut into turns."""

from collections.abc import Iterator
from typing import NamedTuple

from games.rules import (
    Adjudicated,
    AnyEvent,
    Dealt,
    Drew,
    Event,
    Record,
    Resigned,
    State,
    TimedOut,
    event_seen_by,
    outcomes,
)


class Step(NamedTuple):
    """The game after one move."""

    state: State
    events: list[AnyEvent]  # That the move caused.


class Turn(NamedTuple):
    start: State
    history: list[AnyEvent]  # From the round's deal to the start.
    steps: list[Step]  # With anything that another seat or the server did meanwhile.
    first_move: int  # Its place among the record's moves.

    @property
    def seat(self) -> int:
        return self.start.seat

    @property
    def end(self) -> State:
        return self.steps[-1].state

    @property
    def is_cut_short(self) -> bool:
        """By a player's leaving, or by an adjudication."""
        event = self.steps[-1].events[0]
        return isinstance(event, Resigned | Adjudicated) or getattr(event, "left", False)

    @property
    def timed_out(self) -> bool:
        return isinstance(self.steps[-1].events[0], TimedOut) and not self.is_cut_short

    @property
    def draw(self) -> tuple[int, Drew] | None:
        """The draw that was not undone, and how many steps there are up to and including it."""
        found = None
        for count, (_, (event, *_)) in enumerate(self.steps, start=1):
            restored = getattr(event, "restored", None)
            if isinstance(event, Drew):
                found = count, event
            elif restored and restored.phase == "draw":
                found = None
        return found

    def after(self, steps: int) -> State:
        return self.steps[steps - 1].state if steps else self.start

    def seen_after(self, steps: int) -> list[Event]:
        """The round so far, as the seat on turn saw it."""
        since = [event for step in self.steps[:steps] for event in step.events]
        return [event_seen_by(event, self.seat) for event in self.history + since]


def turns_of(record: Record) -> Iterator[Turn]:
    played = outcomes(record)
    start, history = next(played)
    turn = Turn(start, history, [], 0)
    for moves, (state, events) in enumerate(played, start=1):
        turn.steps.append(Step(state, events))
        if state.result or (state.round, state.turn) != (turn.start.round, turn.start.turn):
            yield turn
            history = turn.history + [event for step in turn.steps for event in step.events]
            turn = Turn(state, events[-1:] if isinstance(events[-1], Dealt) else history, [], moves)
