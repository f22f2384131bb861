"""The melds that a hand has begun, with the holes that are left in them.

The search finds what can be played now. These are only for estimating what may be played later, so
they ignore the finer rules, such as how many jokers a meld may hold.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from games.cpu import bags
from games.cpu.bags import OF_RANK, OF_SUIT, RANK_STEP, Bag
from games.cpu.outs import extensions, swappable
from games.cpu.stretches import last_place, rank_at
from games.rules import SUITS, Cards, RuleSet, is_set
from games.rules.rulesets import SHORTEST_MELD

# A longer run is two shorter ones.
_LONGEST_RUN = 2 * SHORTEST_MELD - 1
_MOST_HOLES = 2
_CACHED = 4096


class Piece(NamedTuple):
    cards: Bag
    size: int  # Once its holes are filled.
    holes: int
    outs: Bag = 0  # What would fill a hole.
    ends: Bag = 0  # What would make it longer.


def pieces_of(rules: RuleSet, naturals: Bag, table: tuple[Cards, ...]) -> list[Piece]:
    held = bags.distinct(naturals)
    found: list[Piece] = []
    for suit, of_suit in enumerate(OF_SUIT):
        found += _runs(rules, suit, held & of_suit)
    for of_rank in OF_RANK:
        if (held & of_rank).bit_count() > 1:
            found += _sets(held & of_rank)
    on_table = (piece for shown in table for piece in _additions(rules, shown))
    return found + list(dict.fromkeys(piece for piece in on_table if not piece.cards & ~held))


@lru_cache(_CACHED)
def _sets(held: Bag) -> tuple[Piece, ...]:
    found = []
    for count in range(2, len(SUITS) + 1):
        for cards in map(sum, combinations(bags.each(held), count)):
            others, holes = OF_RANK[bags.rank_of(held)] - cards, int(count < SHORTEST_MELD)
            found.append(Piece(cards, count + holes, holes, others * holes, others))
    return tuple(found)


@lru_cache(_CACHED)
def _runs(rules: RuleSet, suit: int, held: Bag) -> tuple[Piece, ...]:
    outs: dict[tuple[Bag, int], Bag] = defaultdict(int)
    ends: dict[tuple[Bag, int], Bag] = defaultdict(int)
    for cards, size, whole, beyond in _stretches(rules, suit):
        if not cards & ~held:
            outs[cards, size] |= whole - cards
            ends[cards, size] |= beyond
    return tuple(
        Piece(cards, size, size - cards.bit_count(), outs[cards, size], ends[cards, size])
        for cards, size in outs
    )


@lru_cache(_CACHED)
def _stretches(rules: RuleSet, suit: int) -> tuple[tuple[Bag, int, Bag, Bag], ...]:
    """Every way to begin a run: the cards held, its size, all its cards, and the two beyond."""
    line = [0, *(bags.bit(rank_at(rules, at + 1), suit) for at in range(last_place(rules))), 0]
    found = []
    for size in range(SHORTEST_MELD, _LONGEST_RUN + 1):
        for low in range(1, len(line) - size):
            run = line[low : low + size]
            beyond = line[low - 1] | line[low + size]
            found += [(cards, size, sum(run), beyond) for cards in _beginnings(run)]
    return tuple(found)


def _beginnings(run: list[Bag]) -> Iterator[Bag]:
    for count in range(max(2, len(run) - _MOST_HOLES), len(run) + 1):
        for cards in combinations(run, count):
            # A hole at the end of a longer run is a shorter run, made longer.
            if len(run) == SHORTEST_MELD or (cards[0], cards[-1]) == (run[0], run[-1]):
                yield sum(cards)


@lru_cache(_CACHED)
def _additions(rules: RuleSet, shown: Cards) -> tuple[Piece, ...]:
    # A swap turns its card into a joker, which fills a hole elsewhere.
    found = [Piece(card, size=0, holes=-1) for card in bags.each(swappable(rules, shown))]
    for card in bags.each(extensions(rules, shown)):
        if is_set(rules, shown):
            found.append(Piece(card, 1, 0))
            continue
        upward = bags.rank_of(card) > rules.rank(shown[0])
        second = _next_along(rules, card, upward=upward)
        found.append(Piece(card, 1, 0, ends=second))
        if second:
            third = _next_along(rules, second, upward=upward)
            found += [Piece(card + second, 2, 0, ends=third), Piece(second, 2, 1, card, third)]
    return tuple(found)


def _next_along(rules: RuleSet, card: Bag, *, upward: bool) -> Bag:
    if not upward:
        return card >> RANK_STEP & bags.EVERY_CARD
    place = bags.rank_of(card) + 1
    return bags.bit(rank_at(rules, place), bags.suit_of(card)) if place <= last_place(rules) else 0
