"""The pace of a hand, learnt from a game of patience in which only its own cards matter.

Each turn the hand may take one random discard, or else draws blind. Its pace is the chance that it
goes out before an opponent who does so with a fixed chance every turn. Each position is taught the
mean over its draws, which has far less noise than what happened next in one game.
"""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from games.cpu import bags
from games.cpu.evaluation.network import Network
from games.cpu.evaluation.planes import CARDS, Floats, planes
from games.cpu.evaluation.shapes import Shapes, shapes_of
from games.cpu.memory import Memory, recall
from games.cpu.plays import plays_open_to
from games.cpu.situation import Situation, situation_of
from games.cpu.tactics import fewest_left
from games.review.turns import turns_of
from games.rules import Card, Record, view_of

_SURVIVES_A_TURN = 0.82
_OUTS_TRIED = 3
_OTHERS_TRIED = 2
_DISCARDS_KEPT = 8


class Hands(NamedTuple):
    features: Floats
    # By hand and draw tried, a wild first:
    shares: Floats  # Of the unseen cards that it stands for.
    goes_out: np.ndarray
    sequels: Floats  # The features after each of the likelier discards.

    def paces(self, network: Network) -> Floats:
        """What each hand's pace must be, if the network is right about those that follow it."""
        parts = np.array_split(self.sequels, len(self.sequels) // 200 + 1)
        kept = np.vstack(
            [network.chance(p.reshape(-1, p.shape[-1])).reshape(p.shape[:-1]) for p in parts]
        )
        after = np.where(self.goes_out, 1, _SURVIVES_A_TURN * kept.max(axis=2))
        blind = (after * self.shares).sum(axis=1, keepdims=True)
        # Nobody discards a wild.
        offered = self.shares[:, 1:] / self.shares[:, 1:].sum(axis=1, keepdims=True)
        paces: Floats = (np.maximum(after[:, 1:], blind) * offered).sum(axis=1)
        return paces


def hands_of(records: Iterable[Record], rng: Random) -> Hands:
    found = []
    for turn in (turn for record in records for turn in turns_of(record)):
        rules, view = turn.start.rules, view_of(turn.start, turn.seat)
        situation, memory = situation_of(rules, view), recall(rules, view, turn.seen_after(0))
        shapes = shapes_of(situation, memory.unseen, memory.unseen_wilds, discarding=False)
        draws = list(_draws(situation, memory, shapes, rng))
        sequels = [_after(situation, memory, card) for card, _ in draws]
        found.append(
            (shapes.features[0], [share for _, share in draws], *zip(*sequels, strict=True))
        )
    features, shares, goes_out, after = map(np.array, zip(*found, strict=True))
    return Hands(features, shares.astype(np.float32), goes_out, after)


def _draws(
    situation: Situation, memory: Memory, shapes: Shapes, rng: Random
) -> Iterator[tuple[Card | None, float]]:
    rules, unseen = situation.rules, bags.size(memory.unseen) + memory.unseen_wilds
    yield rules.wild if memory.unseen_wilds else None, memory.unseen_wilds / unseen
    places = np.argsort(shapes.outs[0] + shapes.helps[0] / 1e6, kind="stable")
    places = places.repeat(planes(memory.unseen)[0, places].astype(int))
    is_out = shapes.outs[0, places] > 0
    for kind, count in ((places[is_out], _OUTS_TRIED), (places[~is_out], _OTHERS_TRIED)):
        offset = rng.random()
        for step in range(count):
            at = int((step + offset) * len(kind) / count)
            card = bags.name_of(rules, CARDS[kind[at]]) if len(kind) else None
            yield card, len(kind) / count / unseen


def _after(situation: Situation, memory: Memory, card: Card | None) -> tuple[bool, Floats]:
    rules, drawn = situation.rules, situation.taking((card,) if card else ())
    pool = memory.unseen - (drawn.naturals - situation.naturals)
    wilds = memory.unseen_wilds - (card == rules.wild)
    shapes = shapes_of(drawn, pool, wilds, discarding=bool(card and drawn.naturals))
    likeliest = np.argsort(shapes.distance - shapes.hits, kind="stable")
    may_go_out = shapes.distance.min() <= (0 if rules.must_keep_card else 1)
    goes_out = may_go_out and fewest_left(drawn, plays_open_to(drawn)).cards_left <= 1
    return goes_out, shapes.features[np.resize(likeliest, _DISCARDS_KEPT)]
