"""What a deal or a draw did, against what it could have been expected to do.

Each is the chance after what came, less the mean of that same chance over all that might have come.
So it averages zero however good the evaluation is. A fair sample of the mean keeps that true.
"""

from collections import defaultdict
from random import Random

import numpy as np
from msgspec.structs import replace

from games.cpu import bags
from games.cpu.evaluation.chances import chances, chances_after
from games.cpu.evaluation.judge import Judge
from games.cpu.evaluation.network import Networks
from games.cpu.evaluation.planes import Floats, place_of
from games.cpu.evaluation.shapes import shapes_of
from games.cpu.players.turns import FROM_STOCK
from games.cpu.situation import situation_of
from games.rules import SEED_BYTES, Card, Event, State, apply, apply_batch, view_of, without
from games.rules.dealing import deal_round


def luck_of_deal(networks: Networks, dealt: State, samples: int) -> Floats:
    """By seat."""
    rng = _rng(dealt, "deal")
    seeds = [rng.randbytes(SEED_BYTES) for _ in range(samples)]
    others = [deal_round(replace(dealt, seed=seed), dealt.round)[0] for seed in seeds]
    expected: Floats = np.mean([chances(networks, other) for other in others], axis=0)
    return chances(networks, dealt) - expected


def luck_of_draw(networks: Networks, state: State, seen: list[Event], samples: int) -> Floats:
    """By seat, for the top card of the stock. Whatever came is taken to be played well."""
    weights = _sample(state, samples)
    after = {
        card: _after_drawing(networks, state, seen, card) for card in {*weights, state.stock[0]}
    }
    expected: Floats = np.sum([after[card] * weight for card, weight in weights.items()], axis=0)
    return after[state.stock[0]] - expected


def _after_drawing(networks: Networks, state: State, seen: list[Event], card: Card) -> Floats:
    stacked = replace(state, stock=(card, *without(state.stock, (card,))))
    drawn, drew = apply(stacked, state.seat, FROM_STOCK)
    judge = Judge(networks, state.rules, view_of(drawn, state.seat), [*seen, *drew])
    played, _ = apply_batch(drawn, state.seat, judge.choices(judge.plays())[0].moves)
    return chances_after(networks, state, played)


def _sample(state: State, samples: int) -> dict[Card, float]:
    """Cards to stand for the stock, each with its share. Most are among those that matter most."""
    rules, rng = state.rules, _rng(state, "draw")
    situation = situation_of(rules, view_of(state, state.seat))
    shapes = shapes_of(situation, bags.bag_of(rules, state.stock), 0, discarding=False)
    use = (shapes.outs[0] + np.sign(shapes.outs[0]) + shapes.helps[0] / 2).round(3)
    uses = {card: use[place_of(bags.bag_of(rules, (card,)))] for card in state.stock}
    uses[rules.wild] = np.inf
    stock = sorted(state.stock, key=lambda card: (uses[card], card))
    idle = sum([uses[card] < 1 for card in stock])

    weights: dict[Card, float] = defaultdict(float)
    for cards, count in ((stock[:idle], samples // 4), (stock[idle:], samples - samples // 4)):
        if len(set(cards)) <= count:
            count = len(cards)
        offset = rng.random()
        for step in range(count):
            weights[cards[int((step + offset) * len(cards) / count)]] += len(cards) / count
    return {card: weight / len(stock) for card, weight in weights.items()}


def _rng(state: State, purpose: str) -> Random:
    return Random(f"{state.seed.hex()}/{purpose}/{state.round}/{state.turn}")
