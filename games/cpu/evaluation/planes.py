"""Bags as vectors with one place for each natural, so that NumPy can weigh many hands at once."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from games.cpu import bags
from games.cpu.bags import BAG_BITS, FIELD, Bag
from games.cpu.outs import partners
from games.rules import RuleSet

Floats = NDArray[np.float32]

PLACES = BAG_BITS // FIELD
RANKS: Floats = np.arange(PLACES, dtype=np.float32) // 4
CARDS = tuple(1 << FIELD * place for place in range(PLACES))
# Row n is the card in place n. Place 0 belongs to no card, and stands for "none".
ONE_CARD: Floats = np.diag(np.minimum(RANKS, 1))


def place_of(card: Bag) -> int:
    return card.bit_length() // FIELD


def planes(*of: Bag) -> Floats:
    """A row for each bag, counting its copies of each card."""
    packed = b"".join([bag.to_bytes(BAG_BITS // 8, "little") for bag in of])
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return (bits[::FIELD] + 2 * bits[1::FIELD]).astype(np.float32).reshape(len(of), PLACES)


def columns(rows: int, *values: ArrayLike) -> Floats:
    """A table from its columns. A single value fills its whole column."""
    table = np.empty((len(values), rows), np.float32)
    for number, value in enumerate(values):
        table[number] = value
    return table.T


@cache
def partnering(rules: RuleSet) -> Floats:
    """Row n is the partners of the card in place n."""
    return planes(*(partners(rules, card & bags.EVERY_CARD) for card in CARDS))


@cache
def values(rules: RuleSet) -> Floats:
    """What the card in each place counts for in a hand."""
    by_rank = np.zeros(bags.TOP_RANK + 1, np.float32)
    by_rank[1 : len(rules.rank_values) + 1] = rules.rank_values
    return by_rank.repeat(4)
