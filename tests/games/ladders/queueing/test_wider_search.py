"""One ticket on several ladders, and CPUs in ranked seats."""

from uuid import UUID

import pytest

from common import clock
from games.ladders.models import Career, Ladder
from games.ladders.queueing import matchmaking
from games.ladders.queueing.pools import Pool, seat_everyone
from games.ladders.queueing.seating import Seeker
from games.ladders.rating import cpus, voiding
from games.ladders.rating.simulation import Scenario, simulate
from games.ladders.selectors import rated_games
from games.play import store, transitions
from games.play.workers import settlement
from games.rules import Resign
from tests.games.ladders.ranked import history, news, place_after, queue, standing, ticket


def counts(player, slug):
    (ladder,) = [each for each in player.get("/ladders")["results"] if each["slug"] == slug]
    return ladder["searching"], ladder["playing"], ladder["typical_wait_seconds"]


def against_cpus(player, *, wins):
    queue(player, "classic", body={"cpu_after_seconds": 0})
    matchmaking.run_pass()
    game_id = UUID(ticket(player, "classic")["game"])
    you = player.post(f"/games/{game_id}/join")["you"]
    loser = 1 - you if wins else you
    store.save_locked([transitions.play(store.load_game(game_id), loser, [Resign()], clock.now())])
    settlement.settle(game_id)
    return game_id


def test_a_ticket_searches_on_each_of_its_ladders(ada, bob, workers):
    held = queue(ada, "classic-4", body={"also": ["classic", "rivals", "classic-4"]})
    assert (held["ladder"], held["also"]) == ("classic-4", ["classic", "rivals"])
    assert queue(ada, "rivals")["also"] == held["also"]
    assert counts(ada, "classic-4") == counts(ada, "classic") == (1, 0, None)

    workers.wait(6)
    queue(bob, "classic")
    matchmaking.run_pass()

    matched = ticket(ada, "classic-4")
    assert (matched["ladder"], matched["game"]) == ("classic", ticket(bob, "classic")["game"])
    assert counts(ada, "classic-4") == (0, 0, None)
    assert counts(ada, "classic") == (0, 2, pytest.approx(7, abs=2))

    bob.post(f"/games/{matched['game']}/decline")
    workers.sweep("settle_games")
    assert counts(ada, "rivals")[0] == 1
    ada.call("DELETE", "/ladders/rivals/queue", expect=204)
    ticket(ada, "classic", expect=404)


@pytest.mark.embedded_only
def test_unknown_and_closed_ladders(ada):
    queue(ada, body={"also": ["classic"] * 11}, expect=400)
    assert "chess" in queue(ada, body={"also": ["chess"]}, expect=404)["detail"]
    Ladder.objects.filter(slug="classic").update(is_open=False)
    assert queue(ada, body={"also": ["classic"]}, expect=409)["detail"] == "Classic is closed."

    queue(ada, body={"also": ["classic-4"]})
    Ladder.objects.filter(slug="rivals").update(is_open=False)
    matchmaking.run_pass()
    assert ticket(ada, "classic-4")["status"] == "searching"
    Ladder.objects.update(is_open=False)
    matchmaking.run_pass()
    assert news(ada, "queue_left")[0]["reason"] == "ladder_closed"


def test_cpus_fill_the_table_of_those_who_asked(four, workers):
    *hasty, patient = four[:3]
    queue(patient, "classic-4")
    for player in hasty:
        queue(player, "classic-4")
        queue(player, "classic-4", body={"cpu_after_seconds": 10})
    workers.wait_and_sweep(8)
    assert ticket(hasty[0], "classic-4")["status"] == "searching"

    workers.wait_and_sweep(3)

    assert ticket(patient, "classic-4")["status"] == "searching"
    (game_id,) = {ticket(player, "classic-4")["game"] for player in hasty}
    assert [s["cpu"] for s in hasty[0].view(game_id)["seats"] if s["cpu"]] == ["normal"] * 2
    for player in hasty:
        player.post(f"/games/{game_id}/join")
    for player in hasty:
        player.resign(game_id)
    store.save_locked([transitions.play(*_a_cpu_at(game_id), [Resign()], clock.now())])
    settlement.settle(UUID(game_id))
    assert [[(c["reason"], c["place"]) for c in history(player)] for player in hasty] == [
        [("cpu", 4)],
        [("cpu", 3)],
    ]


def _a_cpu_at(game_id):
    game = store.load_game(UUID(game_id))
    return game, next(number for number, seat in enumerate(game.seats) if seat.cpu)


@pytest.mark.embedded_only
def test_a_ladder_may_refuse_cpus(ada):
    Ladder.objects.filter(slug="rivals").update(allows_cpus=False)
    assert queue(ada, body={"cpu_after_seconds": 0})["cpu_after_seconds"] is None
    matchmaking.run_pass()
    assert ticket(ada)["status"] == "searching"

    queue(ada, body={"cpu_after_seconds": 0, "also": ["classic"]})
    matchmaking.run_pass()
    assert ticket(ada)["ladder"] == "classic"


def test_cpus_carry_a_player_to_the_ceiling_and_give_nothing_else(ada):
    place_after(1)
    balance = ada.balance()

    games = [against_cpus(ada, wins=True) for _ in range(3)]

    first, *_, last = [change["after"]["rating"] for change in history(ada)]
    assert 1500 < first < last == cpus.USUAL_CEILING
    mine = standing(ada, "classic")
    assert (mine["rank"], mine["placement_games_left"], ada.balance()) == (None, 1, balance)
    assert rated_games([UUID(ada.id)]) == {UUID(ada.id): 0}
    voiding.void_game(games[0])
    assert standing(ada, "classic")["rating"] == last - (first - 1500)


@pytest.mark.embedded_only
def test_above_the_ceiling_a_cpu_game_is_unrated(ada):
    against_cpus(ada, wins=False)
    assert standing(ada, "classic")["rating"] < 1500
    Career.objects.update(mu=35)

    view = ada.view(against_cpus(ada, wins=False))

    assert view["seats"][1 - view["you"]]["cpu"] == "hard"
    assert (history(ada)[-1]["reason"], history(ada)[-1]["after"]["rating"]) == ("ceiling", 1750)
    assert news(ada, "game_rated")[-1]["rated"] is False


def test_people_of_any_rating_come_before_cpus_unless_blocked_or_more_patient():
    due = Seeker("due", 1000, 50, waited=10, cpu_after=10)
    far = Seeker("far", 2000, 50, waited=1, cpu_after=10)
    blocker = Seeker("blocker", 1000, 50, waited=1, cpu_after=10, blocked=["due"])
    patient = Seeker("patient", 1500, 50, waited=1, cpu_after=60)

    (table,) = seat_everyone({"two": Pool(2, [due]), "four": Pool(4, [due, far, blocker, patient])})

    assert (table.pool, table.people, table.cpus) == ("four", [due, far], 2)


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("arrivals", [1, 20, 1000])
def test_nobody_waits_fifteen_seconds(seats, arrivals):
    report = simulate(Scenario(players=100, games=6, seats=seats, arrivals=arrivals, cpu_after=13))

    assert max(report.waits) < 15
    assert (report.human_share >= 0.9) == (arrivals >= 20)


@pytest.mark.embedded_only
def test_a_ticket_needs_no_body(ada):
    for nothing in (b"null", b"", b"{}"):
        assert ada.request("POST", "/ladders/classic/queue", content=nothing).status_code == 200

    described = ada.get("/openapi.json")["paths"]["/api/v1/ladders/{slug}/queue"]["post"]
    assert described["requestBody"]["required"] is False
