"""What a seat can know of the cards that it does not hold."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from msgspec import Struct

from games.cpu.bags import Bag, bag_of
from games.rules import (
    Card,
    Dealt,
    Discarded,
    Drew,
    Event,
    LaidOff,
    Melded,
    RuleSet,
    Summoned,
    Swapped,
    TableView,
    TimedOut,
)


class Rival(Struct, frozen=True, gc=False):
    """The next player, who gets the first chance at our discard."""

    cards: int
    holds: Bag  # What it took in plain sight and has not parted with.
    wilds: int  # Likewise.
    discarded: Bag  # A mask of what it has thrown away.
    last_discard: Bag
    declined: Bag  # A mask of the discards that it left, to draw from the stock.
    draws_deep: bool  # Whether it has done so since the deal.
    may_summon: bool  # For free.


class Memory(Struct, frozen=True, gc=False):
    unseen: Bag  # In the stock, or in a hand without our having seen it go there.
    unseen_wilds: int
    rival: Rival


def recall(rules: RuleSet, view: TableView, history: Sequence[Event]) -> Memory:
    seats = len(view.seats)
    others = [(view.seat + step) % seats for step in range(1, seats)]
    known: dict[int | None, list[Card]] = {seat: [] for seat in others}
    for event in history:
        if event.seat in known:
            _follow(known[event.seat], event)

    seen = [*(view.hand or ()), *view.discards]
    for meld in view.melds:
        seen += rules.bare(meld.cards)
    for cards in known.values():
        seen += cards
    rival = next(seat for seat in others if not view.seats[seat].left)
    wilds = rules.wilds_in_pack + sum([isinstance(event, Summoned) for event in history])
    return Memory(
        unseen=_pack(rules) - bag_of(rules, seen),
        unseen_wilds=max(0, wilds - seen.count(rules.wild)),
        rival=_rival(rules, rival, view.seats[rival].cards, known[rival], history),
    )


def _rival(
    rules: RuleSet, seat: int, cards: int, holds: list[Card], history: Sequence[Event]
) -> Rival:
    discarded, declined = [], set()
    draws_deep = False
    deal = history[0] if history else None
    may_summon = isinstance(deal, Dealt) and deal.summon_prices[seat] == 0
    for before, event in pairwise(history):
        if event.seat != seat:
            continue
        if isinstance(event, Drew):
            draws_deep |= len(event.cards) > 1
            if event.source == "stock" and isinstance(before, Discarded):
                declined.add(before.card)
        elif isinstance(event, Discarded):
            discarded.append(event.card)
        elif isinstance(event, Summoned):
            may_summon = False
    return Rival(
        cards=cards,
        holds=bag_of(rules, holds),
        wilds=holds.count(rules.wild),
        discarded=bag_of(rules, set(discarded)),
        last_discard=bag_of(rules, discarded[-1:]),
        declined=bag_of(rules, declined),
        draws_deep=draws_deep,
        may_summon=may_summon,
    )


def _follow(known: list[Card], event: Event) -> None:
    """Update the cards that the event's seat is known to hold."""
    parted: Sequence[Card | None] = ()
    match event:
        case Drew(source="discards"):
            known += [card for card in event.cards if card]
        case Discarded():
            parted = (event.card,)
        case Melded() | LaidOff():
            parted = event.cards
        case Swapped():
            known.append(event.taken)
            parted = (event.card,)
        case Summoned():
            known.append(event.card)
        case _ if getattr(event, "restored", None):
            # Cards went back where they came from. Forgetting is safer than guessing which.
            known.clear()
        case TimedOut():
            parted = (event.card,)
    for card in parted:
        if card in known:
            known.remove(card)


@cache
def _pack(rules: RuleSet) -> Bag:
    return bag_of(rules, rules.pack)
