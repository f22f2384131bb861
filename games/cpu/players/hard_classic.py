"""The hard level in classic: a race to go out, run with the cards held back.

A meld on the table gives the others somewhere to lay off and jokers to swap for, and cannot be
rearranged. So the hand is laid only to go out, or when hand scores are about to decide places.
Draws and discards are judged in turns: those that the rest of the hand should need to go out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from games.cpu import bags
from games.cpu.danger import Danger
from games.cpu.layouts import face_value
from games.cpu.memory import recall
from games.cpu.outs import swappable
from games.cpu.players.turns import FROM_STOCK, TOP_DISCARD, Player, finish_turn, holding_all
from games.cpu.plays import Play, plays_open_to
from games.cpu.race import meld_after, turns_by_discard
from games.cpu.search import Layout, search
from games.cpu.situation import Situation
from games.cpu.tactics import BY_COUNT, fewest_left, going_out, is_alarmed, is_last_turn
from games.rules import Draw, Event, Move, TableView, Undo

# Four times these made no measurable difference to play.
_PROSPECT_BUDGET = 8_000
_LAYOUTS_JUDGED = 24

# The turns that a blind draw saves on average, which the top discard has to beat.
_BLIND_DRAW = 0.8
# A discard that the next player can use costs these turns, divided by the cards that they hold.
_FEEDING_COST = 16.0
# Less these, since whatever they meld with it gives us more to lay off on.
_FEEDING_RETURN = 0.8


@dataclass(frozen=True, kw_only=True)
class HardClassic(Player):
    """The benchmark turns each habit off in turn, to see what it is worth."""

    holds_melds: bool = True
    swaps: bool = True
    guards_discards: bool = True

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        rules, top = situation.rules, view.discards[-1:]
        taken, prospect = situation.taking(top), self._in_prospect(situation)
        gains_joker = self._in_prospect(taken).wilds > prospect.wilds
        if self._going_out(taken) or (gains_joker and not is_last_turn(view)):
            return TOP_DISCARD
        if is_last_turn(view):
            return FROM_STOCK
        taken = prospect.taking(top)
        turns = turns_by_discard(taken, _near_best(taken), recall(rules, view, history))
        # Throwing the same card back leaves the hand as it is.
        as_it_is = turns.pop(bags.bag_of(rules, top), float("inf"))
        gains = turns and min(turns.values()) < as_it_is - _BLIND_DRAW
        return TOP_DISCARD if gains else FROM_STOCK

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        out = self._going_out(situation)
        if out and (out.plays or not situation.owed):
            return finish_turn(situation, out, out.naturals)
        if is_last_turn(view) or situation.owed:
            return _shed_points(situation)

        memory = recall(situation.rules, view, history)
        if self.holds_melds and not is_alarmed(view):
            laid, prospect = holding_all(situation), self._in_prospect(situation)
            turns = turns_by_discard(prospect, _near_best(prospect), memory)
        else:
            laid = fewest_left(situation, self._plays(situation))
            turns = turns_by_discard(situation, [laid], memory)
        danger = Danger(situation, memory)
        cost = max(0, _FEEDING_COST / memory.rival.cards - _FEEDING_RETURN) * self.guards_discards
        discard = min(
            turns or bags.each(laid.naturals),
            key=lambda card: turns.get(card, 0) + cost * danger.of(card),
            default=0,
        )
        return finish_turn(situation, laid, discard)

    def _plays(self, situation: Situation) -> list[Play]:
        return [play for play in plays_open_to(situation) if self.swaps or not play.swaps]

    def _going_out(self, situation: Situation) -> Layout | None:
        return going_out(situation, self._plays(situation))

    def _in_prospect(self, situation: Situation) -> Situation:
        """The hand as it will be on the turn that it goes out: opened, with every swap made."""
        rules, table = situation.rules, list(situation.table)
        naturals, wilds = situation.naturals, situation.wilds
        for number in range(len(table) if self.swaps else 0):
            while wanted := swappable(rules, table[number]) & bags.distinct(naturals):
                card = next(bags.each(wanted))
                table[number] = meld_after(rules, table[number], (bags.name_of(rules, card),), ())
                naturals, wilds = naturals - card, wilds + 1
        return Situation(rules, naturals, wilds, tuple(table), may_lay_off=True)


@lru_cache(8)  # A hand that takes the top discard was judged with it a moment before.
def _near_best(situation: Situation) -> list[Layout]:
    """The layouts that one good draw could make the best."""
    layouts = search(situation, BY_COUNT, budget=_PROSPECT_BUDGET, every_remainder=True).layouts
    most = min([bags.size(layout.naturals) for layout in layouts]) + 2
    return [layout for layout in layouts if bags.size(layout.naturals) <= most][:_LAYOUTS_JUDGED]


def _shed_points(situation: Situation) -> list[Move]:
    rules = situation.rules
    layouts = search(situation, face_value(rules)).layouts
    if not layouts:
        return [Undo()]
    left = bags.each(layouts[0].naturals)
    dearest = max(left, key=lambda card: bags.hand_score(rules, card), default=0)
    return finish_turn(situation, layouts[0], dearest)
