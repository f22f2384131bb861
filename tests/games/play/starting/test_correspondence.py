from datetime import timedelta

import pytest

from common.uptime import heartbeat
from games.play.models import Outage, Reminder
from games.play.workers import outages
from harness.client import sound_moves
from operations.overview.admin import home
from tests.games.ladders.ranked import deal, news
from tests.games.play.small_games import DRAW, deadline

DAY = 86_400
WEEK = 7 * DAY

pytestmark = pytest.mark.usefixtures("workers")


def invite(host, guest, expect=201, **terms):
    body = {"ruleset": "classic", "turn_seconds": WEEK, "opponents": [{"player": guest.name}]}
    return host.post("/games", body | terms, expect=expect)


def reminded(player):
    return [notice["awaits"] for notice in news(player, "reminder")]


def test_an_invitation_lasts_a_turn_and_is_reminded_of(ada, bob, workers):
    game = invite(ada, bob)
    workers.wait_and_sweep(6 * DAY - 60)
    assert reminded(bob) == []

    workers.wait_and_sweep(120)
    workers.wait_and_sweep(DAY - 120)

    assert (reminded(ada), reminded(bob)) == ([], ["join"])
    assert bob.post(f"/games/{game['id']}/join")["status"] == "active"


def test_each_turn_that_is_left_late_is_reminded_of_once(ada, bob, workers):
    view = ada.start_game("classic", bob, turn_seconds=3600)
    first, second = (ada, bob) if view["seat"] == view["you"] else (bob, ada)
    workers.wait_and_sweep(1000)
    while (view := first.view(view["id"]))["seat"] == view["you"]:
        first.move(view, *sound_moves(view))

    workers.wait_and_sweep(2600)
    assert reminded(first) == reminded(second) == []
    workers.wait_and_sweep(110)
    workers.wait_and_sweep(800)
    assert (reminded(first), reminded(second)) == ([], ["turn"])

    workers.wait_and_sweep(100)
    workers.wait_and_sweep(2000)
    workers.wait_and_sweep(710)
    assert (reminded(first), reminded(second)) == (["turn"], ["turn"])

    ada.resign(view["id"])
    workers.wait_and_sweep(3600)
    assert not Reminder.objects.exists()


@pytest.mark.embedded_only
def test_it_is_in_the_way_of_nothing_and_gets_an_outage_back(ada, bob, workers):
    view = ada.start_game("classic", bob, turn_seconds=WEEK)
    assert ada.view(deal(ada, bob))["status"] == "active"

    workers.outage(3600)
    heartbeat.beat()

    assert deadline(ada.view(view["id"])) - deadline(view) >= timedelta(hours=1)


def minutes_gained(player, views):
    return [(deadline(player.view(v["id"])) - deadline(v)) // timedelta(minutes=1) for v in views]


def test_play_resumes_before_most_are_given_their_outages(ada, bob, workers, monkeypatch):
    monkeypatch.setattr(outages, "BATCH_SIZE", 1)
    views = [ada.start_game("classic", bob, turn_seconds=days * DAY) for days in (1, 2, 3)]

    for seconds in (3600, 600):
        workers.outage(seconds)
        heartbeat.beat()
        views.append(ada.start_game("classic", bob, turn_seconds=WEEK))
    assert minutes_gained(ada, views) == [70, 0, 0, 0, 0]

    for _ in range(10):
        workers.sweep("give_outages_back")
    assert minutes_gained(ada, views) == [70, 70, 70, 10, 0]
    assert not Outage.objects.exists()


def test_a_turn_that_is_owed_time_does_not_run_out(ada, bob, workers, monkeypatch):
    monkeypatch.setattr(outages, "BATCH_SIZE", 1)
    views = [ada.start_game("classic", bob, turn_seconds=DAY) for _ in range(3)]
    workers.outage(2 * DAY)
    heartbeat.beat()

    on_turn = ada if views[1]["seat"] == views[1]["you"] else bob
    on_turn.move(on_turn.view(views[1]["id"]), DRAW)
    workers.sweep("expire_deadlines")

    assert minutes_gained(ada, views) == [2 * 24 * 60] * 3
    assert [ada.view(view["id"])["seat"] for view in views] == [view["seat"] for view in views]


@pytest.mark.embedded_only
def test_its_players_are_not_counted_as_at_tables(ada, bob):
    ada.start_game("classic", bob, turn_seconds=DAY)
    assert home._seated() == 0

    ada.start_game("classic", bob)
    assert home._seated() == 2


@pytest.mark.embedded_only
def test_only_exhibitions_have_long_turns(ada, bob):
    assert invite(ada, bob, 400, mode="demo", turn_seconds=601)["field"] == "/turn_seconds"
    assert invite(ada, bob, 400, turn_seconds=WEEK + 1)["field"] == "/turn_seconds"
