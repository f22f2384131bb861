"""Whole reviews: their luck, their losses and their cost."""

import time
from collections.abc import Iterator
from itertools import pairwise, product
from statistics import fmean, median, variance
from typing import NamedTuple, get_args

from benchmarks.cpu.figures import mean_of, percentile
from benchmarks.review.sample import Sample, print_table
from games.cpu import Level
from games.cpu.evaluation.chances import shares_of
from games.review import Review
from games.review.reviewing import review_game

_LEVELS: tuple[str, ...] = get_args(Level)
_GAMES_OF_A_PAIRING = {"classic": 15, "rivals": 4}
_FURTHER_CLASSIC: dict[tuple[str, ...], int] = {
    **{(level, level): 120 for level in _LEVELS},
    ("expert", "hard"): 120,
    ("hard", "normal", "expert"): 10,
    _LEVELS: 10,
}
_LIMIT_SECONDS = {"classic": 2, "rivals": 15}
_VARIANCE_LEFT = 0.5


class Reviewed(NamedTuple):
    players: tuple[str, ...]
    won: list[float]
    review: Review
    seconds: float


def measure(sample: Sample) -> Iterator[str]:
    pairings = dict.fromkeys(product(_LEVELS, repeat=2), _GAMES_OF_A_PAIRING[sample.ruleset])
    games = [
        _reviewed(sample, players, number)
        for players, count in (
            pairings | (_FURTHER_CLASSIC if sample.ruleset == "classic" else {})
        ).items()
        for number in range(max(1, round(count * sample.scale)))
    ]
    yield from _by_level([game for game in games if len(game.players) == 2])
    yield from _variance(sample, games)
    seconds = [game.seconds for game in games]
    times = median(seconds), percentile(seconds, 0.99), max(seconds)
    print_table(
        ("reviews", "median s", "99th percentile s", "longest s", "most turns"),
        [(len(games), *(f"{t:.2f}" for t in times), max(len(g.review.turns) for g in games))],
    )
    if max(seconds) > _LIMIT_SECONDS[sample.ruleset]:
        yield "the cost of a review"


def _reviewed(sample: Sample, players: tuple[str, ...], number: int) -> Reviewed:
    record = sample.game(players, number)
    assert record.result
    started = time.process_time()
    review = review_game(record).review
    return Reviewed(
        players, shares_of(record.result).tolist(), review, time.process_time() - started
    )


def _by_level(games: list[Reviewed]) -> Iterator[str]:
    rows, losses = [], []
    for level in _LEVELS:
        seats = [(g, seat) for g in games for seat, name in enumerate(g.players) if name == level]
        # Where a level plays itself, the two seats' luck cancels, which would prove nothing.
        lucks = [g.review.seats[seat].luck for g, seat in seats if seat == g.players.index(level)]
        luck, reach = mean_of(lucks)
        lost, margin = mean_of([game.review.seats[seat].lost for game, seat in seats])
        turns = [turn for game, seat in seats for turn in game.review.turns if turn.seat == seat]
        rows.append(
            (
                level,
                len(lucks),
                f"{luck:+.3f} ± {reach:.3f}",
                f"{lost:.3f} ± {margin:.3f}",
                f"{fmean([turn.lost for turn in turns]):.4f}",
                f"{fmean([turn.verdict in ('mistake', 'blunder') for turn in turns]):.1%}",
                round(fmean([game.review.seats[seat].accuracy for game, seat in seats])),
            )
        )
        losses.append(lost)
        if abs(luck) > reach:
            yield f"the mean luck of {level}"
    headings = "level", "games", "luck", "lost a game", "lost a turn", "mistakes", "accuracy"
    print_table(headings, rows)
    if any(weaker <= stronger for weaker, stronger in pairwise(losses)):
        yield "the order of the levels' losses"


def _variance(sample: Sample, games: list[Reviewed]) -> Iterator[str]:
    """Within each pairing, since that is what stands in the way of telling its players apart."""
    by_pairing: dict[tuple[str, ...], list[tuple[float, float]]] = {}
    for game in games:
        luckless = game.won[0] - game.review.seats[0].luck
        by_pairing.setdefault(game.players, []).append((game.won[0], luckless))
    groups: dict[str, list[tuple[str, ...]]] = {
        "expert and hard": [("expert", "hard"), ("hard", "expert")],
        "a level against itself": [(level, level) for level in _LEVELS],
        "every pairing": list(product(_LEVELS, repeat=2)),
    }
    rows = []
    for name, pairings in groups.items():
        found = [by_pairing[pairing] for pairing in pairings if len(by_pairing[pairing]) > 1]
        before, after = (
            sum((len(some) - 1) * variance([pair[at] for pair in some]) for some in found)
            for at in (0, 1)
        )
        left = after / before if before else float("nan")
        rows.append((name, sum(map(len, found)), f"{left:.0%}"))
        if sample.ruleset == "classic" and not left <= _VARIANCE_LEFT:
            yield f"the variance left, for {name}"
    print_table(("players", "games", "variance left when luck is taken out"), rows)
