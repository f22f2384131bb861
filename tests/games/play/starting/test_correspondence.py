from datetime import timedelta

import pytest

from common.uptime import heartbeat
from games.play.models import Reminder
from harness.client import sound_moves
from tests.games.ladders.ranked import deal, news
from tests.games.play.small_games import deadline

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


@pytest.mark.embedded_only
def test_only_exhibitions_have_long_turns(ada, bob):
    assert invite(ada, bob, 400, mode="demo", turn_seconds=601)["field"] == "/turn_seconds"
    assert invite(ada, bob, 400, turn_seconds=WEEK + 1)["field"] == "/turn_seconds"
