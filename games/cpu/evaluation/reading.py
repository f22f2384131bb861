"""Reading the next player's hand from what they took, threw and left on the pile."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from games.cpu import bags
from games.cpu.evaluation.network import Network
from games.cpu.evaluation.planes import (
    PLACES,
    RANKS,
    Floats,
    columns,
    partnering,
    place_of,
    planes,
)
from games.cpu.memory import Memory
from games.cpu.outs import completing, on_table, partners
from games.cpu.situation import Situation
from games.rules import RuleSet

# How much less often than by chance a hand holds a partner of what it threw, and a pair that waits
# for a card that it threw or left. The network is given both guesses, and weighs them.
_PARTNER_OF_ITS_DISCARD = 0.6
_WAITING_FOR_SPURNED = 0.1
_MOST_PAIRS = 3


class Reading(NamedTuple):
    """Chances, for each card."""

    wanted: Floats  # That it would bring them nearer to going out.
    winning: Floats  # That they would go out with it.
    held: Floats  # That any one unseen copy is in their hand.
    loose: Floats  # That they hold it and have no use for it.


def read(network: Network, situation: Situation, memory: Memory) -> Reading:
    return Reading(*network.chance(signs_of(situation, memory)).T)


def signs_of(situation: Situation, memory: Memory) -> Floats:
    """A row for each card."""
    rules, rival = situation.rules, memory.rival
    seen = planes(
        memory.unseen,
        rival.holds,
        rival.discarded,
        rival.last_discard,
        rival.declined,
        *on_table(rules, situation.table),
    )
    unseen, known, discarded, _, declined, _, swaps = seen
    hidden = max(0, rival.cards - bags.size(rival.holds))
    share = hidden / max(1, bags.size(memory.unseen))
    holds = np.minimum(known + unseen * share, 1)
    unlikely = _PARTNER_OF_ITS_DISCARD ** (discarded @ partnering(rules) + discarded)
    likely = np.maximum(np.sign(known), holds * unlikely)
    first, second, waits = _pairs(rules)
    waiting = _WAITING_FOR_SPURNED ** np.sign(waits @ (discarded + declined))
    overall = columns(
        PLACES,
        RANKS,
        np.minimum(np.minimum(RANKS, len(rules.rank_names) + 1 - RANKS), 4),
        RANKS == 1,
        swaps,
        share,
        rival.cards,
        bags.size(rival.holds),
        rival.wilds,
        min(rival.discarded.bit_count(), 10),
        len(situation.table),
        *(holds[first] * holds[second]).sum(axis=2),
        *(likely[first] * likely[second] * waiting).sum(axis=2),
        *(known[first] * known[second]).sum(axis=2),
    )
    nearby = (seen[:-1] @ _neighbours(rules)).reshape(-1, PLACES)
    return np.hstack([overall, nearby.T])


@cache
def _neighbours(rules: RuleSet) -> Floats:
    """Side by side: the card, its rank, the ranks beside it, and three steps along its suit."""
    apart = np.abs(RANKS[:, None] - RANKS)
    if rules.ace_may_be_high:
        line = np.where(RANKS == 1, len(rules.rank_names) + 1, RANKS)
        apart = np.minimum(apart, np.abs(line[:, None] - line))
    suited = np.arange(PLACES)[:, None] % 4 == np.arange(PLACES) % 4
    kinds = [(apart == steps) & suited for steps in range(4)]
    kinds += [(apart == steps) & ~suited for steps in range(2)]
    return np.hstack(kinds).astype(np.float32)


@cache
def _pairs(rules: RuleSet) -> tuple[np.ndarray, np.ndarray, Floats]:
    """For runs and sets and each card: each two cards that meld with it, and all that they want."""
    shape = (2, PLACES, _MOST_PAIRS)
    first, second = np.zeros(shape, int), np.zeros(shape, int)
    waits = np.zeros((*shape, PLACES), np.float32)
    for card in bags.each(bags.bag_of(rules, rules.pack)):
        found = [0, 0]
        for one, other in combinations(bags.each(partners(rules, card)), 2):
            if (awaited := completing(rules, one | other)) & card:
                is_set = int(bags.rank_of(one) == bags.rank_of(other))
                at = is_set, place_of(card), found[is_set]
                first[at], second[at], waits[at] = (
                    place_of(one),
                    place_of(other),
                    planes(awaited)[0],
                )
                found[is_set] += 1
    return first, second, waits
