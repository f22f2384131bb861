"""The features that have tables to fill and things to time."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from time import perf_counter
from types import ModuleType

from benchmarks.scale import bulk
from operations.overview import roll_ups

# A feature's probes may read the rows of those before it, which are therefore filled too. One that
# reads few tables lists the functions that fill them in its `NEEDS`, and so runs quickly alone.
FEATURES = [
    "core",
    "sign_in",
    "economy",
    "ladders",
    "friends",
    "tournaments",
    "lessons",
    "mobile",
    "fairplay",
    "live.announcements",
    "shop",
    "statistics",
    "live.reports",
    "overview",
    "feed",
    "operations",
]


def feature(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")


def fill(names: Sequence[str], size: int) -> None:
    """Runs inside an installation."""
    started = perf_counter()
    bulk.fill(partial(part, size) for part in _parts_for(names))
    roll_ups.refresh()
    print(f"Filled {size:,} rows a table in {perf_counter() - started:.0f} s", file=sys.stderr)


def _parts_for(names: Sequence[str]) -> list[Callable[[int], None]]:
    features, parts = list(map(feature, names)), []
    if all(hasattr(each, "NEEDS") for each in features):
        parts = [part for each in features for part in each.NEEDS]
    else:
        features = list(map(feature, FEATURES[: max(map(FEATURES.index, names)) + 1]))
    return list(dict.fromkeys(parts + [each.fill for each in features if hasattr(each, "fill")]))
