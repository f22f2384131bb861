from uuid import UUID

from accounts.presence import spectators
from accounts.presence.attendance import LEASE, Attendance
from games.play.workers import settlement
from games.watching.models import Listing
from tests.games.ladders import ranked


def test_dealt_public_games_are_listed_best_first_until_they_end(api, ada, bob):
    strong = list(map(api.client_for, ranked.fill_board([1900, 1800])))
    usual, best = ranked.deal(ada, bob), ranked.deal(*strong)
    ranked.match(api.player(), api.player())
    api.player().start_game("classic", "easy")
    guest = api.guest()

    first = guest.get("/watch?limit=1")
    games = first["results"] + guest.get(first["next"])["results"]

    assert [(game["id"], game["rating"]) for game in games] == [(best, 1850), (usual, 1500)]
    assert {player["name"] for player in games[1]["players"]} == {"ada", "bob"}
    assert (games[0]["ladder"], games[0]["tournament"]) == ("rivals", None)

    strong[0].resign(best)
    assert [game["id"] for game in guest.get("/watch")["results"]] == [usual]
    settlement.settle(UUID(best))
    assert not Listing.objects.filter(pk=best).exists()


def test_a_tournaments_game_names_it(api, ada, bob, workers):
    staff = api.staff()
    terms = {"name": "Cup", "ruleset": "rivals", "format": "swiss", "min_rated_games": 0}
    cup = staff.post("/tournaments", terms | {"rounds": 1}, expect=201)["id"]
    for player in (ada, bob):
        player.post(f"/tournaments/{cup}/entry", expect=201)
    staff.post(f"/tournaments/{cup}/start")
    for player in (ada, bob):
        player.post(f"/games/{player.get('/games')['results'][0]['id']}/join")

    (game,) = staff.get("/watch")["results"]

    assert (game["ladder"], game["tournament"]) == (None, {"id": cup, "name": "Cup"})


def test_spectators_are_summed_over_the_living_processes(ada, bob, workers):
    game_id, anyone = UUID(ranked.deal(ada, bob)), {UUID(int=1)}
    one, other = Attendance(), Attendance()

    def counted():
        return ada.get("/watch")["results"][0]["spectators"]

    one.report(anyone, {game_id: 2}), other.report(anyone, {game_id: 3})
    assert counted() == 5
    one.report(anyone, {})
    assert counted() == 3
    workers.wait(LEASE.total_seconds())
    one.report(anyone, {game_id: 1})
    assert counted() == 1


def test_a_waiting_spectator_counts_once_and_a_player_never(api, ada, bob):
    game, fan = ada.view(ranked.deal(ada, bob)), api.guest()
    spectators.take_count()

    for viewer in (ada, fan, fan):
        viewer.get(f"/games/{game['id']}/events?after={game['version']}&wait=0.01")
    api.guest().get(f"/games/{game['id']}/events")

    assert [spectators.take_count(), spectators.take_count()] == [{UUID(game["id"]): 1}, {}]
