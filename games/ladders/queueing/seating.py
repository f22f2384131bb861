"""Who plays whom. It reads no clock and touches no database, so the simulator runs it too."""

import heapq
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

Who = TypeVar("Who", bound=Hashable)

PASS_SECONDS = 0.5
WIDENING_A_SECOND = 5.0


@dataclass(frozen=True, slots=True)
class Seeker(Generic[Who]):
    player: Who
    rating: int
    deviation: int
    waited: float
    goes_first: bool = False
    last_opponents: Collection[Who] = ()
    blocked: Collection[Who] = ()
    unrated_against: Collection[Who] = ()
    cpu_after: float | None = None  # The wait after which they would rather play CPUs.
    preference: int = 0  # Where this pool comes among those that they chose.


def window(deviation: int, waited: float, seats: int, widening: float = WIDENING_A_SECOND) -> int:
    """The widest gap between the highest and lowest rating at a table made for this player.

    It starts from their deviation, since a rating is not worth matching closer than it is known.
    """
    return round((deviation + widening * max(0, waited)) * seats / 2)


def form_tables(
    seekers: Iterable[Seeker[Who]], seats: int, widening: float = WIDENING_A_SECOND
) -> list[list[Seeker[Who]]]:
    """Each seeker proposes the closest table within their window, and the best proposals win.

    A proposal looks only at its neighbours in rating, so a pass costs little more than a sort.
    """
    line = _Line(seekers, seats, widening)
    proposals = [proposal for n in range(len(line.seekers)) if (proposal := line.propose(n))]
    heapq.heapify(proposals)
    tables = []
    while proposals:
        proposal = heapq.heappop(proposals)
        if line.seated.isdisjoint(proposal.members):
            tables.append([line.take(member) for member in proposal.members])
        elif proposal.members[0] not in line.seated and (
            second_best := line.propose(proposal.members[0])
        ):
            heapq.heappush(proposals, second_best)
    return tables


def rating_gap(table: Collection[Seeker[Who]]) -> int:
    return max(seeker.rating for seeker in table) - min(seeker.rating for seeker in table)


class _Fit(IntEnum):
    """How well two players go together, best first."""

    FRESH = 0
    JUST_MET = 1
    UNRATED = 2
    BLOCKED = 3


class _Proposal(NamedTuple):
    """Sorts best first."""

    fit: _Fit
    is_ordinary: bool
    gap: int
    negated_wait: float
    members: list[int]  # Places in the line, the proposer's first.


class _Line(Generic[Who]):
    """Seekers in order of rating, each linked to its nearest neighbours who are not yet seated."""

    def __init__(self, seekers: Iterable[Seeker[Who]], seats: int, widening: float) -> None:
        self.seekers = sorted(seekers, key=lambda s: (s.rating, not s.goes_first, -s.waited))
        self.seated: set[int] = set()
        self._seats = seats
        self._widening = widening
        self._below = [n - 1 for n in range(len(self.seekers))]
        self._above = [n + 1 for n in range(len(self.seekers))]

    def take(self, n: int) -> Seeker[Who]:
        below, above = self._below[n], self._above[n]
        if below >= 0:
            self._above[below] = above
        if above < len(self.seekers):
            self._below[above] = below
        self.seated.add(n)
        return self.seekers[n]

    def propose(self, n: int) -> _Proposal | None:
        seeker = self.seekers[n]
        for fit in (_Fit.FRESH, _Fit.JUST_MET, _Fit.UNRATED):
            if members := self._nearest(n, worst=fit):
                gap = rating_gap([self.seekers[member] for member in members])
                return _Proposal(fit, not seeker.goes_first, gap, -seeker.waited, members)
        return None

    def _nearest(self, n: int, *, worst: _Fit) -> list[int] | None:
        seekers, proposer = self.seekers, self.seekers[n]
        widest = window(proposer.deviation, proposer.waited, self._seats, self._widening)
        members, lowest, highest = [n], proposer.rating, proposer.rating
        below, above = self._below[n], self._above[n]
        while len(members) < self._seats:
            gap_down = highest - seekers[below].rating if below >= 0 else widest + 1
            gap_up = seekers[above].rating - lowest if above < len(seekers) else widest + 1
            if min(gap_down, gap_up) > widest:
                return None
            if gap_down <= gap_up:
                candidate, below = below, self._below[below]
            else:
                candidate, above = above, self._above[above]
            if all(_fit(seekers[candidate], seekers[m]) <= worst for m in members):
                members.append(candidate)
                rating = seekers[candidate].rating
                lowest, highest = min(lowest, rating), max(highest, rating)
        return members


def may_meet(one: Seeker[Who], other: Seeker[Who]) -> bool:
    return _fit(one, other) < _Fit.BLOCKED


def _fit(one: Seeker[Who], other: Seeker[Who]) -> _Fit:
    if one.player in other.blocked or other.player in one.blocked:
        return _Fit.BLOCKED
    if one.player in other.unrated_against or other.player in one.unrated_against:
        return _Fit.UNRATED
    just_met = one.player in other.last_opponents or other.player in one.last_opponents
    return _Fit.JUST_MET if just_met else _Fit.FRESH
