"""The fault run, and proof that it can fail."""

from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
import pytest

from common.http.resources import allow_many_connections
from harness.faults import sabotage
from harness.faults.cluster import lacking_for
from harness.faults.plan import FAILOVER, FULL_DISK, OVERLOAD, PROXY, QUICK, runs
from harness.faults.run import run
from harness.faults.verdict import judge
from tests.stack import LONG

pytestmark = pytest.mark.postgresql_only

# Other tests share the machine, and a player who is starved of CPU must not lose a turn by it.
PLAN = replace(QUICK, turn_seconds=10)
QUICK_RUNS = runs(quick=True)


def verdict_on(plan, folder):
    if lacking := lacking_for(plan):
        pytest.skip(f"This machine lacks {' and '.join(lacking)}")
    allow_many_connections()
    return judge(run(plan, folder))


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return run(PLAN, tmp_path_factory.mktemp("faults"))


def test_nothing_is_lost_when_every_part_is_killed(evidence):
    verdict = judge(evidence)

    assert verdict.passed, str(verdict)


def test_nothing_is_lost_to_blockages_through_pgbouncer(tmp_path):
    verdict = verdict_on(replace(QUICK_RUNS["blockages"], through_pgbouncer=True), tmp_path)

    assert verdict.passed, str(verdict)


def a_played_game(evidence):
    return next(
        (account, game_id, game)
        for account in evidence.accounts
        for game_id, game in account.diary.games.items()
        if len(game.receipts) > 1 and game.mode == "ranked"
    )


def lose_a_move(evidence):
    account, game_id, game = a_played_game(evidence)
    account.histories[game_id].remove(game.receipts[0].events[0])


def make_a_coin(evidence):
    evidence.accounts[0].balance += 1


def lose_a_gift(evidence):
    evidence.accounts[0].items -= evidence.accounts[0].diary.gift_items


def lose_a_bought_item(evidence):
    evidence.accounts[0].items -= evidence.accounts[0].diary.bought_items


def time_out_a_turn(evidence):
    account, game_id, game = a_played_game(evidence)
    timeout = {"type": "timeout", "seat": game.seat, "seq": 0, "at": "2200-01-01T00:00Z"}
    account.histories[game_id].append(msgspec.json.encode(timeout))


def give_a_cooldown(evidence):
    account, game_id, _ = a_played_game(evidence)
    account.notices.append({"seq": 0, "game": game_id, "cooldown_until": "2200-01-01T00:00Z"})


def serve_a_crowd_that_has_left(evidence):
    evidence.damage.rushes = [(datetime(2000, 1, 1, tzinfo=UTC),) * 2]
    evidence.crowd_games_made_at = [datetime.now(UTC)] * 100


def skip_an_event(evidence):
    a_played_game(evidence)[2].heard.pop(1)


def rate_a_game_twice(evidence):
    notices = a_played_game(evidence)[0].diary.notices
    notices.append(next(notice for notice in notices if notice["type"] == "game_rated"))


def change_a_result(evidence):
    evidence.records[a_played_game(evidence)[1]]["result"]["scores"][0] += 1


def add_an_arena_point(evidence):
    evidence.arena.standings[0]["points"] += 1


def read_an_event_twice(evidence):
    evidence.hearsay.read.append(evidence.hearsay.read[0])


def lose_the_webhooks_of_results(evidence):
    heard = evidence.hearsay
    heard.received = [event for event in heard.received if event["type"] != "game.finished"]


def spare_beat(evidence):
    del evidence.damage.faults["beat"]


def shorten_the_outages(evidence):
    evidence.damage.outage_seconds = [1.0] * 3


def leave_the_tournament_running(evidence):
    evidence.tournament.status = "running"


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lose_a_move, "moves lost"),
        (make_a_coin, "coins astray"),
        (lose_a_gift, "gifts astray"),
        (lose_a_bought_item, "items astray"),
        (time_out_a_turn, "turns lost"),
        (give_a_cooldown, "cooldowns given"),
        (serve_a_crowd_that_has_left, "abandoned work done"),
        (skip_an_event, "events skipped"),
        (rate_a_game_twice, "games not settled once"),
        (change_a_result, "games that do not replay"),
        (add_an_arena_point, "arena points miscounted"),
        (read_an_event_twice, "feed misread"),
        (lose_the_webhooks_of_results, "webhooks misheard"),
        (spare_beat, "  of beat"),
        (shorten_the_outages, "outages longer than a turn"),
        (leave_the_tournament_running, "tournaments finished"),
    ],
)
def test_the_verdict_notices(evidence, tamper, finding):
    tamper(tampered := deepcopy(evidence))

    verdict = judge(tampered)

    assert not verdict.passed
    assert verdict.breaches.get(finding) or finding in verdict.shortfalls


@pytest.mark.parametrize("protection", sabotage.PROTECTIONS)
def test_each_protection_is_still_where_the_run_would_take_it_out(protection):
    file, old, _ = sabotage.PROTECTIONS[protection]

    assert (sabotage.SOURCE / file).read_text(encoding="utf-8").count(old) == 1


if LONG:

    @pytest.mark.parametrize("name", QUICK_RUNS)
    def test_the_full_run(name, tmp_path):
        verdict = verdict_on(runs(quick=False)[name], tmp_path)

        assert verdict.passed, str(verdict)

    def only(outage, times=1):
        return replace(QUICK, short_faults=(), outages=(outage,), kills=times)

    @pytest.mark.parametrize(
        ("protection", "plan", "finding"),
        [
            ("time-back", PLAN, "turns lost"),
            ("paying-with-the-move", PLAN, "coins astray"),
            ("waiting-for-the-standby", only(FAILOVER, times=2), "moves lost"),
            ("probing-the-proxy", only(PROXY), "turns lost"),
            ("noticing-failed-writes", only(FULL_DISK), "turns lost"),
            ("dropping-abandoned-work", only(OVERLOAD), "abandoned work done"),
        ],
    )
    def test_it_fails_without_a_protection(protection, plan, finding, tmp_path):
        assert verdict_on(replace(plan, without=(protection,)), tmp_path).breaches[finding]
