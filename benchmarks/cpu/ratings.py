"""Rate each CPU level by its games against the level below, for `games/ladders/rating/cpus.py`."""

import argparse
import math
from itertools import pairwise
from statistics import fmean

from benchmarks.cpu.matches import play_match
from games.cpu.players.levels import PLAYERS, Level
from games.ladders.rating.cpus import ANCHOR, RATINGS
from games.rules import RULESETS, RulesetName

GAMES = {"classic": 1000, "rivals": 300}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cpu.ratings", description=__doc__)
    parser.add_argument("--new", action="store_true", help="only levels that have no rating yet")
    parser.add_argument("--games", type=int, help=f"for each pair of levels (default: {GAMES})")
    options = parser.parse_args()

    for ruleset in RULESETS:
        known, levels = RATINGS[ruleset], list(PLAYERS[ruleset])
        found = {levels[0]: 0}
        for weaker, stronger in pairwise(levels):
            if options.new and {weaker, stronger} <= known.keys():
                gap = known[stronger] - known[weaker]
            else:
                gap = lead(ruleset, stronger, weaker, options.games or GAMES[ruleset])
            found[stronger] = found[weaker] + gap
        level, rating = ANCHOR
        print(ruleset, {each: own - found[level] + rating for each, own in found.items()})


def lead(ruleset: RulesetName, level: Level, other: Level, games: int) -> int:
    """In rating points, of which 400 are odds of ten to one."""
    players = [PLAYERS[ruleset][level], PLAYERS[ruleset][other]]
    match = play_match(ruleset, players, games=games, seeds="ratings")
    wins = fmean(match.wins) * match.games
    print(f"{ruleset}: {level} beat {other} in {wins:.0f} of {match.games} games", flush=True)
    # Half a game is added to each side, or a clean sweep would be an endless lead.
    return round(400 * math.log10((wins + 0.5) / (match.games - wins + 0.5)))


if __name__ == "__main__":
    main()
