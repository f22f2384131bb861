"""A game at one moment, secrets included. `visibility` decides who may see what of it."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from games.rules.cards import Cards
from games.rules.notation import LARGEST_NUMBER, CardTexts, Number
from games.rules.rulesets import RULESETS, Mode, RuleSet, RulesetName

Phase = Literal["draw", "play"]
Reason = Literal["went_out", "turn_limit", "target_passed", "round_limit", "adjudicated", "forfeit"]

_T = TypeVar("_T")


class Terms(Struct, frozen=True, gc=False):
    """What is fixed when a game is made."""

    ruleset: RulesetName
    mode: Mode
    summon_price: Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)] = 100  # The first paid one's.
    paid_summons: bool = True


class TableMeld(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """A meld on the table, with its cards as shown."""

    owner: Number
    cards: CardTexts


class Result(Struct, frozen=True, gc=False):
    """How a game ended. Places and scores are by seat."""

    reason: Reason
    places: tuple[int, ...]
    scores: tuple[int, ...]


class Snapshot(Struct, frozen=True, gc=False, array_like=True):
    """All that `undo` restores, which is only what the seat on turn can change by playing."""

    hand: Cards
    discards: Cards
    melds: tuple[TableMeld, ...]
    points: int
    phase: Phase


class State(Struct, frozen=True, gc=False, array_like=True):
    """Stored by position, so a new field goes last and has a default."""

    terms: Terms
    seed: bytes
    shuffles: int  # How many have been made from the seed.
    hands: tuple[Cards, ...]
    stock: Cards  # Next card first.
    discards: Cards  # Top card last.
    timeouts: tuple[int, ...]  # In a row.
    points: tuple[int, ...]  # On the table this round.
    totals: tuple[int, ...]  # Of finished rounds.
    summons: tuple[int, ...]  # Counted against the allowance.
    melds: tuple[TableMeld, ...] = ()
    seat: int = 0
    phase: Phase = "draw"
    turn: int = 1
    round: int = 1
    owed: Cards = ()
    undo_to: Snapshot | None = None  # Set exactly while something is owed.
    left: tuple[int, ...] = ()  # In leaving order.
    left_hands: tuple[Cards, ...] = ()  # What each of those held.
    result: Result | None = None

    def __repr__(self) -> str:
        # A state may end up in a log or a traceback, where its seed and cards must not.
        return f"<State {self.terms.ruleset} round {self.round} turn {self.turn} seat {self.seat}>"

    @property
    def rules(self) -> RuleSet:
        return RULESETS[self.terms.ruleset]

    @property
    def hand(self) -> Cards:
        """The hand of the seat on turn."""
        return self.hands[self.seat]

    def hands_with(self, hand: Cards) -> tuple[Cards, ...]:
        """All hands, with this one for the seat on turn."""
        return put(self.hands, self.seat, hand)

    def has_opened(self, seat: int) -> bool:
        return seat in [meld.owner for meld in self.melds]

    def misties_bought(self, seat: int) -> int:
        """Every summon but the free one. A demo sells none, though its position may count some."""
        return 0 if self.terms.mode == "demo" else max(self.summons[seat] - 1, 0)

    def summon_price(self, seat: int) -> int | None:
        """What this seat's next summon costs: 0 when it is free, None when none is allowed."""
        terms, made = self.terms, self.summons[seat]
        if "summon" in self.rules.lacks or self.result is not None:
            return None
        if made == 0:
            return 0
        if terms.paid_summons and terms.mode in ("exhibition", "ranked"):
            return terms.summon_price << (made - 1)
        return None


def put(values: tuple[_T, ...], index: int, value: _T) -> tuple[_T, ...]:
    changed = list(values)
    changed[index] = value
    return tuple(changed)
