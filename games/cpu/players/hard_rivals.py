"""The hard level in Rivals: collect as many points as the round allows, and lay them in time.

The discards are a store that a deep draw can empty, so it is left to grow while that is safe. Melds
are held back until the opponent is close to going out, so that it has nothing to lay off on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from games.cpu import bags
from games.cpu.appraisal import Appraisal
from games.cpu.memory import Rival, recall
from games.cpu.players.turns import FROM_STOCK, Player, finish_turn
from games.cpu.situation import Situation
from games.cpu.tactics import has_another_turn, holding_back, playable_depths
from games.rules import Draw, Event, Move, Summon, TableView, Undo

_PLAY_BUDGET = 15_000
_GLANCE_BUDGET = 3_000  # For each draw or summon that is weighed.
_MOST_DEPTHS = 4

# The points that a blind draw adds on average, which a draw from the discards has to beat.
_BLIND_DRAW = 14.0
# And these more while the pile can wait: the opponent plays openly, and has not drawn deep.
_PATIENCE = 15.0
# The free Misty is kept for a turn on which it gains this much, until the game is this far on.
_SUMMON_GAIN = 45.0
_SUMMON_BY_ROUND = 3


@dataclass(frozen=True, kw_only=True)
class HardRivals(Player):
    """The benchmark turns each habit off in turn, to see what it is worth."""

    holds_melds: bool = True
    draws_deep: bool = True

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        pile = view.discards if self.draws_deep else view.discards[-1:]
        depths = playable_depths(situation, pile)[-_MOST_DEPTHS:]
        if not depths:
            return FROM_STOCK
        memory = recall(situation.rules, view, history)
        rival, appraisal = memory.rival, Appraisal(situation, view, memory)
        as_it_is = appraisal.best(situation, _GLANCE_BUDGET, discarding=False)
        best, to_beat = FROM_STOCK, (as_it_is.points if as_it_is else 0) + _BLIND_DRAW
        plays_openly = any(meld.owner != view.seat for meld in view.melds)
        if plays_openly and not rival.draws_deep and self._can_wait(view, rival):
            to_beat += _PATIENCE
        for depth in depths:
            choice = appraisal.best(situation.taking(view.discards[-depth:]), _GLANCE_BUDGET)
            if choice and choice.points > to_beat:
                best, to_beat = Draw("discards", depth), choice.points
        return best

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        rules = situation.rules
        memory = recall(rules, view, history)
        appraisal, can_wait = Appraisal(situation, view, memory), self._can_wait(view, memory.rival)
        choice = appraisal.best(situation, _PLAY_BUDGET)
        if choice is None:
            return [Undo()]
        if view.summon_price == 0:
            richer = appraisal.best(situation.taking((rules.wild,)), _GLANCE_BUDGET)
            gain = richer.points - choice.points if richer else 0
            overdue = view.round >= _SUMMON_BY_ROUND and not can_wait
            if gain >= _SUMMON_GAIN or (overdue and gain > 0):
                return [Summon()]

        if choice.layout.cards_left <= 1 and appraisal.gain_by_going_out >= 0:
            return finish_turn(situation, choice.layout, choice.discard)
        laid = holding_back(situation, choice.layout, everything=can_wait)
        discard = choice.discard or min(bags.each(laid.naturals), default=0)
        return finish_turn(situation, laid, discard)

    def _can_wait(self, view: TableView, rival: Rival) -> bool:
        return self.holds_melds and has_another_turn(view, rival)
