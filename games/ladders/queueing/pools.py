"""Seating people who wait in several places at once: people first, and then CPUs. It is pure."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from games.ladders.queueing import seating
from games.ladders.queueing.seating import Seeker, Who

Where = TypeVar("Where", bound=Hashable)


@dataclass(frozen=True)
class Pool(Generic[Who]):
    """Those who wait for one kind of game. A player has a `Seeker` in each pool that they chose."""

    seats: int
    seekers: Sequence[Seeker[Who]]


@dataclass(frozen=True)
class Seating(Generic[Where, Who]):
    pool: Where
    people: Sequence[Seeker[Who]]
    cpus: int = 0


def seat_everyone(
    pools: Mapping[Where, Pool[Who]], widening: float = seating.WIDENING_A_SECOND
) -> list[Seating[Where, Who]]:
    """Nobody gets two seats. The largest tables are made first, being the hardest to fill."""
    seated: set[Who] = set()
    found = []
    for where, pool in sorted(pools.items(), key=lambda item: -item[1].seats):
        free = [seeker for seeker in pool.seekers if seeker.player not in seated]
        for people in seating.form_tables(free, pool.seats, widening):
            seated.update(seeker.player for seeker in people)
            found.append(Seating(where, people))
    return found + list(_with_cpus(pools, seated))


def _with_cpus(pools: Mapping[Where, Pool[Who]], seated: set[Who]) -> Iterator[Seating[Where, Who]]:
    """Whoever has waited as long as they would gets the table with the most people."""
    willing = {
        where: [s for s in pool.seekers if s.cpu_after is not None and s.player not in seated]
        for where, pool in pools.items()
    }
    due: dict[Who, list[tuple[Where, Seeker[Who]]]] = {}
    everywhere = [(where, seeker) for where in pools for seeker in willing[where]]
    for where, seeker in sorted(everywhere, key=lambda at: (-at[1].waited, at[1].preference)):
        if _takes_cpus(seeker, after=seeker.waited):
            due.setdefault(seeker.player, []).append((where, seeker))
    for player, choices in due.items():
        if player in seated:
            continue
        tables = []
        for where, seeker in choices:
            free = [other for other in willing[where] if other.player not in seated]
            people = _company(seeker, free, pools[where].seats)
            tables.append(Seating(where, people, pools[where].seats - len(people)))
        best = max(tables, key=lambda table: len(table.people))
        seated.update(seeker.player for seeker in best.people)
        yield best


def _company(seeker: Seeker[Who], others: Sequence[Seeker[Who]], seats: int) -> list[Seeker[Who]]:
    """Those who are no more patient come along, since a person of any rating beats a CPU.

    The longest waiting go first, as they have the least time left to find anyone else.
    """
    people = [seeker]
    for other in sorted(others, key=lambda other: -other.waited):
        if (
            len(people) < seats
            and other is not seeker
            and _takes_cpus(other, after=seeker.waited)
            and all(seating.may_meet(other, person) for person in people)
        ):
            people.append(other)
    return people


def _takes_cpus(seeker: Seeker[Who], *, after: float) -> bool:
    return seeker.cpu_after is not None and seeker.cpu_after <= max(0, after)
