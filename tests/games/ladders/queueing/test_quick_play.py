from collections import Counter
from functools import partial

import pytest

from games.ladders.models import Career, QuickGame
from games.play.models import Seat
from games.play.starting import lobby
from tests.games.ladders.ranked import play

DAY = 86_400


def ask(player, expect=201, **terms):
    return player.post("/quick-play", {"ruleset": "classic", **terms}, expect=expect)


def who(view):
    return Counter(seat["cpu"] or (seat["player"] or {}).get("id") for seat in view["seats"])


def test_two_guests_meet(api):
    one, other = api.guest(), api.guest()

    waiting = ask(one)
    assert (waiting["status"], waiting["mode"], waiting["code"]) == ("waiting", "exhibition", None)
    assert ask(one)["id"] == waiting["id"]
    assert ask(other, turn_seconds=60)["id"] != waiting["id"]
    dealt = ask(other, seats=None)

    assert (dealt["id"], dealt["status"]) == (waiting["id"], "active")
    assert who(one.view(dealt["id"])) == {one.id: 1, other.id: 1}


def test_cpus_fill_what_people_have_not(ada, bob, workers):
    game_id = ask(ada, seats=4)["id"]
    ask(bob, seats=4, cpu_after_seconds=60)

    workers.wait_and_sweep(8)
    assert ada.view(game_id)["status"] == "waiting"
    workers.wait_and_sweep(3)

    assert who(view := ada.view(game_id)) == {ada.id: 1, bob.id: 1, "normal": 2}
    assert view["status"] == "active"
    assert not QuickGame.objects.exists()


@pytest.mark.embedded_only
def test_a_strong_player_gets_a_strong_cpu_at_once_if_they_like(ada, bob):
    play(ada, bob, slug="classic")
    Career.objects.filter(player=ada.id).update(mu=36)

    assert who(ask(ada, cpu_after_seconds=0)) == {ada.id: 1, "hard": 1}


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("terms", "lasts"), [({"cpu_after_seconds": None}, 600), ({"turn_seconds": DAY}, DAY)]
)
def test_a_table_without_cpus_waits_its_time(ada, workers, terms, lasts):
    game_id = ask(ada, **terms)["id"]

    workers.wait_and_sweep(lasts - 5)
    assert ada.view(game_id)["status"] == "waiting"
    workers.wait_and_sweep(6)
    workers.wait_and_sweep(61)

    assert ada.view(game_id)["status"] == "aborted"
    assert not QuickGame.objects.exists()


@pytest.mark.embedded_only
def test_nobody_brings_cpus_to_someone_who_refused_them(ada, bob):
    patient = partial(ask, ada, cpu_after_seconds=None)

    assert patient(seats=3)["id"] != ask(bob, seats=3)["id"]
    assert patient()["id"] == ask(bob)["id"]


@pytest.mark.embedded_only
def test_a_block_keeps_two_apart(ada, bob):
    ada.request("PUT", f"/me/blocks/{bob.id}").raise_for_status()

    assert ask(ada)["id"] != ask(bob)["id"]


def test_whoever_leaves_gives_up_only_their_seat(api, ada, bob):
    game_id = ask(ada, seats=3)["id"]
    ask(bob, seats=3)

    assert ada.post(f"/games/{game_id}/decline")["you"] is None
    assert [ask(api.guest(), seats=3)["status"] for _ in range(2)] == ["waiting", "active"]

    ada.get(f"/games/{game_id}/events?after=0", expect=404)
    assert ada.get("/games")["results"] == []
    assert Seat.objects.filter(game=game_id).count() == 3
    alone = ask(ada)["id"]
    assert ada.post(f"/games/{alone}/decline")["status"] == "aborted"
    assert ask(bob)["id"] != alone


@pytest.mark.embedded_only
def test_impossible_terms_and_too_many_games(ada, monkeypatch):
    for field, value in {"seats": 3, "turn_seconds": 604_801, "cpu_after_seconds": 601}.items():
        assert ask(ada, 400, ruleset="rivals", **{field: value})["field"] == f"/{field}"

    monkeypatch.setattr(lobby, "MAX_OPEN_GAMES", 2)
    ada.start_game("classic", "easy")
    waiting = ask(ada)

    assert ask(ada, 409, seats=3)["code"] == "too_many_games"
    assert ask(ada)["id"] == waiting["id"]
