"""Gradient descent for each of the networks."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from numpy.random import Generator

from benchmarks.fitting.examples import Options, Paths, Signs
from benchmarks.fitting.solitaire import Hands
from games.cpu.evaluation.network import Network, log_odds
from games.cpu.evaluation.planes import Floats

# A position's target is the chance one turn later, and this share of the correction to that.
_LOOK_AHEAD = 0.5
_CHOICES_OF_A_TURN = 14
# Play depends on the differences between one turn's choices, so errors in those count for more.
_DIFFERENCES = 30.0
_RATE = 0.004
_WARM_UP_STEPS = 200
_TEMPERS = np.linspace(0.5, 1.5, 101, dtype=np.float32)


def fit_pace(hands: Hands, rng: Generator) -> Network:
    """By value iteration: each hand learns from the best that each draw could make of it."""
    network = _untrained(hands.features, (32, 16), (), rng)
    inputs = network.inputs(hands.features)
    descent = _Descent(network, _log_loss, len(inputs), batch=256, passes=80, decay=0.02)
    for number in range(descent.passes):
        if number % 4 == 0:
            targets = hands.paces(network)
        for batch in descent.batches(rng):
            descent.step(inputs[batch], targets[batch])
    return network


def fit_reading(signs: Signs, rng: Generator) -> Network:
    network = _untrained(signs.features[::7], (48, 24), signs.truths.shape[1:], rng)
    descent = _Descent(network, _log_loss, len(signs.truths), batch=1024, passes=4, decay=0.02)
    for _ in range(descent.passes):
        for batch in descent.batches(rng):
            descent.step(network.inputs(signs.features[batch]), signs.truths[batch])
    return network


def fit_table(paths: Paths, rng: Generator) -> Network:
    """By temporal differences: each position learns from those that followed it."""
    network = _untrained(paths.features, (48, 24), (), rng)
    inputs, targets = network.inputs(paths.features), paths.won.copy()
    descent = _Descent(network, _log_loss, len(inputs), batch=512, passes=24, decay=0.15)
    by_steps_left = [np.flatnonzero(paths.steps_left == n) for n in np.unique(paths.steps_left)]
    for _ in range(descent.passes):
        for batch in descent.batches(rng):
            descent.step(inputs[batch], targets[batch])
        chances = np.hstack([network.chance(part) for part in np.array_split(paths.features, 200)])
        for rows in by_steps_left[1:]:
            targets[rows] = (1 - _LOOK_AHEAD) * chances[rows + 1] + _LOOK_AHEAD * targets[rows + 1]
    return network


def temper(table: Network, paths: Paths) -> Network:
    """The same network, with its log odds scaled to be as sure as these results bear out."""
    odds = table.log_odds(paths.features)
    factor = min(_TEMPERS, key=lambda factor: _cross_entropy(factor * odds, paths.won))
    *hidden, weights, bias = table.layers
    return table._replace(layers=[*hidden, factor * weights, factor * bias])


def fit_seat(options: Options, rng: Generator) -> Network:
    """To what the table's network says of each choice, which averages out the hidden cards."""
    network = _untrained(options.features[::7], (64, 32), (), rng)
    firsts = np.cumsum(options.turns) - options.turns
    descent = _Descent(network, _loss_by_turn, len(firsts), batch=48, passes=12, decay=0.15)
    for _ in range(descent.passes):
        for turns in descent.batches(rng):
            first, shape = firsts[turns, None], (len(turns), _CHOICES_OF_A_TURN)
            rows = first + rng.integers(1, options.turns[turns, None], shape)
            rows[:, 0] = first[:, 0]
            # A blind draw is worth what the network itself would make of the card that came.
            counts = options.after_blind[turns, None]
            replies = first + 1 + np.minimum(np.arange(counts.max()), counts - 1)
            liked = network.chance(options.features[replies]).argmax(axis=1)
            targets = options.chances[rows]
            targets[:, 0] = options.chances[replies[np.arange(len(turns)), liked]]
            descent.step(network.inputs(options.features[rows.ravel()]), targets)
    return network


def _log_loss(layers: list[Floats], inputs: Floats, targets: Floats) -> Any:
    return _cross_entropy(log_odds(layers, inputs), targets)


def _loss_by_turn(layers: list[Floats], inputs: Floats, targets: Floats) -> Any:
    odds = log_odds(layers, inputs).reshape(targets.shape)
    errors = (1 + anp.tanh(odds / 2)) / 2 - targets
    differences = errors - anp.mean(errors, axis=1, keepdims=True)
    return _cross_entropy(odds, targets) + _DIFFERENCES * anp.mean(differences**2)


def _cross_entropy(odds: Floats, targets: Floats) -> Any:
    return anp.mean(anp.logaddexp(np.float32(0), odds) - targets * odds)


def _untrained(
    features: Floats, widths: tuple[int, ...], outputs: tuple[int, ...], rng: Generator
) -> Network:
    layers = []
    for before, after in pairwise((features.shape[1], *widths)):
        layers += [rng.normal(0, before**-0.5, (before, after)), np.zeros(after)]
    layers += [rng.normal(0, 0.05, (widths[-1], *outputs)), np.zeros(outputs or 1)]
    low, high = features.min(axis=0), features.max(axis=0)
    # A feature that is nearly always the same is not blown up for it.
    spread = np.maximum(features.std(axis=0, dtype=np.float64), (high - low) / 12 + 1e-3)
    return Network(
        low=low,
        high=high,
        mean=features.mean(axis=0, dtype=np.float64).astype(np.float32),
        scale=(1 / spread).astype(np.float32),
        layers=[layer.astype(np.float32) for layer in layers],
    )


class _Descent:
    """Adam with weight decay, at a rate that falls to nothing. It changes the network in place."""

    def __init__(
        self,
        network: Network,
        loss: Callable[..., Any],
        examples: int,
        *,
        batch: int,
        passes: int,
        decay: float,
    ) -> None:
        self.passes, self._examples, self._batches = passes, examples, examples // batch + 1
        self._layers, self._gradient = list(network.layers), grad(loss)
        self._moments = [np.zeros((2, *layer.shape), np.float32) for layer in self._layers]
        self._made, self._decay = 0, decay

    def batches(self, rng: Generator) -> Iterator[np.ndarray]:
        return iter(np.array_split(rng.permutation(self._examples), self._batches))

    def step(self, inputs: Floats, targets: Floats) -> None:
        self._made += 1
        left = 1 - self._made / (self.passes * self._batches)
        rate = _RATE * min(self._made / _WARM_UP_STEPS, left)
        slopes = self._gradient(self._layers, inputs, targets)
        for layer, (mean, square), slope in zip(self._layers, self._moments, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-7) + self._decay * layer)
