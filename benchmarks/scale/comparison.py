"""Fills the two databases, and times each probe on one and the other in turn."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from statistics import median
from time import perf_counter

from benchmarks import moves
from benchmarks.contender import QUICK_LOAD, Load
from benchmarks.failures import reported
from benchmarks.installation import stopped_installation
from benchmarks.ours.contender import Meldhouse
from benchmarks.rounds import Spread, interleave
from benchmarks.scale.features import FEATURES, feature, fill
from benchmarks.scale.site import SETTINGS, Probe, Site
from benchmarks.table import GROWING, Row, Section, Table
from harness.services import Postgres

FACTOR = 1000
ROUNDS = 3


def measure(postgres: Postgres, *, quick: bool, only: Sequence[str] = ()) -> Iterator[Section]:
    small, calls = (40, 1) if quick else (1000, 7)
    large = small * FACTOR
    columns = {"time": "p50_ms", f"against {small:,} rows": "ratio", "queries": "queries"}
    table = Table(f"With {large:,} rows a table", columns)
    with ExitStack() as running:
        sites = []
        for size in (small, large):
            house = running.enter_context(
                stopped_installation(postgres, f"scale_{size}", **SETTINGS)
            )
            house.inside(fill, only or FEATURES, size)
            sites.append(Site(house, size))
        # Only now, or their sweeps would be at work on half-filled tables.
        for site in sites:
            site.house.server.start()

        for each in map(feature, only or FEATURES):
            rows = []
            with reported(each.TITLE):
                for pair in zip(*map(each.probes, sites), strict=True):
                    rows.append(_compare(pair, calls=calls))
            yield Section(each.TITLE, rows, table)
        if not only:
            for site in sites:
                site.house.freeze()
            contenders = [Meldhouse(site.house, f"{site.size:,} games stored") for site in sites]
            load, rounds = (QUICK_LOAD, 1) if quick else (Load(64, 4, 1), ROUNDS)
            rows = moves.compare(contenders, load, rounds=rounds)
            yield Section(f"Moves, {load.games} at once", rows, GROWING)


def _compare(pair: Sequence[Probe], *, calls: int) -> Row:
    def run(probe: Probe) -> float:
        return median(_milliseconds(probe) for _ in range(calls))

    label = pair[0].label
    with reported(label):
        # But for a slow probe, the first call only compiles and caches.
        times = interleave(pair, _milliseconds, rounds=1)
        if not pair[0].is_slow:
            times = interleave(pair, run, rounds=ROUNDS)
        small, large = map(Spread.of, times)
        print(f"{label}: {small.median:.1f} and {large.median:.1f} ms", file=sys.stderr)
        queries = " and ".join(dict.fromkeys(str(p.queries) for p in pair if p.queries))
        ratio = large.median / small.median
        return Row(label, p50_ms=large, ratio=ratio, queries=queries, note=pair[0].note)
    return Row.failed(label)


def _milliseconds(probe: Probe) -> float:
    prepared = [probe.prepare()] if probe.prepare else []
    started = perf_counter()
    probe.call(*prepared)
    return (perf_counter() - started) * 1000
