"""What a director fixes before the start, and all that the server may ask of a format."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from .knockout import BracketMatch
from .scoring import Scorecards, scorecards
from .state import Match, Player, TournamentState
from .tiebreaks import Tiebreak

MOST_ROUNDS = 30
MOST_GAMES_IN_A_MATCH = 9
MOST_PLAYERS = 4096


class InvalidPlan(ValueError):
    """Terms that cannot be run. The message is for the director; `field` names the term."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Plan(ABC):
    """Making one checks it. `rounds`, `top_cut` and `tiebreaks` are None for the default.

    The methods suit play in rounds. A format without them is paired and ranked by `arena`.
    """

    seats: int = 2
    rounds: int | None = None
    top_cut: int | None = None
    best_of: int = 1
    tiebreaks: tuple[Tiebreak, ...] | None = None

    offered_tiebreaks: ClassVar[tuple[Tiebreak, ...]] = ()  # In their default order.
    most_players: ClassVar[int] = MOST_PLAYERS
    most_seats: ClassVar[int] = 4
    ranks_by_points: ClassVar[bool] = True
    has_rounds: ClassVar[bool] = True
    fewest_to_start: ClassVar[int] = 2
    usual_terms: ClassVar[Mapping[str, int]] = {}  # Where they differ from the other formats'.

    def __post_init__(self) -> None:
        self._check_matches()
        self._check_rounds()
        self._check_tiebreaks()

    @property
    def tiebreak_order(self) -> tuple[Tiebreak, ...]:
        return self.offered_tiebreaks if self.tiebreaks is None else self.tiebreaks

    @property
    def has_bracket(self) -> bool:
        return False

    def for_field(self, players: int) -> Self:
        """The plan to store at the start, so that late entries cannot change its length."""
        return self

    def takes_newcomers(self, latest_round: int) -> bool:
        return False

    def is_knockout(self, round_number: int) -> bool:
        return False

    def can_pair(self, state: TournamentState) -> bool:
        return state.is_decided and bool(self._pair(state))

    def next_matches(self, state: TournamentState) -> list[Match]:
        """Whoever has left is seated as absent. Byes and walkovers arrive decided."""
        if not (state.is_decided or self.can_pair(state)):
            raise ValueError("Every match must be decided before the next round is paired.")
        playing = set(state.playing)
        return [match.without(set(match.players) - playing) for match in self._pair(state)]

    def is_over(self, state: TournamentState) -> bool:
        return state.is_decided and not self.can_pair(state)

    def round_count(self, state: TournamentState) -> int:
        """The number of the last round, counting a second final for as long as one is possible."""
        return max((box.round for box in self.bracket(state) if not box.skipped), default=0)

    def still_needed(self, state: TournamentState) -> set[Player]:
        """Those who have, or may get, anything more to play."""
        needed = {player for match in state.matches if not match.places for player in match.present}
        if self.is_knockout(state.latest_round):
            return needed.union(*(box.seated for box in self.bracket(state) if not box.decided))
        return set(state.playing) if state.latest_round < self.round_count(state) else needed

    def scorecards(self, state: TournamentState) -> Scorecards:
        return scorecards(state.players, state.matches, fixed_schedule=True)

    def bracket(self, state: TournamentState) -> list[BracketMatch]:
        """Every knockout match, past and future, in the order of play."""
        return []

    def undone_by(self, state: TournamentState, corrected: Match) -> list[Match]:
        """The matches that no longer follow, now that `corrected` is in the state."""
        if not self.is_knockout(corrected.round):
            return []
        valid = {box.match for box in self.bracket(state)}
        return [m for m in state.matches if self.is_knockout(m.round) and m not in valid]

    @abstractmethod
    def _pair(self, state: TournamentState) -> list[Match]: ...

    def _check_matches(self) -> None:
        if not 2 <= self.seats <= 4:
            raise InvalidPlan("seats", "A table has 2, 3 or 4 seats.")
        if self.seats > self.most_seats:
            raise InvalidPlan("seats", "This format has 2 seats a table.")
        if self.best_of not in range(1, MOST_GAMES_IN_A_MATCH + 1, 2):
            detail = f"A match is the best of an odd number of games, 1 to {MOST_GAMES_IN_A_MATCH}."
            raise InvalidPlan("best_of", detail)

    def _check_rounds(self) -> None:
        if self.rounds is not None:
            detail = "Only Swiss takes a number of rounds."
            raise InvalidPlan("rounds", detail)
        if self.top_cut is not None:
            raise InvalidPlan("top_cut", "Only Swiss can end in a top cut.")

    def _check_tiebreaks(self) -> None:
        offered, chosen = self.offered_tiebreaks, self.tiebreak_order
        if chosen and not offered:
            raise InvalidPlan("tiebreaks", "A knockout ranks by the round reached alone.")
        if not set(chosen) <= set(offered):
            raise InvalidPlan("tiebreaks", f"This format's tie-breaks are {', '.join(offered)}.")
        if len(set(chosen)) < len(chosen):
            raise InvalidPlan("tiebreaks", "Name each tie-break only once.")
