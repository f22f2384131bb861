"""Statistics worked out afresh by playing each record again. The server never does so."""

from collections import Counter, defaultdict
from itertools import groupby, permutations
from statistics import fmean

import msgspec

from accounts.models import Player
from games.play import store
from games.play.models import Game
from games.play.selectors import record_of
from games.rules.records import outcomes
from games.statistics.selectors import stats_of


def rounds_in(record):
    """For each seat's round: the seat, its score, and its turns if it went out."""
    turns = defaultdict(set)
    number, last = 1, None
    for state, events in outcomes(record):
        for scored in (e for e in events if type(e).__name__ == "RoundEnded"):
            for seat, score in enumerate(scored.scores):
                yield seat, score, None if scored.hands[seat] else len(turns[scored.round, seat])
        turns[state.round, state.seat].add(state.turn)
        number, last = state.round, state
    if record.ruleset == "classic" and record.result.reason != "forfeit":
        for seat, hand in enumerate(last.hands):
            if seat not in last.left:
                yield seat, record.result.scores[seat], None if hand else len(turns[number, seat])


def recount():
    """Each player's results and rounds by rule set, and each pair's results."""
    counted = Game.objects.filter(status="finished", voiding=None).exclude(mode="demo")
    games = store.load_games(list(counted.exclude(settled_at=None).values_list("pk", flat=True)))
    games.sort(key=lambda game: store.load_steps(game.id, after=game.version - 1)[-1].at)
    results, rounds, met = defaultdict(str), defaultdict(list), defaultdict(Counter)
    for record in map(record_of, games):
        places, ruleset = record.result.places, record.ruleset
        people = {seat: player.id for seat, player in enumerate(record.players) if player}
        for seat, pk in people.items():
            results[pk, ruleset] += "l" if places[seat] > 1 else "wd"[places.count(1) > 1]
        for seat, *played in rounds_in(record):
            rounds[people.get(seat), ruleset].append(played)
        for one, other in permutations(people, 2):
            gap = places[other] - places[one]
            met[people[one], people[other], ruleset][
                "wins" if gap > 0 else "losses" if gap else "draws"
            ] += 1
    return results, rounds, met


def assert_statistics_equal_a_recount():
    """Gives the number of results that were compared."""
    results, rounds, met = recount()
    active = set(Player.objects.filter(deleted_at=None).values_list("pk", flat=True))
    for pk in active:
        for stats in stats_of(pk, pk):
            record, played = results[pk, stats.ruleset], rounds[pk, stats.ruleset]
            turns = [turns for _, turns in played if turns]
            best = max if stats.ruleset == "rivals" else min
            assert msgspec.to_builtins(stats) == {
                "ruleset": stats.ruleset,
                "games": len(record),
                "wins": record.count("w"),
                "draws": record.count("d"),
                "losses": record.count("l"),
                "streak": len(record) - len(record.rstrip("w")),
                "best_streak": max([0, *(len(list(r)) for k, r in groupby(record) if k == "w")]),
                "best_round": best((score for score, _ in played), default=None),
                "times_gone_out": len(turns),
                "turns_to_go_out": round(fmean(turns), 2) if turns else None,
                "against_you": None,
            }, (stats, record, played)
    for (pk, viewer, ruleset), record in met.items():
        if {pk, viewer} <= active:
            (stats,) = (each for each in stats_of(pk, viewer) if each.ruleset == ruleset)
            assert Counter(msgspec.to_builtins(stats.against_you)) == record
    return sum(len(record) for (pk, _), record in results.items() if pk in active)
