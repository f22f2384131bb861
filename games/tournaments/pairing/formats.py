"""The formats. No other module tells one from another."""

from dataclasses import replace
from enum import StrEnum
from itertools import count
from typing import Any, Self

from .knockout import BracketMatch, fill, pair_knockout
from .plan import MOST_PLAYERS, MOST_ROUNDS, InvalidPlan, Plan
from .round_robin import pair_round_robin, rounds_for
from .scoring import Scorecards, scorecards
from .shapes import shape
from .state import Match, Player, TournamentState
from .swiss import pair_swiss
from .tiebreaks import Tiebreak, rank


class Format(StrEnum):
    SWISS = "swiss"
    SINGLE_ELIMINATION = "single_elimination"
    DOUBLE_ELIMINATION = "double_elimination"
    ROUND_ROBIN = "round_robin"
    ARENA = "arena"


class RoundRobin(Plan):
    # Buchholz says nothing where everyone meets.
    offered_tiebreaks = (Tiebreak.HEAD_TO_HEAD, Tiebreak.SONNEBORN_BERGER)
    most_players = 64  # Its matches grow with the square of its field.
    most_seats = 2

    def round_count(self, state: TournamentState) -> int:
        return rounds_for(len(state.starters()))

    def _pair(self, state: TournamentState) -> list[Match]:
        return pair_round_robin(state, state.latest_round + 1)


class SingleElimination(Plan):
    has_bracket = True
    ranks_by_points = False
    second_chance = False

    def is_knockout(self, round_number: int) -> bool:
        return True

    def bracket(self, state: TournamentState) -> list[BracketMatch]:
        seeds = state.starters()
        return fill(state, shape(len(seeds), self.seats, second_chance=self.second_chance), seeds)

    def _pair(self, state: TournamentState) -> list[Match]:
        return pair_knockout(state, self.bracket(state))


class DoubleElimination(SingleElimination):
    most_seats = 2
    second_chance = True


class Swiss(Plan):
    offered_tiebreaks = tuple(Tiebreak)

    @property
    def swiss_rounds(self) -> int:
        if self.rounds is None:
            raise ValueError("Fix the rounds with Plan.for_field when the tournament starts.")
        return self.rounds

    @property
    def has_bracket(self) -> bool:
        return self.top_cut is not None

    def for_field(self, players: int) -> Self:
        to_one_leader = next(n for n in count(1) if self.seats**n >= players)
        # With more seats the middle places need one more round to spread out.
        return replace(self, rounds=self.rounds or to_one_leader + (self.seats > 2))

    def takes_newcomers(self, latest_round: int) -> bool:
        return latest_round < self.swiss_rounds

    def is_knockout(self, round_number: int) -> bool:
        return self.has_bracket and round_number > self.swiss_rounds

    def can_pair(self, state: TournamentState) -> bool:
        if self.takes_newcomers(state.latest_round):  # Known without the cost of pairing.
            return state.is_decided and len(state.playing) > 1
        return super().can_pair(state)

    def round_count(self, state: TournamentState) -> int:
        return super().round_count(state) or self.for_field(len(state.entrants)).swiss_rounds

    def scorecards(self, state: TournamentState) -> Scorecards:
        scoring = [match for match in state.matches if not self.is_knockout(match.round)]
        return scorecards(state.players, scoring, fixed_schedule=False)

    def bracket(self, state: TournamentState) -> list[BracketMatch]:
        if self.top_cut is None:
            return []
        plan = self.for_field(len(state.entrants))
        if plan._is_cut_due(state):
            qualified = state.seated_in(plan.swiss_rounds + 1) or set(state.playing)
            return plan._cut(state, qualified, self.top_cut)
        nodes = shape(min(self.top_cut, len(state.playing)), self.seats, plan.swiss_rounds)
        return fill(state, nodes, seeds=None)

    def undone_by(self, state: TournamentState, corrected: Match) -> list[Match]:
        """A top cut stands only while the Swiss standings still lead to every match of it."""
        knockout = [match for match in state.matches if self.is_knockout(match.round)]
        if not knockout or self.is_knockout(corrected.round):
            return super().undone_by(state, corrected)
        if not self._is_cut_due(state):
            return knockout
        qualified = state.seated_in(self.swiss_rounds + 1)
        boxes = self._cut(state, qualified.union(state.playing), len(qualified))
        return [] if {box.match for box in boxes}.issuperset(knockout) else knockout

    def _pair(self, state: TournamentState) -> list[Match]:
        if not self.takes_newcomers(state.latest_round):
            return pair_knockout(state, self.bracket(state))
        return pair_swiss(state, state.latest_round + 1) if len(state.playing) > 1 else []

    def _is_cut_due(self, state: TournamentState) -> bool:
        last = self.swiss_rounds
        swiss = [match for match in state.matches if match.round <= last]
        return state.latest_round >= last and all(match.places for match in swiss)

    def _cut(self, state: TournamentState, among: set[Player], size: int) -> list[BracketMatch]:
        groups = rank(self.scorecards(state), self.tiebreak_order).groups
        seeds = [player for group in groups for player in group if player in among][:size]
        return fill(state, shape(len(seeds), self.seats, self.swiss_rounds), seeds)

    def _check_rounds(self) -> None:
        if self.rounds is not None and not 1 <= self.rounds <= MOST_ROUNDS:
            raise InvalidPlan("rounds", f"A Swiss has 1 to {MOST_ROUNDS} rounds.")
        if self.top_cut is not None and not 2 <= self.top_cut <= MOST_PLAYERS:
            raise InvalidPlan("top_cut", f"A top cut takes 2 to {MOST_PLAYERS} players.")


class Arena(Plan):
    has_rounds = False
    most_seats = 2
    fewest_to_start = 0
    usual_terms = {"join_seconds": 30}  # Whoever waits for a no-show loses time to score in.

    def takes_newcomers(self, latest_round: int) -> bool:
        return True

    def _pair(self, state: TournamentState) -> list[Match]:
        return []

    def _check_matches(self) -> None:
        super()._check_matches()
        if self.best_of > 1:
            raise InvalidPlan("best_of", "An arena's tables play one game each.")

    def _check_tiebreaks(self) -> None:
        if self.tiebreaks:
            raise InvalidPlan("tiebreaks", "An arena ranks by points alone.")


PLANS: dict[str, type[Plan]] = {
    Format.SWISS: Swiss,
    Format.SINGLE_ELIMINATION: SingleElimination,
    Format.DOUBLE_ELIMINATION: DoubleElimination,
    Format.ROUND_ROBIN: RoundRobin,
    Format.ARENA: Arena,
}


def make_plan(name: str, *terms: Any, **named_terms: Any) -> Plan:
    if name not in PLANS:
        raise InvalidPlan("format", f"The format must be one of {', '.join(Format)}.")
    return PLANS[name](*terms, **named_terms)
