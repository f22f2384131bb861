"""The parts that pages are assembled from. Each renders itself, in any template."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Literal

from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from common.admin.cells import Tone, show


class Block:
    template_name: ClassVar[str]

    def __str__(self) -> SafeString:
        return render_to_string(self.template_name, {"this": self})

    __html__ = __str__


@dataclass
class Banner(Block):
    template_name = "staff/blocks/banner.html"
    text: object
    tone: Tone = "info"


@dataclass
class Progress(Block):
    """While it is running, the page reloads itself."""

    template_name = "staff/blocks/progress.html"
    label: str
    done: int
    total: int
    is_running: bool


@dataclass
class Button:
    label: str
    url: str
    tone: Literal["plain", "primary", "danger"] = "plain"


@dataclass
class Buttons(Block):
    template_name = "staff/blocks/buttons.html"
    buttons: Sequence[Button]


@dataclass
class Stat:
    label: str
    value: object
    note: object = ""
    url: str = ""
    tone: Tone = "plain"

    @property
    def shown(self) -> SafeString:
        return show(self.value)


@dataclass
class Stats(Block):
    template_name = "staff/blocks/stats.html"
    stats: Sequence[Stat]


@dataclass
class Facts(Block):
    template_name = "staff/blocks/facts.html"
    facts: Mapping[str, object]
    title: str = ""

    @property
    def shown(self) -> list[tuple[str, SafeString]]:
        return [(label, show(value)) for label, value in self.facts.items()]


@dataclass
class Grid(Block):
    template_name = "staff/blocks/grid.html"
    headers: Sequence[str]
    rows: Iterable[Sequence[object]]
    title: str = ""
    empty: str = "Nothing here."
    buttons: Sequence[Button] = ()
    most: int | None = None  # Given more rows than this, it says that it shows only these.
    note: str = ""  # How to read it.

    def __post_init__(self) -> None:
        self.is_cut = False
        if self.most is not None:
            rows = list(islice(self.rows, self.most + 1))
            self.rows, self.is_cut = rows[: self.most], len(rows) > self.most

    @property
    def body(self) -> SafeString:
        # Not in the template, which takes several times as long for each cell.
        rows = (format_html_join("", "<td>{}</td>", ([show(c)] for c in row)) for row in self.rows)
        return format_html_join("\n", "<tr>{}</tr>", ([row] for row in rows))


@dataclass
class Chart(Block):
    template_name = "staff/blocks/chart.html"
    title: str
    labels: Sequence[object]
    series: Mapping[str, Sequence[float | None]]
    kind: Literal["bar", "line"] = "bar"
    stacked: bool = False

    @property
    def json(self) -> str:
        drawn = {
            "labels": [str(label) for label in self.labels],
            "series": list(self.series.items()),
            "kind": self.kind,
            "stacked": self.stacked,
        }
        return json.dumps(drawn, default=float)
