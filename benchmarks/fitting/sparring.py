"""The players whose games the evaluation is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from games.cpu import bags
from games.cpu.evaluation.judge import Judge
from games.cpu.evaluation.network import Networks
from games.cpu.players.casual import Easy, Normal
from games.cpu.players.hard_classic import HardClassic
from games.cpu.players.hard_rivals import HardRivals
from games.cpu.players.turns import FROM_STOCK, TOP_DISCARD, Player, finish_turn, holding_all
from games.cpu.situation import Situation
from games.rules import Draw, Event, Move, RulesetName, TableView, Undo

_SLIPS = 0.06
# How often each kind of table is played. An open player is a hard one who lays at once.
_POOLS: dict[RulesetName, dict[tuple[str, ...], int]] = {
    "classic": {("hard",): 6, ("hard", "open"): 2, ("open", "normal"): 2, ("normal", "easy"): 1},
    "rivals": {("hard",): 4, ("hard", "open"): 4, ("open",): 2, ("normal",): 4, ("easy",): 1},
}


@dataclass(frozen=True)
class Slipping(Player):
    """A player who sometimes does something else, so that the games show what that leads to."""

    player: Player
    rng: Random
    slips: float

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        if self.rng.random() >= self.slips:
            return self.player.draw(situation, view, history)
        return self.rng.choice([FROM_STOCK, TOP_DISCARD, Normal().draw(situation, view, history)])

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        if self.rng.random() >= self.slips:
            return self.player.play(situation, view, history)
        if situation.owed or not situation.naturals or self.rng.random() < 0.4:
            return Normal().play(situation, view, history)
        discard = self.rng.choice(list(bags.each(situation.naturals)))
        return finish_turn(situation, holding_all(situation), discard)


class _Unsure(Judge):
    """Leaves a sure win in Rivals to the network, like any other choice."""

    def _wins_by_going_out(self, points: int) -> bool:
        return not self._rules.scores_rounds


@dataclass(frozen=True)
class Judging(Player):
    """Weighs the expert's choices, but misjudges each by about `error` of a chance to win."""

    networks: Networks
    rng: Random
    error: float

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        judge = _Unsure(self.networks, situation.rules, view, history)
        options = judge.choices(judge.draws())
        best = {option.plan.draw: option.chance for option in reversed(options)}
        return max(best, key=lambda draw: self._guess(best[draw]), default=None) or FROM_STOCK

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        judge = _Unsure(self.networks, situation.rules, view, history)
        if not (options := judge.choices(judge.plays())):
            return [Undo()]
        return max(options, key=lambda option: self._guess(option.chance)).moves

    def _guess(self, chance: float) -> float:
        return self.rng.gauss(chance, self.error)


def pool_for(ruleset: RulesetName, rng: Random) -> tuple[str, ...]:
    """The kinds of player at one table."""
    return rng.choices(list(_POOLS[ruleset]), list(_POOLS[ruleset].values()))[0]


def players_for(ruleset: RulesetName, rng: Random, slips: float = _SLIPS) -> list[Player]:
    hard = HardClassic if ruleset == "classic" else HardRivals
    kinds = {"hard": hard(), "open": hard(holds_melds=False), "normal": Normal(), "easy": Easy()}
    pool = pool_for(ruleset, rng)
    seats = rng.choices([2, 3, 4], [10, 1, 1])[0] if ruleset == "classic" else 2
    return [Slipping(kinds[rng.choice(pool)], rng, slips) for _ in range(seats)]
