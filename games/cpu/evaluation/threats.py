"""What a seat has seen that hints at which cards the next player wants."""

from functools import cache
from itertools import combinations

import numpy as np

from games.cpu import bags
from games.cpu.evaluation.planes import CARDS, PLACES, RANKS, Floats, partnering, place_of, planes
from games.cpu.memory import Memory
from games.cpu.outs import completing, partners
from games.rules import RuleSet

# How much less often than by chance a hand holds a partner of what it threw, or the card itself.
_PARTNER_OF_ITS_DISCARD = 0.5
_MOST_PAIRS = 3


def threats_of(rules: RuleSet, memory: Memory) -> Floats:
    """A row for each card. The last column is roughly the chance that they can meld it."""
    rival = memory.rival
    seen = planes(memory.unseen, rival.holds, rival.discarded, rival.declined)
    unseen, known, discarded, _ = seen
    hidden = max(0, rival.cards - bags.size(rival.holds))
    holds = np.minimum(known + unseen * (hidden / max(1, bags.size(memory.unseen))), 1)
    unlikely = _PARTNER_OF_ITS_DISCARD ** (discarded @ partnering(rules) + discarded)
    likely = np.maximum(np.sign(known), holds * unlikely)
    first, second = _pairs(rules)
    by_chance, by_signs = ((of[first] * of[second]).sum(axis=2) for of in (holds, likely))
    nearby = (seen @ _neighbours(rules)).reshape(-1, PLACES)
    return np.vstack([RANKS, np.abs(RANKS - 7), nearby, by_chance, by_signs, by_signs.sum(0)]).T


@cache
def _neighbours(rules: RuleSet) -> Floats:
    """Side by side: the card itself, its rank, and the cards one and two steps along its suit."""
    partner = partnering(rules)
    alike = RANKS[:, None] == RANKS
    adjacent = np.isin(np.abs(RANKS[:, None] - RANKS), (1, len(rules.rank_names) - 1))
    kinds = [np.eye(PLACES), partner * alike, partner * adjacent, partner * ~(alike | adjacent)]
    return np.hstack(kinds).astype(np.float32)


@cache
def _pairs(rules: RuleSet) -> tuple[np.ndarray, np.ndarray]:
    """By kind of meld and card, the places of each two cards that meld with it."""
    found = np.zeros((2, 2, PLACES, _MOST_PAIRS), int)
    for card in bags.each(bags.bag_of(rules, rules.pack)):
        pairs = combinations(bags.each(partners(rules, card)), 2)
        melding = [pair for pair in pairs if completing(rules, sum(pair)) & card]
        for is_set in (0, 1):
            kind = [p for p in melding if (bags.rank_of(p[0]) == bags.rank_of(card)) == is_set]
            for number, pair in enumerate(kind):
                found[:, is_set, CARDS.index(card), number] = [place_of(one) for one in pair]
    return found[0], found[1]
