"""Which player each level is."""

from collections.abc import Mapping, Sequence
from typing import Literal

from games.cpu.players.casual import Easy, Normal
from games.cpu.players.expert import Expert
from games.cpu.players.hard_classic import HardClassic
from games.cpu.players.hard_rivals import HardRivals
from games.cpu.players.turns import Player
from games.rules import RULESETS, Event, Move, RulesetName, TableView

Level = Literal["easy", "normal", "hard", "expert"]

PLAYERS: Mapping[RulesetName, Mapping[Level, Player]] = {
    "classic": {"easy": Easy(), "normal": Normal(), "hard": HardClassic(), "expert": Expert()},
    "rivals": {"easy": Easy(), "normal": Normal(), "hard": HardRivals(), "expert": Expert()},
}


def choose_moves(
    level: Level, ruleset: RulesetName, view: TableView, history: Sequence[Event]
) -> list[Move]:
    """The next request of the seat on turn, whose view this is. Ask again until its turn is over.

    `history` is the events since the latest deal, as that seat saw them. The earliest may be
    left out.
    """
    return PLAYERS[ruleset][level].request(RULESETS[ruleset], view, history)
