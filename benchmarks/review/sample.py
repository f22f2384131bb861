"""The games that the figures are taken on, and how a figure is reported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from benchmarks.cpu.baseline import Baseline
from benchmarks.cpu.matches import Match, play_match, play_record, seed_of
from games.cpu.players.levels import PLAYERS
from games.cpu.players.turns import Player
from games.rules import Record, RulesetName

_MATCH_GAMES = {"classic": 4_000, "rivals": 1_000}


@dataclass(frozen=True)
class Sample:
    ruleset: RulesetName
    seeds: str
    scale: float  # Of every count of games.

    def scaled(self, count: int) -> int:
        return max(4, round(count * self.scale))

    def players(self, names: Sequence[str]) -> list[Player]:
        known: dict[str, Player] = {"baseline": Baseline()}
        known |= {str(level): player for level, player in PLAYERS[self.ruleset].items()}
        return [known[name] for name in names]

    def game(self, names: Sequence[str], number: int) -> Record:
        seed = seed_of(f"{self.seeds}/{'/'.join(names)}", self.ruleset, number)
        return play_record(self.ruleset, self.players(names), seed)

    @cached_property
    def match(self) -> Match:
        """Expert against hard."""
        players, games = self.players(["expert", "hard"]), self.scaled(_MATCH_GAMES[self.ruleset])
        return play_match(self.ruleset, players, games=games, seeds=self.seeds)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
