"""How far a hand is from going out, and which cards would bring it nearer.

A *packing* is some pieces that share no card. The cards that it leaves over must start melds of
their own or be replaced, and its *distance* is the number of cards that must still arrive. A hand's
distance is that of its best packing. Every packing is weighed at once, for every discard.
"""

from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from games.cpu import bags
from games.cpu.bags import Bag
from games.cpu.evaluation.network import Network
from games.cpu.evaluation.pieces import pieces_of
from games.cpu.evaluation.planes import PLACES, Floats, columns, partnering, planes, values
from games.cpu.outs import on_table
from games.cpu.situation import Situation
from games.rules import Cards, RuleSet
from games.rules.rulesets import SHORTEST_MELD

# Only a hand swollen by a deep draw has more. The fullest are kept.
_MOST_PIECES = 80
_MOST_PACKINGS_OF_A_SIZE = 200
_FAR = 99
_PLAIN_FEATURES = 7  # The last ones: counts of cards, and their scores.
RACE_COLUMNS = 6  # The first ones of a summary, which say nothing of scores.
# Cards counted as able to fill a hole when none can, since the hand may still be rearranged.
_DEAD_HOLE = 0.3
# The ways for a lone card to grow into a meld, against those of filling two ordinary holes.
_LOG_WAYS_OF_A_SEED = 4.0


class Shapes(NamedTuple):
    """One row for each discard, or a single row for a hand that discards nothing."""

    features: Floats  # For the network that gives the pace.
    distance: Floats
    hits: Floats  # The chance that a blind draw lessens the distance.
    outs: Floats  # Above 0 for a card that lessens the distance, and 1 for the most useful.
    helps: Floats  # 1 for any other card that opens more ways to go out.
    loose: Floats  # The share of the best packings that have no use for each card held.
    held: Floats  # The hand's score.
    playable: Floats  # The score of the naturals that could be laid now.

    def summary(self, pace: Network) -> Floats:
        """The pace in place of the finer features, from which other networks would learn noise."""
        odds = pace.log_odds(self.features)
        paces = columns(len(odds), odds, np.tanh(odds / 2), self.distance <= 1, self.distance == 0)
        return np.hstack([paces, self.features[:, -_PLAIN_FEATURES:]])


class _Packings(NamedTuple):
    places: list[int]  # Of the hand's distinct cards.
    uses: Floats  # By packing and piece.
    left: Floats  # By packing and card.
    size: Floats
    holes: Floats
    piece_holes: Floats
    piece_outs: Floats
    piece_ends: Floats


