"""A stored game at one version: the referee's state, who sits where, and the clock.

These are stored by position, so a new field goes last and has a default. Anything else needs a new
`format` and a migration.
"""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from accounts.shapes import PlayerRef
from games import rules
from games.cpu import Level
from games.rules import Event, Position, SeatedMove, State, Terms
from games.rules.rulesets import TIMEOUTS_TO_FORFEIT

Status = Literal["waiting", "active", "finished", "aborted"]
Departure = Literal["resigned", "timed_out", "no_show", "removed"]

PUBLIC_MODES: tuple[rules.Mode, ...] = ("ranked", "tournament")
# A game that is given up within this many turns each was never really played.
EARLY_TURNS = 4


class Occupant(Struct, frozen=True, gc=False, array_like=True):
    """Who has a seat: a player, the CPU, or while it is open, neither."""

    player: PlayerRef | None = None
    cpu: Level | None = None
    joined: bool = False
    declined: bool = False
    resigned_from: int | None = None  # The version that their resignation followed.
    removed: bool = False  # The server declined or resigned for them.
    unrated_against: tuple[int, ...] = ()  # In a ranked game: seats whose result is ignored.


class GameSnapshot(Struct, frozen=True, gc=False, array_like=True, kw_only=True):
    format: Literal[1] = 1
    id: UUID
    version: int = 0
    status: Status = "waiting"
    terms: Terms
    seats: tuple[Occupant, ...]
    turn_seconds: int | None  # None for a game with no clock.
    deadline: datetime | None  # For joining, and then for the turn.
    paused_at: datetime | None = None
    creator: UUID | None = None
    code: str | None = None
    position: Position | None = None
    state: State | None = None
    dealt_from: int = 0  # The version that the latest deal followed.
    quiet_events: int = 0  # How many of the latest events are QUIET_EVENTS.
    moves_in_turn: int = 0
    moves_by_seat: dict[int, int] = {}  # In the whole game.
    outage_given_back: datetime | None = None  # In correspondence: when the latest such ended.

    @property
    def is_live(self) -> bool:
        return self.status in ("waiting", "active")

    @property
    def is_young(self) -> bool:
        state = self.state
        return state is None or (state.round == 1 and state.turn <= EARLY_TURNS * len(self.seats))

    @property
    def is_quick_play(self) -> bool:
        return self.creator is None and self.terms.mode == "exhibition"

    @property
    def shown_deadline(self) -> datetime | None:
        return None if self.paused_at else self.deadline

    @property
    def cpu_on_turn(self) -> Level | None:
        if self.state is None or self.status != "active":
            return None
        return self.seats[self.state.seat].cpu

    def is_current(self, version: int | None) -> bool:
        """Whether a move chosen at that version was chosen on this position."""
        return version is not None and 0 <= self.version - version <= self.quiet_events

    def seat_of(self, player_id: UUID | None) -> int | None:
        for number, occupant in enumerate(self.seats):
            if occupant.player and occupant.player.id == player_id:
                return number
        return None

    def is_playing(self, player_id: UUID) -> bool:
        """Whether the game is live and this player has a seat that they have not given up."""
        seat = self.seat_of(player_id)
        if seat is None or not self.is_live or self.seats[seat].declined:
            return False
        return self.state is None or seat not in self.state.left

    def is_rated_for(self, seat: int | None) -> bool:
        if seat is None or self.terms.mode != "ranked" or self.status == "aborted":
            return False
        return len(self.seats[seat].unrated_against) < len(self.seats) - 1

    def departure_of(self, seat: int) -> Departure | None:
        if self.state is None or seat not in self.state.left:
            return None
        if self.state.timeouts[seat] == TIMEOUTS_TO_FORFEIT:
            return "timed_out"
        if self.seats[seat].removed:
            return "removed"
        return "resigned" if self.seats[seat].joined else "no_show"

    def is_overdue(self, at: datetime) -> bool:
        """The CPU never loses on time, however late its worker is."""
        deadline = self.shown_deadline
        return deadline is not None and deadline <= at and self.cpu_on_turn is None


# Events that are not the referee's. They hold no names: the seats give those when shown.


class Joined(Event, frozen=True, tag="join"):
    """The seat's player is ready."""


class Declined(Event, frozen=True, tag="decline"):
    """The seat's player will not play."""


class Aborted(Event, frozen=True, tag="abort"):
    """The game is over before any card was dealt."""

    reason: Literal["declined", "expired", "cancelled"]


class ClockMoved(Event, frozen=True, tag="clock"):
    """The deadline moved. While the game is `paused` it is null."""

    reason: Literal["outage", "paused", "resumed", "time_added"]
    paused: bool


class Renamed(Event, frozen=True, tag="rename"):
    """The seat's player has a new name."""


StoredEvent = rules.AnyEvent | Joined | Declined | Aborted | ClockMoved | Renamed
# These change nothing that a move is chosen on, so they make none stale. Each is a step by itself.
QUIET_EVENTS = (ClockMoved, Renamed)


class Step(Struct, frozen=True, gc=False, array_like=True, kw_only=True):
    """Everything that one request, or one act of a worker, did to a game."""

    format: Literal[1] = 1
    version: int
    at: datetime
    deadline: datetime | None
    moves: tuple[SeatedMove, ...]
    events: tuple[StoredEvent, ...]

    @property
    def follows(self) -> int:
        """The version before this step."""
        return self.version - len(self.events)


class Change(Struct, frozen=True, gc=False):
    """A step and the snapshot that it leaves, ready to be saved."""

    game: GameSnapshot
    step: Step
