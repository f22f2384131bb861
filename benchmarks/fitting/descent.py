"""Gradient descent for the two networks."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad

from benchmarks.fitting.examples import Options, Paths
from benchmarks.fitting.solitaire import Hands
from games.cpu.evaluation.network import Network, log_odds
from games.cpu.evaluation.planes import Floats

_PACE_WIDTHS = (32, 16)
_PACE_BATCH = 256
_REPEATS = 4
_TABLE_WIDTHS = (48, 24)
_SEAT_WIDTHS = (64, 32)
# A position's target is the chance one turn later, and this share of the correction to that.
_LOOK_AHEAD = 0.6
_TABLE_BATCH = 512
_TURNS_IN_BATCH = 48
_CHOICES_OF_A_TURN = 14
# Play depends on the differences between one turn's choices, so errors in those count for more.
_DIFFERENCES = 30.0
_RATE = 0.004


def fit_pace(hands: Hands, rng: np.random.Generator, *, passes: int, decay: float) -> Network:
    """By value iteration: each hand learns from the best that each draw could make of it."""
    network = _untrained(hands.features, _PACE_WIDTHS, rng)
    inputs, steps = network.inputs(hands.features), len(hands.features) // _PACE_BATCH
    descent = _Descent(network, _log_loss, passes * steps * _REPEATS, decay)
    for _ in range(passes):
        targets = hands.paces(network)
        for _ in range(_REPEATS):
            for batch in rng.permutation(len(inputs))[: steps * _PACE_BATCH].reshape(steps, -1):
                descent.step(inputs[batch], targets[batch])
    return network


def fit_table(paths: Paths, rng: np.random.Generator, *, passes: int, decay: float) -> Network:
    """By temporal differences: each position learns from those that followed it."""
    network = _untrained(paths.features, _TABLE_WIDTHS, rng)
    inputs, steps = network.inputs(paths.features), len(paths.won) // _TABLE_BATCH
    descent = _Descent(network, _log_loss, passes * steps, decay)
    by_steps_left = [
        np.flatnonzero(paths.steps_left == n) for n in range(paths.steps_left.max() + 1)
    ]
    targets = paths.won.copy()
    for _ in range(passes):
        for batch in rng.permutation(len(inputs))[: steps * _TABLE_BATCH].reshape(steps, -1):
            descent.step(inputs[batch], targets[batch])
        chances = network.chance(paths.features)
        for rows in by_steps_left[1:]:
            targets[rows] = (1 - _LOOK_AHEAD) * chances[rows + 1] + _LOOK_AHEAD * targets[rows + 1]
    return network


def fit_seat(options: Options, rng: np.random.Generator, *, passes: int, decay: float) -> Network:
    """To what the table's network says of each choice, which averages out the hidden cards."""
    network = _untrained(options.features[::7].astype(np.float32), _SEAT_WIDTHS, rng)
    firsts, steps = np.cumsum(options.turns) - options.turns, len(options.turns) // _TURNS_IN_BATCH
    descent = _Descent(network, _loss_by_turn, passes * steps, decay)
    for _ in range(passes):
        for turns in rng.permutation(len(firsts))[: steps * _TURNS_IN_BATCH].reshape(steps, -1):
            first, shape = firsts[turns, None], (len(turns), _CHOICES_OF_A_TURN)
            rows = first + rng.integers(1, options.turns[turns, None], shape)
            rows[:, 0] = first[:, 0]
            # A blind draw is worth what the network itself would make of the card that came.
            counts = options.after_blind[turns, None]
            replies = first + 1 + np.minimum(np.arange(counts.max()), counts - 1)
            liked = network.chance(options.features[replies].astype(np.float32)).argmax(axis=1)
            targets = options.chances[rows]
            targets[:, 0] = options.chances[replies[np.arange(len(turns)), liked]]
            inputs = network.inputs(options.features[rows.ravel()].astype(np.float32))
            descent.step(inputs, targets)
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


def _untrained(features: Floats, widths: tuple[int, ...], rng: np.random.Generator) -> Network:
    spread = features.std(axis=0, dtype=np.float64).astype(np.float32)
    layers = []
    for before, after in pairwise((features.shape[1], *widths)):
        layers += [rng.normal(0, before**-0.5, (before, after)), np.zeros(after)]
    layers += [rng.normal(0, 0.05, widths[-1]), np.zeros(1)]
    return Network(
        low=features.min(axis=0),
        high=features.max(axis=0),
        mean=features.mean(axis=0, dtype=np.float64).astype(np.float32),
        scale=1 / np.maximum(spread, (features.max(axis=0) - features.min(axis=0)) / 12 + 1e-3),
        layers=[layer.astype(np.float32) for layer in layers],
    )


class _Descent:
    """Adam with weight decay, at a rate that falls to nothing. It changes the network in place."""

    def __init__(self, network: Network, loss: Callable[..., Any], steps: int, decay: float):
        self._layers, self._gradient = list(network.layers), grad(loss)
        self._moments = [np.zeros((2, *layer.shape), np.float32) for layer in self._layers]
        self._steps, self._made, self._decay = steps, 0, decay

    def step(self, inputs: Floats, targets: Floats) -> None:
        self._made += 1
        rate = _RATE * min(self._made / 200, 1 - self._made / self._steps)
        gradients = self._gradient(self._layers, inputs, targets)
        for layer, (mean, square), slope in zip(
            self._layers, self._moments, gradients, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-7) + self._decay * layer)