@lru_cache(8)  # The other hands stay the same while one seat's choices are weighed.
def shapes_of(situation: Situation, pool: Bag, pool_wilds: int, *, discarding: bool) -> Shapes:
    """The hand's prospects of drawing from `pool`. Discards are in the order of `bags.each`."""
    rules, wilds = situation.rules, situation.wilds
    packed = _packings(rules, situation.naturals, situation.table)
    hand, unseen, lay_offs, swaps = planes(
        situation.naturals, pool, *on_table(rules, situation.table)
    )
    cards = bags.size(situation.naturals) + wilds - discarding
    worth = values(rules)[packed.places]
    possible = packed.left.T > 0 if discarding else np.ones((1, len(packed.left)), bool)
    rows, score = len(possible), hand[packed.places] @ worth
    held = score + wilds * rules.wild_value - (worth if discarding else np.zeros(1, np.float32))

    # What could be laid now, and with one or two more cards.
    laid = score - packed.left @ worth
    reach = [laid * (packed.holes <= wilds + more) for more in range(3)]
    reach.append((packed.size - packed.holes) * (packed.holes <= wilds))
    playable, with_one, with_two, melded = (np.array(reach)[:, None] * possible).max(axis=2)

    # Of each three places that no piece fills, a card left over fills one.
    rest = cards - packed.size
    distances = np.maximum(packed.holes + rest - rest // SHORTEST_MELD - wilds, 0)
    distances[rest < (0 if rules.must_keep_card else -1)] = _FAR
    furthest = distances.min() + 1 + discarding
    near = np.flatnonzero(distances <= furthest)
    distances, possible = distances[near], possible[:, near]
    distance = np.where(possible, distances, furthest).min(axis=1)

    any_hole = pool_wilds + swaps @ unseen
    weights, wanted = _ways(
        rules, packed, near, rest[near], unseen, lay_offs, any_hole + _DEAD_HOLE
    )
    # Wilds in the hand fill some of the holes for nothing.
    weights = np.exp(weights * distances / np.maximum(distances + wilds, 1))
    best = (possible & (distances == distance[:, None])) * weights
    next_best = (possible & (distances == distance[:, None] + 1)) * weights
    both = np.concatenate([best, next_best])
    ways = both.sum(axis=1)
    outs, loose = wanted.weighed(both, discarding)
    helps = ((outs[rows:] > 0) & (outs[:rows] == 0)).astype(np.float32)
    outs = np.maximum(outs[:rows] / (outs[:rows].max(axis=1, keepdims=True) + 1e-9), swaps)

    pool_size = max(1, bags.size(pool) + pool_wilds)
    hits = (np.sign(outs) @ unseen + pool_wilds) / pool_size
    features = columns(
        rows,
        distance,
        *(distance <= most for most in range(4)),
        hits,
        np.log(hits + 0.02),
        hits * (distance == 1),
        np.sqrt(outs) @ unseen / pool_size,
        outs @ unseen / pool_size,
        helps @ unseen / pool_size,
        np.log1p(ways[:rows]) / np.maximum(distance, 1),
        np.log1p(ways[rows:]) / (distance + 1),
        any_hole / pool_size,
        wilds,
        cards,
        cards - wilds - melded,
        held,
        playable,
        with_one - playable,
        with_two - with_one,
    )
    spare = np.zeros((rows, PLACES), np.float32)
    spare[:, packed.places] = loose[:rows] / (ways[:rows, None] + 1e-9)
    return Shapes(features, distance, hits, outs, helps, spare, held, playable)


class _Wanted(NamedTuple):
    """What each packing waits for."""

    uses: Floats
    left: Floats
    extends: Floats  # Whether it needs a meld made longer.
    seeds: Floats  # Whether it needs a meld grown from a lone card.
    piece_outs: Floats
    piece_ends: Floats
    lay_offs: Floats
    partners: Floats

    def weighed(self, weights: Floats, discarding: bool) -> tuple[Floats, Floats]:
        """For each row of weights, the weight that waits for each card, and that leaves it over."""
        extending, seeding = weights * self.extends, weights * self.seeds
        lone, loose = seeding @ self.left, weights @ self.left
        if discarding:
            gone = np.tile(np.eye(len(self.partners), dtype=np.float32), (2, 1))
            lone = lone * (1 - gone) + gone * (seeding @ np.maximum(self.left - 1, 0))
            loose = loose * (1 - gone) + gone * (weights @ np.maximum(self.left - 1, 0))
        outs = weights @ self.uses @ self.piece_outs + lone @ self.partners / 4
        outs += (extending @ self.uses @ self.piece_ends) / 2
        outs += extending.sum(axis=1, keepdims=True) * self.lay_offs / 2
        return cast(Floats, outs), loose


def _ways(
    rules: RuleSet,
    packed: _Packings,
    near: np.ndarray,
    rest: Floats,
    unseen: Floats,
    lay_offs: Floats,
    any_hole: float,
) -> tuple[Floats, _Wanted]:
    """The log of the number of ways to finish each packing in `near`, and what those wait for."""
    uses, holes = packed.uses[near], np.maximum(packed.piece_holes, 0)
    # Wilds count for less than their number, since each can fill only one hole.
    any_hole = any_hole / 3
    ways = uses @ (holes * np.log(packed.piece_outs @ unseen / np.maximum(holes, 1) + any_hole))
    seeds, extends = np.divmod(np.maximum(rest, 0), SHORTEST_MELD)
    ends = uses @ (packed.piece_ends @ unseen) + lay_offs @ unseen
    ways += extends * np.log(ends / np.maximum(extends, 1) + any_hole)
    ways += np.minimum(seeds, 3) * _LOG_WAYS_OF_A_SEED
    if not rules.must_keep_card:
        seeds += extends == SHORTEST_MELD - 1
    return np.minimum(ways, 40), _Wanted(
        uses,
        packed.left[near],
        np.sign(extends),
        np.sign(seeds),
        packed.piece_outs,
        packed.piece_ends,
        lay_offs,
        partnering(rules)[packed.places],
    )


@lru_cache(32)  # A hand is weighed again on the next turn, and by each judge.
def _packings(rules: RuleSet, naturals: Bag, table: tuple[Cards, ...]) -> _Packings:
    pieces = sorted(pieces_of(rules, naturals, table), key=lambda p: 2 * p.holes - p.size)
    pieces = pieces[:_MOST_PIECES]
    count = len(pieces)
    rows = planes(naturals, *(bag for p in pieces for bag in (p.cards, p.outs, p.ends)))
    places = np.flatnonzero(rows[0])[::-1]
    cards, order = rows[1::3, places], np.arange(count)
    sizes, holes = np.array([(p.size, p.holes) for p in pieces], np.float32).reshape(-1, 2).T

    # A packing is one row: the cards that it leaves, the pieces that it uses, its size and holes.
    width = len(places)
    steps = np.column_stack([-cards, np.eye(count, dtype=np.float32), sizes, holes])
    level = np.zeros((1, width + count + 2), np.float32)
    level[0, :width] = rows[0, places]
    found, last = [level], np.zeros(1, int)
    while len(level):
        fits = (level[:, :width] == 0).astype(np.float32) @ cards.T == 0
        parents, last = np.nonzero(fits & (order >= last[:, None]))
        if len(parents) > _MOST_PACKINGS_OF_A_SIZE:
            lack = (2 * level[:, -1] - level[:, -2])[parents] + (2 * holes - sizes)[last]
            kept = np.argsort(lack, kind="stable")[:_MOST_PACKINGS_OF_A_SIZE]
            parents, last = parents[kept], last[kept]
        level = level[parents] + steps[last]
        found.append(level)
    every = np.concatenate(found)
    return _Packings(
        places=places.tolist(),
        uses=every[:, width:-2],
        left=every[:, :width].copy(),
        size=every[:, -2].copy(),
        holes=every[:, -1].copy(),
        piece_holes=holes,
        piece_outs=rows[2::3],
        piece_ends=rows[3::3],
    )
