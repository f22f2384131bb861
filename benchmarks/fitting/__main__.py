"""Play seeded games, fit the evaluation's networks to them, and write the weights that ship."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
from numpy.random import default_rng

from benchmarks.cpu.matches import play_record, seed_of
from benchmarks.fitting import descent, examples, solitaire
from benchmarks.fitting.sparring import players_for
from games.cpu.evaluation.network import SHIPPED, Network, Networks, path_of
from games.rules import RULESETS, Record, RulesetName

SEEDS = "fitting-0"


class Games(NamedTuple):
    """How many games each network learns from. Some examples cost far more to make than others."""

    pace: int
    reading: int
    table: int
    seat: int


GAMES = {
    "classic": Games(pace=1_000, reading=4_000, table=10_000, seat=2_000),
    "rivals": Games(pace=60, reading=200, table=700, seat=120),
}
QUICK = Games(pace=1, reading=2, table=2, seat=1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fitting", description=__doc__)
    parser.add_argument("--ruleset", choices=list(RULESETS), help="only this rule set")
    parser.add_argument("--quick", action="store_true", help="a few games, and nothing is shipped")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the games and networks; what is there is used again"
    )
    options = parser.parse_args()
    for ruleset in [options.ruleset] if options.ruleset else RULESETS:
        with TemporaryDirectory() as scratch:
            games = QUICK if options.quick else GAMES[ruleset]
            networks = fit(
                ruleset, games, Path(scratch if options.quick else options.keep or scratch)
            )
        if not options.quick:
            for name, network in networks._asdict().items():
                network.save(path_of(SHIPPED, ruleset, name))


def fit(ruleset: RulesetName, games: Games, folder: Path) -> Networks:
    folder.mkdir(parents=True, exist_ok=True)
    records = _records(ruleset, max(games), folder / f"{ruleset}.jsonl")

    def fitted(name: str, make: Callable[[list[Record]], Network]) -> Network:
        if not (path := path_of(folder, ruleset, name)).exists():
            make(records[: getattr(games, name)]).save(path)
        print(f"{ruleset} {name}: done after {time.process_time():.0f} s of CPU", flush=True)
        return Network.load(path)

    pace = fitted(
        "pace", lambda some: descent.fit_pace(solitaire.hands_of(some, Random(0)), default_rng(0))
    )
    reading = fitted(
        "reading",
        lambda some: descent.fit_reading(examples.signs_in(some, default_rng(0)), default_rng(1)),
    )
    table = fitted(
        "table", lambda some: descent.fit_table(examples.paths_of(some, pace), default_rng(0))
    )
    so_far = Networks(pace, reading, table, seat=table)  # Making examples never asks the last.
    seat = fitted(
        "seat", lambda some: descent.fit_seat(examples.options_of(some, so_far), default_rng(0))
    )
    return so_far._replace(seat=seat)


def _records(ruleset: RulesetName, count: int, path: Path) -> list[Record]:
    decoder = msgspec.json.Decoder(Record)
    records = decoder.decode_lines(path.read_bytes()) if path.exists() else []
    for number in range(len(records), count):
        seed = seed_of(SEEDS, ruleset, number)
        records.append(play_record(ruleset, players_for(ruleset, Random(seed)), seed))
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return records


if __name__ == "__main__":
    main()
