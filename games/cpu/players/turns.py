"""The shape of a turn, which every level shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from games.cpu.bags import Bag, name_of
from games.cpu.layouts import moves_of
from games.cpu.search import Layout
from games.cpu.situation import Situation, situation_of
from games.rules import Discard, Draw, Event, Move, Pass, RuleSet, TableView, Timeout

FROM_STOCK = Draw("stock")
TOP_DISCARD = Draw("discards")


class Player(ABC):
    """A way to play. It keeps nothing from one request to the next."""

    def request(self, rules: RuleSet, view: TableView, history: Sequence[Event]) -> list[Move]:
        situation = situation_of(rules, view)
        if view.phase == "play":
            return self.play(situation, view, history)
        if view.discards:
            draw = self.draw(situation, view, history)
            return [draw if view.stock or draw != FROM_STOCK else TOP_DISCARD]
        return [FROM_STOCK if view.stock else Timeout()]

    @abstractmethod
    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        """Choose a draw, when there are discards to choose from."""

    @abstractmethod
    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        """Choose what follows the draw."""


def finish_turn(situation: Situation, layout: Layout, discard: Bag) -> list[Move]:
    """The layout's moves and the end of the turn. `discard` is 0 if no natural is left."""
    return moves_of(situation, layout) + end_of_turn(situation.rules, discard, layout.wilds)


def end_of_turn(rules: RuleSet, discard: Bag, wilds: int) -> list[Move]:
    if discard:
        return [Discard(name_of(rules, discard))]
    if wilds > 1 and not rules.may_discard_wild:
        return [Pass()]
    return [Discard(rules.wild)] if wilds else []


def holding_all(situation: Situation) -> Layout:
    return Layout((), situation.naturals, situation.wilds)
