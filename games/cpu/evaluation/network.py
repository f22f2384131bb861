"""The fitted part: small networks from features to a chance. benchmarks/fitting makes them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from threadpoolctl import threadpool_limits

from games.cpu.evaluation.planes import Floats
from games.rules import RulesetName

SHIPPED = Path(__file__).with_name("weights")

# On matrices this small, more threads only spin, on cores that the server needs.
threadpool_limits(1, "blas")


class Network(NamedTuple):
    # Each feature is held within the range that was fitted to, and then scaled.
    low: Floats
    high: Floats
    mean: Floats
    scale: Floats
    layers: Sequence[Floats]  # Weights and biases in turn.

    def inputs(self, features: Floats) -> Floats:
        return (np.minimum(np.maximum(features, self.low), self.high) - self.mean) * self.scale

    def chance(self, features: Floats) -> Floats:
        chance: Floats = (1 + np.tanh(self.log_odds(features) / 2)) / 2
        return chance

    def log_odds(self, features: Floats) -> Floats:
        return log_odds(self.layers, self.inputs(features))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, self.low, self.high, self.mean, self.scale, *self.layers)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            low, high, mean, scale, *layers = arrays.values()
        return cls(low, high, mean, scale, layers)


def log_odds(layers: Sequence[Floats], inputs: Floats) -> Floats:
    """In operators alone, so that fitting can differentiate it."""
    for weights, biases in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        sums: Any = inputs @ weights + biases
        inputs = (sums + (sums * sums + 1) ** 0.5) / 2  # A ramp with a rounded corner.
    return inputs @ layers[-2] + layers[-1]


class Networks(NamedTuple):
    """In the order in which they are fitted: the last two are fed by the first two."""

    pace: Network  # How soon one hand should go out.
    reading: Network  # What the next player holds and wants.
    table: Network  # The chance to win, seeing every hand.
    seat: Network  # The chance to win, seeing one seat's view.


def path_of(folder: Path, ruleset: RulesetName, name: str) -> Path:
    return folder / f"{ruleset}-{name}.npz"


@cache
def shipped(ruleset: RulesetName) -> Networks:
    return Networks(*(Network.load(path_of(SHIPPED, ruleset, name)) for name in Networks._fields))
