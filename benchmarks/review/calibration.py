"""Whether seats win as often as their chances say."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.review.sample import Sample, print_table
from games.cpu.evaluation.chances import chances_after, shares_of
from games.cpu.evaluation.network import shipped
from games.review.turns import turns_of
from games.rules import Record, State
from games.rules.rulesets import TARGET

_WIDEST_GAP = 0.04
_NEWTON_STEPS = 12
_RESAMPLES = 200
# Besides the games of expert against hard: who plays, and how many games.
_TABLES: dict[str, dict[str, tuple[tuple[str, ...], int]]] = {
    "classic": {
        "baseline, two seats": (("baseline",) * 2, 1_000),
        "expert and hard, three seats": (("expert", "hard", "hard"), 500),
        "expert and hard, four seats": (("hard", "expert") * 2, 500),
    },
    "rivals": {
        "baseline, two seats": (("baseline",) * 2, 500),
        "expert, two seats": (("expert",) * 2, 100),
    },
}
# One turn of Rivals says much the same as the next. An odd step takes in both seats' turns.
_TURNS_APART = {"classic": 1, "rivals": 5}


def measure(sample: Sample) -> Iterator[str]:
    games = {"expert and hard, two seats": sample.match.records}
    for name, (players, count) in _TABLES[sample.ruleset].items():
        games[name] = [sample.game(players, number) for number in range(sample.scaled(count))]
    forecasts = {name: [_forecasts(record) for record in some] for name, some in games.items()}
    forecasts["all"] = [game for some in forecasts.values() for game in some]

    rows = []
    for name, some in forecasts.items():
        said, won, *plain = np.vstack(some).T
        gaps, margins = _gaps(some)
        brier, to_beat = (np.mean((guess - won) ** 2) for guess in (said, _plain_guess(plain, won)))
        widest = np.abs(gaps).argmax()
        worst = f"{100 * abs(gaps[widest]):.1f} ± {100 * margins[widest]:.1f}"
        tenths = " ".join(f"{100 * gap:+.1f}" for gap in gaps)
        rows.append((name, len(some), worst, f"{brier:.3f}", f"{to_beat:.3f}", tenths))
    print_table(("players", "games", "widest gap", "Brier", "baseline's", "gap by tenth"), rows)
    if abs(gaps[widest]) > _WIDEST_GAP:
        yield "calibration"
    if brier >= to_beat:
        yield "the Brier score"


def _forecasts(record: Record) -> np.ndarray:
    """A row for each seat after a turn, never the last: its chance, its result, plain features."""
    assert record.result
    networks, won = shipped(record.terms.ruleset), shares_of(record.result)
    return np.array(
        [
            (chance, won[seat], *_plain_features(turn.end, seat))
            for turn in list(turns_of(record))[: -1 : _TURNS_APART[record.terms.ruleset]]
            for seat, chance in enumerate(chances_after(networks, turn.start, turn.end))
        ]
    ).reshape(-1, 10)


def _plain_features(state: State, seat: int) -> tuple[float, ...]:
    others = [other for other in range(len(state.hands)) if other != seat]
    own, fewest = len(state.hands[seat]), min(len(state.hands[other]) for other in others)
    lead = (state.totals[seat] - state.totals[others[0]]) / TARGET
    late = max(state.totals) / TARGET
    return 1, len(others), seat == state.seat, own - fewest, 1 / own, 1 / fewest, lead, lead * late


def _plain_guess(features: Sequence[np.ndarray], won: np.ndarray) -> np.ndarray:
    """A logistic regression, flattered by being fitted to the very games that it is scored on."""
    inputs, weights = np.array(features).T, np.zeros(len(features))
    for _ in range(_NEWTON_STEPS):
        guess: np.ndarray = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * guess * (1 - guess)) @ inputs
        weights += np.linalg.lstsq(curvature, inputs.T @ (won - guess))[0]
    return guess


def _gaps(games: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Wins less chances in each tenth, and the half-width of a 95% interval over whole games."""
    sums = np.zeros((len(games), 2, 10))
    for number, (said, won) in enumerate(game.T[:2] for game in games):
        tenths = np.minimum(10 * said, 9).astype(int)
        sums[number] = np.bincount(tenths, won - said, 10), np.bincount(tenths, minlength=10)
    picks = np.random.default_rng(0).integers(len(games), size=(_RESAMPLES, len(games)))
    totals = np.array([sums.sum(axis=0), *(sums[pick].sum(axis=0) for pick in picks)])
    gaps = totals[:, 0] / np.maximum(totals[:, 1], 1)
    return gaps[0], 1.96 * gaps[1:].std(axis=0)
