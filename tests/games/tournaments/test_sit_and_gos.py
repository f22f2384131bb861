"""Sit-and-gos, and the house's cut of any tournament's fees."""

from collections import Counter

import pytest

from common import clock
from economy import books, ledger, selectors
from tests.games.ladders.ranked import deal
from tests.games.tournaments.driver import SWISS, ApiTournament, balances, told

SIT_AND_GO = {"format": "single_elimination", "starts_when_full": True, "reopens": True}


def listed(client, status):
    return client.get(f"/tournaments?starts_when_full=true&status={status}")["results"]


def test_it_starts_when_full_and_opens_the_next_until_stopped(opened, api, director):
    first, (ada,) = opened(1, **SIT_AND_GO, entry_fee=100, house_cut=5)
    bo, cy = api.player(), api.player()
    assert first.enter(bo)["status"] == "playing"

    (second,) = listed(director, "open")
    assert (second["entry_fee"], second["capacity"], second["pool"]) == (100, 2, 0)
    assert first.enter(cy, expect=409)["next_tournament"] == second["id"]
    entry = f"/tournaments/{second['id']}/entry"
    assert ada.post(entry, expect=409)["code"] == "already_playing"
    cy.post(entry, expect=201)

    first.direct("stop")
    first.play_out()
    assert (listed(director, "open"), balances([ada, bo, cy])) == ([], [590, 400, 500])
    first.check_books()


@pytest.mark.embedded_only
def test_one_who_has_sat_down_elsewhere_is_refunded_and_it_waits_on(opened, api):
    one, (ada,) = opened(1, **SIT_AND_GO, entry_fee=100)
    other, _ = opened(**SIT_AND_GO)
    other.enter(ada, api.player())

    one.enter(api.player())

    assert (one.status, one.view["entrants"], ada.balance()) == ("open", 1, 500)
    assert told(ada, "left_out")


@pytest.mark.embedded_only
def test_a_ranked_game_costs_an_entrant_the_seat_but_not_the_fee(opened, api):
    tournament, (ada,) = opened(1, **SIT_AND_GO, entry_fee=100)
    deal(ada, api.player())

    tournament.enter(api.player())

    assert (tournament.status, ada.balance()) == ("open", 500)
    assert "ranked game" in told(ada, "left_out")[0]["detail"]
    assert "ranked game" in tournament.enter(ada, expect=409)["detail"]


@pytest.mark.embedded_only
def test_the_director_may_fill_it(opened, api):
    tournament, _ = opened(1, **SIT_AND_GO)
    tournament.direct("entries", players=[api.player().name])
    tournament.wait(1)

    assert (tournament.status, len(listed(tournament.director, "open"))) == ("running", 1)


@pytest.mark.postgresql_only
def test_twenty_players_race_for_two_seats_and_fill_ten(
    committing_db, api, director, workers, at_once
):
    first = ApiTournament(director, workers, **SIT_AND_GO, entry_fee=100, house_cut=10)
    players = [api.player() for _ in range(20)]

    def sit_down(player):
        answer = {"next_tournament": first.id}
        while following := answer.get("next_tournament"):
            answer = player.request("POST", f"/tournaments/{following}/entry").json()
        return answer["tournament"]["id"]

    seated_at = at_once(lambda player=player: sit_down(player) for player in players)

    assert list(Counter(seated_at).values()) == [2] * 10
    assert [each["entrants"] for each in listed(director, "running,open")] == [0] + [2] * 10
    first.players = {player.id: player for player in players}
    for each in set(seated_at):
        first.path = f"/tournaments/{each}"
        first.play_out()
        assert ledger.balance_of(f"tournament:{each}") == 0
    assert sorted(balances(players)) == [400] * 10 + [580] * 10
    assert (ledger.balance_of(ledger.CUTS), list(books.find_faults())) == (200, [])


@pytest.mark.embedded_only
def test_one_that_reopens_carries_no_house_money(api):
    staff, funds = api.staff(), {"amount": 50, "reason": "A sponsor"}
    refused = staff.post("/tournaments", SWISS | SIT_AND_GO | {"house_money": 50}, expect=400)
    ApiTournament(staff, **SIT_AND_GO).direct("house-money", 400, **funds)
    once = ApiTournament(staff, starts_when_full=True, house_money=50)
    staff.call("PATCH", once.path, {"reopens": True}, expect=400)

    assert "no house money" in refused["detail"]
    assert [each["pool"] for each in listed(staff, "open")] == [50, 0]


@pytest.mark.embedded_only
def test_impossible_terms_name_their_field(director):
    for field, terms in [
        ("reopens", {"reopens": True}),
        ("starts_when_full", {"starts_when_full": True, "check_in_minutes": 5}),
        ("house_cut", {"house_cut": 101}),
        ("minutes", {"minutes": 5}),
        ("minutes", {"format": "arena", "minutes": 0}),
        ("seats", {"format": "arena", "seats": 4}),
        ("best_of", {"format": "arena", "best_of": 3}),
        ("rounds", {"format": "arena", "rounds": 3}),
    ]:
        assert director.post("/tournaments", SWISS | terms, expect=400)["field"] == f"/{field}"


def test_the_cut_is_of_the_fees_alone_and_comes_back_on_cancellation(api, workers):
    staff, players = api.staff(), [api.player() for _ in range(3)]
    tournament = ApiTournament(staff, workers, entry_fee=33, house_cut=10, house_money=1000)
    staff.call("PATCH", tournament.path, {"house_cut": 30})
    tournament.enter(*players)
    assert (
        staff.call("PATCH", tournament.path, {"house_cut": 31}, expect=400)["field"] == "/house_cut"
    )
    assert tournament.view["pool"] == 1000 + 99 - 29
    tournament.withdraw(players.pop())
    assert staff.call("PATCH", tournament.path, {"house_cut": 25}, expect=200)["pool"] == 1050
    assert "the house keeps 25%" in told(players[0], "changed")[0]["detail"]

    began = clock.now()
    tournament.direct("start")
    tournament.play_out()
    assert (ledger.balance_of(ledger.CUTS), balances(players)) == (16, [1517, 467])

    assert selectors.cuts_between(began, clock.now()) == 16
    (table,) = tournament.tables()
    tournament.correct("replay", table)
    assert ledger.balance_of(ledger.CUTS) == 0
    tournament.direct("resume")
    tournament.play_out()
    assert ledger.balance_of(ledger.CUTS) == 16

    tournament.direct("cancel")
    assert (ledger.balance_of(ledger.CUTS), balances(players)) == (0, [500, 500])
    tournament.check_books()


@pytest.mark.embedded_only
def test_a_player_can_ask_whether_they_would_be_let_in(opened, api):
    (limited, _), (anyones, _) = opened(entry_fee=10, min_rated_games=5), opened(entry_fee=10)
    player = api.player()

    asked, refused = player.get(f"{limited.path}/eligibility"), limited.enter(player, expect=403)

    assert asked.pop("may_enter") is False
    assert asked == {name: refused[name] for name in ("code", "detail", "key", "values")}
    assert player.get(f"{anyones.path}/eligibility")["may_enter"]
    assert player.balance() == 500
