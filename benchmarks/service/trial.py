"""What a section is given, and what it answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.services import Postgres


@dataclass(frozen=True)
class Trial:
    postgres: Postgres
    checkout: Path
    quick: bool
    options: Sequence[str]

    def size(self, *, quick: int, full: int) -> int:
        """The number after the section's name, as in `mix:2000`, or else its usual one."""
        usual = quick if self.quick else full
        return next((int(option) for option in self.options if option.isdigit()), usual)

    def seconds(self, *, quick: int, full: int) -> int:
        """How long it runs, as in `arena:60s`, or else its usual length."""
        given = (int(each[:-1]) for each in self.options if re.fullmatch(r"\d+s", each))
        return next(given, quick if self.quick else full)

    def delays_ms(self, *usual: int) -> Sequence[int]:
        """To the database and back, as in `mix:0ms`."""
        return [int(each[:-2]) for each in self.options if each.endswith("ms")] or usual


@dataclass(frozen=True)
class Figure:
    label: str
    value: float | None  # None if it never happened.
    goal: str = ""
    note: str = ""


def split(
    label: str, parts: Mapping[str, float], *, scale: float, goal: str = ""
) -> Iterator[Figure]:
    """A total, and then its parts, largest first."""
    yield Figure(label, sum(parts.values()) * scale, goal)
    for name, part in sorted(parts.items(), key=lambda item: -item[1]):
        if part > 0:
            yield Figure(f"… {name}", part * scale)
