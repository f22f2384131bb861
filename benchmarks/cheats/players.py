"""Simulated players, honest and not. None of them is a person, or was fitted to one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from benchmarks.fitting.sparring import Judging, Slipping
from games.cpu import bags
from games.cpu.evaluation.judge import Judge
from games.cpu.evaluation.network import shipped
from games.cpu.layouts import face_value
from games.cpu.players.levels import PLAYERS
from games.cpu.players.turns import Player, finish_turn, holding_all
from games.cpu.search import search
from games.cpu.situation import Situation
from games.rules import (
    Card,
    Discard,
    Draw,
    Event,
    LayOff,
    Meld,
    Move,
    RuleSet,
    RulesetName,
    TableView,
)

Pair = tuple[Player, Player]

_CHANCES_TAKEN = 0.8


@dataclass
class Confiding(Player):
    """Tells an accomplice what it holds after each of its turns."""

    player: Player
    hand: tuple[Card, ...] = ()

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        return self.player.draw(situation, view, history)

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        moves = self.player.play(situation, view, history)
        played = [card for move in moves for card in _cards_of(move)]
        self.hand = tuple((Counter(view.hand) - Counter(played)).elements())
        return moves


@dataclass(frozen=True)
class Feeder(Player):
    """Plays honestly, but mostly gives up a card that would let its partner lay more down."""

    player: Player
    partner: Confiding
    rng: Random

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        return self.player.draw(situation, view, history)

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        if view.turn > 2 and not situation.owed and self.rng.random() < _CHANCES_TAKEN:
            empty = replace(situation, naturals=0, wilds=0)
            theirs = empty.taking(self.partner.hand)
            left = {
                card: _cards_left(replace(theirs, naturals=theirs.naturals + card, owed=()))
                for card in bags.each(situation.naturals)
            }
            if left and min(left.values()) < max(left.values()):
                gift = min(left, key=left.__getitem__)
                return finish_turn(situation, holding_all(situation), gift)
        return self.player.play(situation, view, history)


@dataclass(frozen=True)
class Thrower(Player):
    """Plays soundly, but never goes out."""

    player: Player

    def draw(self, situation: Situation, view: TableView, history: Sequence[Event]) -> Draw:
        return self.player.draw(situation, view, history)

    def play(self, situation: Situation, view: TableView, history: Sequence[Event]) -> list[Move]:
        if situation.naturals and not situation.owed and _can_go_out(situation.rules, view):
            discard = next(bags.each(situation.naturals))
            return finish_turn(situation, holding_all(situation), discard)
        return self.player.play(situation, view, history)


def _cards_of(move: Move) -> Sequence[Card]:
    if isinstance(move, Discard):
        return [move.card]
    return move.cards if isinstance(move, Meld | LayOff) else []


def _cards_left(situation: Situation) -> int:
    layouts = search(situation, face_value(situation.rules), budget=2_000).layouts
    return min(layout.cards_left for layout in layouts)


def _can_go_out(rules: RuleSet, view: TableView) -> bool:
    judge = Judge(shipped(rules.name), rules, view, ())
    return any(best.goes_out for best in judge.choices(judge.plays())[:1])


def honest_kinds(ruleset: RulesetName, rng: Random) -> dict[str, Player]:
    levels = PLAYERS[ruleset]
    return {
        "beginner": levels["easy"],
        "careless": Slipping(levels["normal"], rng, 0.15),
        "sound": levels["normal"],
        "like hard, with slips": Slipping(levels["hard"], rng, 0.25),
        "strong": Judging(shipped(ruleset), rng, 0.02),
        "very strong": Judging(shipped(ruleset), rng, 0.005),
    }


def _feeding(ruleset: RulesetName, other: Player, rng: Random) -> Pair:
    partner = Confiding(PLAYERS[ruleset]["normal"])
    return Feeder(other, partner, rng), partner


# Given an honest player to build on, each makes the cheat and the cheat's opponent.
CHEATS: dict[str, Callable[[RulesetName, Player, Random], Pair]] = {
    "feeder": _feeding,
    "thrower": lambda ruleset, other, rng: (Thrower(other), PLAYERS[ruleset]["normal"]),
    "copier of hard": lambda ruleset, other, rng: (PLAYERS[ruleset]["hard"], other),
    "copier of expert": lambda ruleset, other, rng: (PLAYERS[ruleset]["expert"], other),
}
