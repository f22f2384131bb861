"""The referee for classic and Rivals, as docs/rules.md describes them.

It is pure: `apply` takes a state and a move and returns a new state and its events, or raises
IllegalMove. It reads no clock, and its only randomness is the seed that it is handed.
"""

from games.rules.cards import SUITS, Card, Cards, Face, without
from games.rules.dealing import deal
from games.rules.events import (
    Adjudicated,
    AnyEvent,
    Dealt,
    Discarded,
    Drew,
    Event,
    GameEnded,
    LaidOff,
    Melded,
    Outcome,
    Passed,
    Reshuffled,
    Resigned,
    Restored,
    RoundEnded,
    Summoned,
    Swapped,
    TimedOut,
    TurnEvent,
    Undone,
    starts_turn,
)
from games.rules.melds import extend_meld, is_set, meld_readings, read_meld, swap_into_meld
from games.rules.moves import (
    Adjudicate,
    Discard,
    Draw,
    LayOff,
    Meld,
    Move,
    Pass,
    PlayerMove,
    Resign,
    SeatedMove,
    Summon,
    Swap,
    Timeout,
    Undo,
    clean_move,
    seated,
)
from games.rules.positions import Position, position_of, start_from
from games.rules.records import BadRecord, Record, outcomes, replay, verify
from games.rules.referee import apply, apply_batch
from games.rules.refusals import Code, IllegalMove, Malformed
from games.rules.rulesets import CLASSIC, RIVALS, RULESETS, Mode, RuleSet, RulesetName
from games.rules.shuffles import SEED_BYTES, commitment
from games.rules.simulation import SimulatedRefusal, Simulation, simulate
from games.rules.state import Phase, Reason, Result, State, TableMeld, Terms
from games.rules.visibility import SeatView, TableView, event_seen_by, view_of
