"""What a review says. Every chance is a chance to win the game, from 0 to 1."""

from typing import Literal

from msgspec import Struct

from games.cpu import Level
from games.rules import PlayerMove

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder"]


class Better(Struct, frozen=True):
    """`moves` begin at the start of the turn. To translate `text`, use `key` and `values`."""

    moves: tuple[PlayerMove, ...]
    text: str
    key: str
    values: dict[str, str]


class TurnReview(Struct, frozen=True):
    round: int
    turn: int
    seat: int
    first_move: int  # How many of the record's moves came before this turn.
    chances: tuple[float, ...]  # By seat, after the turn.
    luck: float  # What the card from the stock did for this seat.
    lost: float
    verdict: Verdict
    better: Better | None  # For an inaccuracy or worse.


class DealReview(Struct, frozen=True):
    """The start of a round. A position that someone set up has no luck."""

    round: int
    chances: tuple[float, ...]
    luck: tuple[float, ...]


class SeatReview(Struct, frozen=True):
    accuracy: int  # From 0 to 100.
    luck: float  # What every deal and every seat's draws did for this seat.
    lost: float


class Review(Struct, frozen=True):
    seats: tuple[SeatReview, ...]
    deals: tuple[DealReview, ...]
    turns: tuple[TurnReview, ...]


class ChoiceEvidence(Struct, frozen=True):
    """One choice, for moderators: a turn's draw, or its plays and discard."""

    round: int
    turn: int
    seat: int
    kind: Literal["draw", "play"]
    lost: float  # Judged on the seat's view.
    obvious: bool  # Nothing else came near the best choice.
    matched: tuple[Level, ...]  # Which of `hard` and `expert` would have chosen the same.
    # Of a discard: the seat that had the first chance at it, and how much better that seat's true
    # hand stood than after the best play. It is negative if the best play would have helped more.
    # A player who cannot see that hand gives away about `lost` on average.
    fed: int | None = None
    gain: float = 0.0
    could_win: bool = False  # The best choice was sure to win the game there and then.


class DiscardEvidence(Struct, frozen=True):
    """A discard against the hand of the seat `to`, which had the first chance at it."""

    round: int
    turn: int
    seat: int
    to: int
    fits: bool  # It makes a meld with two cards of that hand.
    share_fitting: float  # Of the cards that could have been discarded.


class Findings(Struct, frozen=True):
    review: Review  # For anyone who may see the game.
    evidence: tuple[ChoiceEvidence, ...]
    discards: tuple[DiscardEvidence, ...] = ()
