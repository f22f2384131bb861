"""The expert level: whatever the evaluation says leaves the best chance to win."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from games.cpu.players.hard_classic import HardClassic
from games.cpu.players.turns import FROM_STOCK, Player
from games.cpu.situation import Situation
from games.cpu.tactics import plays_for_places
from games.rules import Draw, Event, Move, RuleSet, TableView, Undo

if TYPE_CHECKING:
    from games.cpu.evaluation.judge import Choice
    from games.cpu.evaluation.network import Networks


@dataclass(frozen=True)
class Expert(Player):
    networks: "Networks | None" = None  # To try others than those shipped.

    def request(self, rules: RuleSet, view: TableView, history: Sequence[Event]) -> list[Move]:
        # The evaluation knows only the race to go out, and not the places that hand scores decide.
        if plays_for_places(rules, view) or (view.owed and not rules.scores_rounds):
            return HardClassic().request(rules, view, history)
        return super().request(rules, view, history)

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        best = self._best(situation.rules, view, history)
        return (best and best.plan.draw) or FROM_STOCK

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        best = self._best(situation.rules, view, history)
        return best.moves if best else [Undo()]

    def _best(self, rules: RuleSet, view: TableView, history: Sequence[Event]) -> "Choice | None":
        # Imported here, so that a server on which nobody plays the expert does not load NumPy.
        from games.cpu.evaluation.judge import Judge
        from games.cpu.evaluation.network import shipped

        judge = Judge(self.networks or shipped(rules.name), rules, view, history)
        plans = judge.draws() if view.phase == "draw" else judge.plays()
        return judge.choices(plans)[0] if plans else None
