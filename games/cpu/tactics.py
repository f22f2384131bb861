"""What the strong levels and the evaluation all need to know about a turn."""

from functools import reduce
from operator import or_

from games.cpu import bags
from games.cpu.memory import Rival
from games.cpu.outs import completing, on_table, partners
from games.cpu.players.turns import holding_all
from games.cpu.plays import Play
from games.cpu.search import Layout, Worth, search
from games.cpu.situation import Situation
from games.rules import Cards, RuleSet, SeatView, TableView
from games.rules.rulesets import LAST_TURN

# To go out, every card counts the same. A spare joker is worth more: it can still meld two.
BY_COUNT = Worth(
    naturals=(1.0,) * (bags.TOP_RANK + 1), wild_rank=0, wild_kept=1.5, wild_promise=1.5
)
# With three or more playing, places follow hand scores: lay down once anyone holds this few cards.
_CLASSIC_ALARM_CARDS = 2
# From this few cards the opponent can go out with one draw.
_RIVALS_ALARM_CARDS = 3


def going_out(situation: Situation, plays: list[Play]) -> Layout | None:
    """Classic: a layout that leaves only the card to discard."""
    playable = reduce(or_, [play.naturals for play in plays], 0)
    if bags.among(situation.naturals, ~playable & bags.EVERY_CARD) > 1:
        return None  # As for most hands, which is worth knowing without a search.
    best = fewest_left(situation, plays)
    return best if best.cards_left == 1 else None


def fewest_left(situation: Situation, plays: list[Play]) -> Layout:
    layouts = search(situation, BY_COUNT, plays=plays).layouts
    return min(layouts, key=lambda layout: layout.cards_left, default=holding_all(situation))


def is_alarmed(view: TableView) -> bool:
    """Classic: whether hand scores are about to decide the places below the first."""
    others = _others(view)
    return len(others) > 1 and min(seat.cards for seat in others) <= _CLASSIC_ALARM_CARDS


def is_last_turn(view: TableView) -> bool:
    return view.turn + len(_others(view)) >= LAST_TURN


def plays_for_places(rules: RuleSet, view: TableView) -> bool:
    return not rules.scores_rounds and (is_last_turn(view) or is_alarmed(view))


def has_another_turn(view: TableView, rival: Rival) -> bool:
    """Rivals: whether we can count on another turn in this round."""
    return rival.cards > _RIVALS_ALARM_CARDS and view.stock > 2 and view.turn + 2 <= LAST_TURN


def playable_depths(situation: Situation, pile: Cards) -> list[int]:
    """Rivals: the depths of the discards that look playable. The search has the last word."""
    rules, depths = situation.rules, []
    lay_offs, _ = on_table(rules, situation.table)
    held, wilds = situation.naturals, situation.wilds
    for depth, name in enumerate(reversed(pile), start=1):
        card, fitting = bags.bag_of(rules, (name,)), held & lay_offs
        playable = lay_offs | completing(rules, held)
        playable |= fitting << bags.RANK_STEP | fitting >> bags.RANK_STEP
        if wilds:
            playable |= partners(rules, held | lay_offs)
        if name == rules.wild or wilds > 1 or card & playable:
            depths.append(depth)
        held, wilds = held + card, wilds + (name == rules.wild)
    return depths


def holding_back(situation: Situation, layout: Layout, *, everything: bool) -> Layout:
    """Rivals: without the plays that can wait: all of them, or just enough to stay in the round."""
    # A layout's first play is the one that settles what is owed.
    forced = list(layout.plays[:1] if situation.owed else ())
    optional = list(layout.plays[len(forced) :])
    optional.sort(key=lambda play: -situation.rules.table_points(play.cards))
    while optional and (everything or _after(situation, forced + optional).cards_left <= 1):
        optional.pop()
    return _after(situation, forced + optional)


def _after(situation: Situation, plays: list[Play]) -> Layout:
    return Layout(
        tuple(plays),
        situation.naturals - sum([play.naturals for play in plays]),
        situation.wilds - sum([play.wilds for play in plays]),
    )


def _others(view: TableView) -> list[SeatView]:
    return [seat for at, seat in enumerate(view.seats) if at != view.seat and not seat.left]
