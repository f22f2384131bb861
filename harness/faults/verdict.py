"""A run passes if no promise was broken, and if it was hard enough for that to mean something."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from harness.faults import promises
from harness.faults.evidence import Evidence
from harness.faults.plan import EMPTY_REDIS, OVERLOAD

BREACHES_SHOWN = 5
PROMISES = (
    promises.moves_lost,
    promises.coins_astray,
    promises.gifts_astray,
    promises.items_astray,
    promises.turns_lost,
    promises.cooldowns_given,
    promises.abandoned_work_done,
    promises.events_skipped,
    promises.games_not_settled_once,
    promises.arena_points_miscounted,
    promises.games_that_do_not_replay,
    promises.feed_misread,
    promises.webhooks_misheard,
    promises.surprises,
)


@dataclass(frozen=True)
class Verdict:
    # What was done, each as a count and the least that will do.
    trials: dict[str, tuple[int, int]]
    breaches: dict[str, list[str]]

    @property
    def shortfalls(self) -> list[str]:
        return [name for name, (count, least) in self.trials.items() if count < least]

    @property
    def passed(self) -> bool:
        return not (self.shortfalls or any(self.breaches.values()))

    def __str__(self) -> str:
        lines = [
            f"{count:>9,} {name}" + (f": TOO FEW, of {least:,}" if count < least else "")
            for name, (count, least) in self.trials.items()
        ]
        for name, found in self.breaches.items():
            lines += [f"{len(found):>9,} {name}", *(f"{'':12}{b}" for b in found[:BREACHES_SHOWN])]
        return "\n".join([*lines, "PASSED" if self.passed else "FAILED"])


def judge(evidence: Evidence) -> Verdict:
    return Verdict(
        {name: (count, least) for name, count, least in _trials(evidence)},
        {promise.__name__.replace("_", " "): list(promise(evidence)) for promise in PROMISES},
    )


def _trials(evidence: Evidence) -> Iterator[tuple[str, int, int]]:
    plan, damage, tournament = evidence.plan, evidence.damage, evidence.tournament
    yield "kills and outages", damage.kills, plan.kills
    for fault in plan.faults:
        name = "times Redis was emptied" if fault == EMPTY_REDIS else f"  of {fault}"
        yield name, damage.faults[fault], 1
    if OVERLOAD in plan.outages:
        yield "games that the crowd was given", len(evidence.crowd_games_made_at), 1
    long_outages = sum(seconds > plan.turn_seconds for seconds in damage.outage_seconds)
    yield "outages longer than a turn", long_outages, len(plan.outages)

    games = [diary for _, diary, _ in promises.sittings(evidence)]
    receipts = [receipt for game in games for receipt in game.receipts]
    yield "acknowledged moves", sum(receipt.moves for receipt in receipts), plan.moves
    yield "requests that carried them", len(receipts), 1
    on_sockets = [each.diary for each in evidence.accounts if each.diary.uses_the_socket]
    over_sockets = sum(len(game.receipts) for diary in on_sockets for game in diary.games.values())
    yield "  of them over the socket", over_sockets, 1
    yield "requests sent again", sum(account.diary.retries for account in evidence.accounts), 1
    yield "turns whose deadline fell in an outage", _turns_saved(evidence), 1
    yield "turns left to run out on purpose", sum(g.turns_left_to_run_out for g in games), 1
    yield "coins spent on summons", sum(game.coins_spent for game in games), 1
    yield "items bought", sum(len(each.diary.bought_items) for each in evidence.accounts), 1
    yield "coins claimed as gifts", sum(each.diary.gift_coins for each in evidence.accounts), 1

    arena = evidence.arena
    modes = Counter(record["mode"] for record in evidence.records.values())
    yield "ranked games", modes["ranked"], plan.ranked_players // 4
    yield "correspondence games", modes["exhibition"], 1
    in_rounds = modes["tournament"] - len(arena.views)
    yield "tournament games", in_rounds, plan.rounds * (plan.entrants // 2)
    yield "arena games", len(arena.views), plan.arena_players
    yield "pauses in the arena", arena.pauses, 1
    yield "tournaments finished", [tournament.status, arena.status].count("finished"), 2
    yield "events read from the feed", len(evidence.hearsay.read), len(evidence.records)
    # A third of all requests is half as many as those that succeed.
    failed, received = evidence.hearsay.requests_failed, len(evidence.hearsay.received)
    yield "webhook requests that the receiver failed", failed, received * 9 // 20
    yield "coins paid in prizes", sum(row["prize"] for row in tournament.standings), 1


def _turns_saved(evidence: Evidence) -> int:
    return sum(
        event.get("reason") == "outage" and datetime.fromisoformat(event["at"]) > deadline
        for _, diary, history in promises.sittings(evidence)
        if diary.seat == 0
        for deadline, event in promises.deadlines_before(promises.decoded(history))
    )
