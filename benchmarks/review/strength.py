"""The expert against hard."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.cpu.figures import percentile, share
from benchmarks.review.sample import Sample, print_table

_WIN_TARGETS = {"classic": 0.56, "rivals": 0.65}
_LIMIT_MS = 100


def measure(sample: Sample) -> Iterator[str]:
    match = sample.match
    wins, low, high = share(match.wins, match.games)
    mean, slow = 1000 * fmean(match.turn_seconds), 1000 * percentile(match.turn_seconds, 0.99)
    print_table(
        ("games", "expert wins", "95% interval", "mean ms a turn", "99th percentile ms"),
        [(match.games, f"{wins:.1%}", f"{low:.1%} to {high:.1%}", f"{mean:.1f}", f"{slow:.1f}")],
    )
    if wins < _WIN_TARGETS[sample.ruleset]:
        yield "the expert's wins"
    if slow > _LIMIT_MS:
        yield "the expert's time"
