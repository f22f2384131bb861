"""The figures as the Markdown tables of docs/performance.md."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from benchmarks.rounds import Spread


@dataclass(frozen=True)
class Row:
    """A row fills the columns that apply to it. Any other figure goes in its note."""

    label: str
    per_second: Spread | None = None
    cpu_ms: Spread | None = None
    p50_ms: Spread | None = None
    p99_ms: Spread | None = None
    goal: str = ""
    measured: Spread | None = None
    against: Spread | None = None
    ratio: float | None = None
    queries: str = ""
    note: str = ""

    @classmethod
    def failed(cls, label: str) -> Self:
        return cls(label, note="**Failed**")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Mapping[str, str]  # Each heading, and its field of `Row`.


_OF_A_LOAD = {"a second": "per_second", "CPU each": "cpu_ms", "p50": "p50_ms", "p99": "p99_ms"}
UNDER_LOAD = Table("Under load", _OF_A_LOAD)
GROWING = Table("As the tables grow", _OF_A_LOAD)


@dataclass(frozen=True)
class Section:
    title: str
    rows: Sequence[Row]
    table: Table = UNDER_LOAD


def markdown(sections: Iterable[Section]) -> Iterator[str]:
    """Each section's lines as soon as it comes. Neighbours share their table's head."""
    table = None
    for section in sections:
        if section.table != table:
            table = section.table
            headings = ["", *table.columns, "note"]
            yield from ("", f"### {table.title}", "")
            yield from (_line(headings), _line(["---"] * len(headings)))
        fields = ["label", *section.table.columns.values(), "note"]
        for row in (Row(f"**{section.title}**"), *section.rows):
            yield _line(_cell(getattr(row, field)) for field in fields)


def _line(cells: Iterable[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def _cell(value: Spread | float | str | None) -> str:
    match value:
        case None:
            return ""
        case str():
            return value.replace("|", r"\|")
        case Spread(median, low, high):
            return _number(median) + (f" ({_number(low)} to {_number(high)})" if low < high else "")
        case _:
            return f"{value:.2f}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
