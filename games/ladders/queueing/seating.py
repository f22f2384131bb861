"""Who plays whom. It reads no clock and touches no database, so the simulator runs it too."""

import heapq
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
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


class _Proposal(NamedTuple):
    """Sorts best first."""

    is_repeat: bool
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
        for is_repeat in (False, True):
            if members := self._nearest(n, may_repeat=is_repeat):
                gap = rating_gap([self.seekers[member] for member in members])
                return _Proposal(is_repeat, not seeker.goes_first, gap, -seeker.waited, members)
        return None

    def _nearest(self, n: int, *, may_repeat: bool) -> list[int] | None:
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
            if all(may_meet(seekers[candidate], seekers[m], may_repeat) for m in members):
                members.append(candidate)
                rating = seekers[candidate].rating
                lowest, highest = min(lowest, rating), max(highest, rating)
        return members


def may_meet(one: Seeker[Who], other: Seeker[Who], may_repeat: bool) -> bool:
    if one.player in other.blocked or other.player in one.blocked:
        return False
    just_met = one.player in other.last_opponents or other.player in one.last_opponents
    return may_repeat or not just_met
