"""The players whose games the evaluation is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from games.cpu import bags
from games.cpu.players.casual import Easy, Normal
from games.cpu.players.hard_classic import HardClassic
from games.cpu.players.hard_rivals import HardRivals
from games.cpu.players.turns import FROM_STOCK, TOP_DISCARD, Player, finish_turn, holding_all
from games.cpu.situation import Situation
from games.rules import Draw, Event, Move, RulesetName, TableView

_SLIPS = 0.06


@dataclass(frozen=True)
class Slipping(Player):
    """A player who sometimes does something else, so that the games show what that leads to."""

    player: Player
    rng: Random
    slips: float = _SLIPS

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


def players_for(ruleset: RulesetName, rng: Random) -> list[Player]:
    """Mostly hard players, and enough who lay at once to show what an open table is like."""
    kind = HardClassic if ruleset == "classic" else HardRivals
    hard, open_handed = kind(), kind(holds_melds=False)
    pools: list[list[Player]] = [
        [hard],
        [hard, open_handed],
        [open_handed, Normal()],
        [Normal(), Easy()],
    ]
    (pool,) = rng.choices(pools, [6, 2, 2, 1])
    seats = rng.choices([2, 3, 4], [10, 1, 1])[0] if ruleset == "classic" else 2
    return [Slipping(rng.choice(pool), rng) for _ in range(seats)]
