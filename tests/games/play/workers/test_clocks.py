from datetime import datetime, timedelta
from uuid import UUID

import pytest

from common.uptime import heartbeat
from games.play import interventions, tasks
from games.play.models import Game
from tests.games.play.small_games import (
    DRAW,
    POSITION,
    deadline,
    discard,
    events_since,
    types_since,
)

pytestmark = pytest.mark.usefixtures("workers")


def test_a_turn_times_out_once(ada, game, workers):
    workers.wait_and_sweep(30)
    assert types_since(ada, game) == []

    workers.wait_and_sweep(16)
    workers.sweep()
    assert types_since(ada, game) == ["timeout"]


def test_the_next_turn_runs_from_when_a_timeout_is_applied(ada, game, workers):
    workers.wait_and_sweep(500)

    (timeout,) = events_since(ada, game)

    assert deadline(timeout) - datetime.fromisoformat(timeout["at"]) == timedelta(seconds=45)


def test_a_late_move_loses_to_the_timeout_with_no_worker(ada, game, workers):
    workers.wait(46)

    refusal = ada.move(game, DRAW, expect=409)

    assert (refusal["code"], refusal["game"]["seat"]) == ("stale_version", 1)
    assert types_since(ada, game) == ["timeout"]


def test_a_draw_does_not_restart_the_clock(ada, game):
    assert deadline(ada.move(game, DRAW)["game"]) == deadline(game)


def test_the_old_deadline_spares_the_next_turn(ada, game, workers):
    drawn = ada.move(game, DRAW)["game"]
    workers.wait_and_sweep(35)
    passed_on = ada.move(drawn, discard("2D"))["game"]

    workers.wait_and_sweep(15)

    assert types_since(ada, passed_on) == []


def test_a_repeat_is_answered_even_after_the_deadline(ada, game, workers):
    first = ada.move(game, DRAW)
    workers.wait(46)

    repeat = ada.move(game, DRAW)

    assert repeat["events"] == first["events"]
    assert repeat["game"]["seat"] == 1


def test_nothing_expires_while_the_api_is_down_and_the_gap_is_given_back(ada, game, workers):
    workers.outage(300)
    workers.sweep()
    assert types_since(ada, game) == []

    heartbeat.beat()
    heartbeat.beat()
    workers.sweep()

    assert types_since(ada, game) == ["clock"]
    assert deadline(ada.view(game["id"])) - deadline(game) >= timedelta(seconds=300)


def test_the_first_move_after_an_outage_is_not_late(ada, game, workers):
    workers.outage(300)

    assert ada.move(game, DRAW)["game"]["phase"] == "play"
    assert types_since(ada, game) == ["clock", "draw"]


@pytest.mark.parametrize(("outage", "left"), [(60, 10), (600, 60), (86_400, 120)])
def test_an_outage_leaves_time_to_reconnect(ada, bob, workers, outage, left):
    game = ada.start_game("classic", bob, position=POSITION, turn_seconds=1)
    workers.outage(outage)

    heartbeat.beat()

    (moved,) = events_since(ada, game)
    assert (deadline(moved) - datetime.fromisoformat(moved["at"])).seconds == left


def test_a_turn_does_not_begin_in_an_outage_and_get_all_of_it_back(ada, workers):
    game = ada.start_game("classic", "normal", position=POSITION | {"seat": 1})
    workers.outage(86_400)

    tasks.play_cpu_turns.work_if_allowed()
    heartbeat.beat()
    tasks.play_cpu_turns.work_if_allowed()

    last = events_since(ada, game)[-1]
    assert last["type"] == "discard"
    assert deadline(last) - datetime.fromisoformat(last["at"]) == timedelta(seconds=45)


def test_an_outage_spares_an_invitation(ada, bob, workers):
    body = {"ruleset": "classic", "opponents": [{"player": "bob"}]}
    game = ada.post("/games", body, expect=201)
    workers.outage(3600)

    heartbeat.beat()
    workers.sweep()

    assert bob.post(f"/games/{game['id']}/join")["status"] == "active"


def test_a_paused_game_takes_no_move_and_keeps_its_time(ada, game, workers):
    interventions.pause([UUID(game["id"])])
    workers.wait_and_sweep(500)
    assert ada.move(ada.view(game["id"]), DRAW, expect=409)["code"] == "paused"

    interventions.resume([UUID(game["id"])])
    workers.sweep()

    assert types_since(ada, game) == ["clock", "clock"]
    assert deadline(ada.view(game["id"])) - deadline(game) >= timedelta(seconds=500)


def test_a_game_that_throws_does_not_stop_the_sweep(ada, bob, workers, caplog):
    broken, sound = (ada.start_game("classic", bob, position=POSITION) for _ in range(2))
    row = Game.objects.filter(pk=broken["id"])
    stored = row.get().snapshot
    row.update(snapshot=b"not a snapshot")

    workers.wait_and_sweep(46)
    workers.sweep()

    assert types_since(ada, sound) == ["timeout"]
    # Once by the clocks, and once by the check of its position for a live hand.
    assert [broken["id"] in record.getMessage() for record in caplog.records] == [True, True]

    row.update(snapshot=stored)
    workers.wait_and_sweep(11)
    assert types_since(ada, broken) == ["timeout"]


def test_a_game_that_throws_does_not_cost_the_others_an_outage(ada, bob, workers):
    broken, sound = (ada.start_game("classic", bob, position=POSITION) for _ in range(2))
    Game.objects.filter(pk=broken["id"]).update(snapshot=b"not a snapshot")
    workers.outage(300)

    heartbeat.beat()

    assert types_since(ada, sound) == ["clock"]


def test_the_cpu_plays_however_late_its_worker_is(ada, workers):
    game = ada.start_game("classic", "normal", position=POSITION | {"seat": 1})

    workers.wait(500)
    workers.sweep("expire_deadlines")
    assert ada.move(game, DRAW, expect=422)["code"] == "not_your_turn"
    workers.sweep()

    assert types_since(ada, game) == ["draw", "discard"]


@pytest.mark.parametrize("ruleset", ["classic", "rivals"])
def test_the_cpu_times_out_when_it_has_no_legal_move(ada, workers, ruleset):
    game = ada.start_game(ruleset, "hard", position={"hands": [["5H"], ["2C"]], "seat": 1})

    workers.sweep()

    assert types_since(ada, game)[0] == "timeout"
