"""The fitted part: small networks from features to a chance. benchmarks/fitting makes them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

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
        odds = log_odds(self.layers, self.inputs(features))
        return (1 + np.tanh(odds / 2)) / 2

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
        inputs = inputs @ weights + biases
        inputs = (inputs + (inputs * inputs + 1) ** 0.5) / 2  # A ramp with a rounded corner.
    return inputs @ layers[-2] + layers[-1]


class Networks(NamedTuple):
    table: Network  # Sees every hand.
    seat: Network  # Sees one seat's view.


@cache
def shipped(ruleset: RulesetName) -> Networks:
    return Networks(*(Network.load(SHIPPED / f"{ruleset}-{name}.npz") for name in Networks._fields))
