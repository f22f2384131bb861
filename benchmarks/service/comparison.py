"""Runs a section on this checkout and on another, and sets their figures side by side."""

from collections.abc import Iterator, Sequence
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from benchmarks.failures import reported
from benchmarks.rounds import Spread
from benchmarks.service.trial import Figure, Trial
from benchmarks.table import Row, Section, Table
from harness.server import CHECKOUT
from harness.services import Postgres

SECTIONS = {
    "around": "Around one ranked game, without its moves",
    "mix": "Players online",
    "rush": "A rush of signed-in players",
    "arena": "An arena",
    "rates": "Joining and settling",
    "spectators": "A game with spectators who poll",
    "feed": "The feed and webhooks",
    "storage": "Stored for each finished game",
    "idle": "An idle server",
    "ready": "Starting on an existing database",
}


def compare(
    name: str, options: Sequence[str], postgres: Postgres, *, quick: bool, against: Path | None
) -> Section:
    section = import_module(f"benchmarks.service.{name}")
    ours = dict(_keyed(section.figures(Trial(postgres, CHECKOUT, quick, options))))
    theirs = {}
    columns = {"goal": "goal", "measured": "measured"}
    if against:
        columns |= {against.name: "against", "ratio": "ratio"}
        # Its commands run in the working folder, which Celery puts first on the import path.
        with reported(f"{name}, on {against}"), chdir(against):
            theirs = dict(_keyed(section.figures(Trial(postgres, against, quick, options))))
    keys = list(ours | theirs)
    totals = [total for total, _ in keys]
    keys.sort(key=lambda key: totals.index(key[0]))
    rows = [_row(ours.get(key), theirs.get(key), key[1]) for key in keys]
    return Section(SECTIONS[name], rows, Table("The whole service", columns))


def _keyed(figures: Iterator[Figure]) -> Iterator[tuple[tuple[str, str], Figure]]:
    """A part's label may recur, so it is known by its total's too."""
    total = ""
    for figure in figures:
        total = total if figure.label.startswith("…") else figure.label
        yield (total, figure.label), figure


def _row(ours: Figure | None, theirs: Figure | None, label: str) -> Row:
    ours, theirs = ours or Figure(label, None), theirs or Figure(label, None)
    return Row(
        label,
        goal=ours.goal,
        measured=None if ours.value is None else Spread.of([ours.value]),
        against=None if theirs.value is None else Spread.of([theirs.value]),
        ratio=ours.value / theirs.value if ours.value is not None and theirs.value else None,
        note=ours.note + (f" (the other: {theirs.note})" if theirs.note else ""),
    )
