"""Count the simulated cheats, and the simulated honest players, whom reviews would flag."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from statistics import median
from uuid import UUID

from benchmarks.cheats.players import CHEATS, Pair, honest_kinds
from benchmarks.cpu.matches import play_record, seed_of
from games.cpu.evaluation.network import shipped
from games.fairplay.screening.patterns import LATEST_GAMES, ReviewedGame, patterns_around
from games.review import Findings, Review
from games.review.discards import discards_in
from games.review.reviewing import review_turn
from games.review.turns import turns_of
from games.rules import RULESETS, Record, RulesetName

PLAYERS = UUID(int=1), UUID(int=2)
FLAG_FOR = {
    "feeder": "fed_discards",
    "thrower": "thrown_games",
    "copier of hard": "matches_cpu",
    "copier of expert": "matches_cpu",
}
MOST_HONEST_FLAGGED = 0.01
FEWEST_CHEATS_FLAGGED = 0.9


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cheats", description=__doc__)
    parser.add_argument("--ruleset", choices=list(RULESETS), default="classic")
    parser.add_argument("--honest", type=int, default=400, help="how many honest players")
    parser.add_argument("--cheats", type=int, default=50, help="how many cheats of each kind")
    parser.add_argument("--seeds", default="held-out-3", help="names the deals; tune on others")
    options = parser.parse_args()
    ruleset, rng = options.ruleset, Random(options.seeds)
    kinds = honest_kinds(ruleset, rng)

    print(f"Every player here is simulated. Each plays {LATEST_GAMES} games against one opponent.")
    print("\n| player | players | flagged | median games | most games |\n" + "| --- " * 5 + "|")
    missed = []
    for name, make in CHEATS.items():
        pairs = [make(ruleset, rng.choice([*kinds.values()]), rng) for _ in range(options.cheats)]
        found = [flagged_after(ruleset, pair, rng, FLAG_FOR[name])[0] for pair in pairs]
        if report(name, found) < FEWEST_CHEATS_FLAGGED * len(found):
            missed.append(name)

    honest = defaultdict(list)
    for _ in range(options.honest // 2):
        first, second = names = rng.choices(list(kinds), k=2)
        found = flagged_after(ruleset, (kinds[first], kinds[second]), rng)
        for name, games in zip(names, found, strict=True):
            honest[name].append(games)
    wronged = sum(report(f"honest: {name}", honest[name]) for name in kinds)
    if wronged and wronged >= MOST_HONEST_FLAGGED * options.honest:
        missed.append("honest players")
    print("\n" + ("\n".join(f"Missed: {name}" for name in missed) or "Every target was met."))
    return bool(missed)


def flagged_after(
    ruleset: RulesetName, pair: Pair, rng: Random, sought: str | None = None
) -> list[int | None]:
    """For each of the pair, the games after which a flag first named them.

    They are screened after every game. With `sought`, only that flag on the first of them counts.
    """
    seeds, games = rng.randbytes(8).hex(), []
    first: dict[UUID | None, int] = {}
    for number in range(LATEST_GAMES):
        order = 1 if number % 2 else -1
        record = play_record(ruleset, pair[::order], seed_of(seeds, ruleset, number))
        assert record.result is not None
        places = record.result.places
        games.append(ReviewedGame(UUID(int=number), PLAYERS[::order], places, evidence_in(record)))
        for pattern in (found for each in PLAYERS for found in patterns_around(each, games)):
            if sought is None:
                first = dict.fromkeys([pattern.player, pattern.other], len(games)) | first
            elif (pattern.kind, pattern.player) == (sought, PLAYERS[0]):
                return [len(games), None]
    return [first.get(player) for player in PLAYERS]


def evidence_in(record: Record) -> Findings:
    """A review without its luck, which is most of its cost and no part of the evidence."""
    turns, networks = list(turns_of(record)), shipped(record.terms.ruleset)
    choices = [choice for turn in turns for choice in review_turn(networks, turn, 0)[1]]
    return Findings(Review((), (), ()), tuple(choices), tuple(discards_in(turns)))


def report(name: str, found: Sequence[int | None]) -> int:
    games = [each for each in found if each]
    took = f"{median(games):g} | {max(games)}" if games else " | "
    print(f"| {name} | {len(found)} | {len(games)} | {took} |", flush=True)
    return len(games)


if __name__ == "__main__":
    sys.exit(main())
