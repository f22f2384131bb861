"""The order in which the networks are fitted, and how much each learns from."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import msgspec
from numpy.random import default_rng

from benchmarks.cpu.matches import play_record, seed_of
from benchmarks.fitting import descent, examples, solitaire
from benchmarks.fitting.rounds import Round, rounds_of
from benchmarks.fitting.sequels import Sequel, sequels_of
from benchmarks.fitting.sparring import players_for, pool_for
from games.cpu.evaluation.network import Network, Networks, path_of
from games.review.turns import Turn, turns_of
from games.rules import RULESETS, Record, RulesetName

_SEEDS = "fitting-0"


_T = TypeVar("_T")


class Sizes(NamedTuple):
    """How much each network learns from. Some examples cost far more to make than others."""

    games: int  # All of which `table` learns from.
    pace: int
    reading: int
    seat: int  # Games of classic, and turns of Rivals.
    sequels: int = 0  # Rounds of Rivals that a first expert plays on.
    steady: int = 0  # Games of Rivals without slips, which temper `table`.


SIZES = {
    "classic": Sizes(games=10_000, pace=1_000, reading=4_000, seat=2_000),
    "rivals": Sizes(games=900, pace=60, reading=200, seat=15_000, sequels=3_600, steady=900),
}
QUICK = {
    "classic": Sizes(games=2, pace=1, reading=2, seat=1),
    "rivals": Sizes(games=2, pace=1, reading=2, seat=30, sequels=4, steady=1),
}


def fit(ruleset: RulesetName, sizes: Sizes, folder: Path, seeds: str = _SEEDS) -> Networks:
    """Whatever an earlier run left in `folder` is used again."""
    folder.mkdir(parents=True, exist_ok=True)
    deals = [seed_of(seeds, ruleset, number) for number in range(sizes.games)]
    records = _kept(
        folder / f"{ruleset}-games.json",
        list[Record],
        lambda: [play_record(ruleset, players_for(ruleset, Random(seed)), seed) for seed in deals],
    )

    def fitted(name: str, descend: Callable[[], Network]) -> Network:
        if not (path := path_of(folder, ruleset, name)).exists():
            descend().save(path)
        print(f"{ruleset} {name}: done after {time.process_time():.0f} s of CPU", flush=True)
        return Network.load(path)

    def pace_from(some: list[Record]) -> Network:
        return descent.fit_pace(solitaire.hands_of(some, Random(0)), default_rng(0))

    def reading_from(some: list[Record]) -> Network:
        return descent.fit_reading(examples.signs_in(some, default_rng(0)), default_rng(1))

    def table_from(tables: Iterable[list[Round]]) -> Network:
        paths = examples.paths_of_rounds(tables, pace, default_rng(0))
        return descent.fit_table(paths, default_rng(0))

    def seat_from(turns: Iterable[Turn], teacher: Network) -> Network:
        so_far = Networks(pace, reading, teacher, seat=teacher)  # The last is never asked.
        return descent.fit_seat(examples.options_of(turns, so_far), default_rng(0))

    pace = fitted("pace", lambda: pace_from(records[: sizes.pace]))
    reading = fitted("reading", lambda: reading_from(records[: sizes.reading]))
    if not RULESETS[ruleset].scores_rounds:
        paths = partial(examples.paths_of_games, records, pace)
        table = fitted("table", lambda: descent.fit_table(paths(), default_rng(0)))
        turns = (turn for record in records[: sizes.seat] for turn in turns_of(record))
        return Networks(pace, reading, table, fitted("seat", lambda: seat_from(turns, table)))

    by_pool: dict[tuple[str, ...], list[Round]] = defaultdict(list)
    for seed, record in zip(deals, records, strict=True):
        by_pool[pool_for(ruleset, Random(seed))] += rounds_of(record)
    sparring = [turns for rounds in by_pool.values() for turns in rounds]
    table = fitted("table", lambda: table_from(by_pool.values()))
    apprentice = fitted("apprentice", lambda: seat_from(_some(sparring, sizes.seat // 3), table))

    # `table` expects players to go on as they began, so it would count one neglected play again on
    # every turn. A choice is to be judged by what good play would make of it.
    first = Networks(pace, reading, table, apprentice)
    sequels = _kept(
        folder / f"{ruleset}-sequels.json",
        list[Sequel],
        lambda: sequels_of(records, first, sizes.sequels, Random(0)),
    )
    played_on = [sequel.turns() for sequel in sequels]
    teacher = fitted("teacher", lambda: table_from([played_on]))
    both = _some(sparring, sizes.seat // 2) + _some(played_on, sizes.seat // 2)
    seat = fitted("seat", lambda: seat_from(both, teacher))

    # Between players who never slip, a lead is less safe than `table` has learnt.
    def tempered() -> Network:
        fresh = [seed_of(f"{seeds}/steady", ruleset, number) for number in range(sizes.steady)]
        games = (play_record(ruleset, players_for(ruleset, Random(s), slips=0), s) for s in fresh)
        return descent.temper(table, examples.paths_of_games(games, pace))

    return Networks(pace, reading, fitted("tempered", tempered), seat)


def _some(rounds: list[Round], count: int) -> list[Turn]:
    turns = list(chain.from_iterable(rounds))
    return Random(0).sample(turns, min(count, len(turns)))


def _kept(path: Path, kind: type[_T], make: Callable[[], _T]) -> _T:
    if not path.exists():
        path.write_bytes(msgspec.json.encode(make()))
    return msgspec.json.decode(path.read_bytes(), type=kind)
