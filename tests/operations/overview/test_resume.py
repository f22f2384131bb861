from uuid import UUID

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.presence.attendance import Attendance
from games.ladders.queueing import matchmaking
from operations.overview.api import resume
from tests.economy.promotions.offers import in_hours
from tests.games.ladders import ranked
from tests.games.play.small_games import DRAW, POSITION, discard, invite
from tests.operations.announcements.mail import announce


def test_a_newcomer_has_nothing_to_resume(api):
    overview = api.guest().get("/me/overview")

    assert overview.pop("now").endswith("Z")
    assert overview.pop("profile")["guest"]
    assert overview.pop("daily_reward")["streak"] == 0
    assert overview == {
        "games": [],
        "invitations": [],
        "ticket": None,
        "tournament": None,
        "balance": 0,
        "cursor": 0,
        "maintenance": None,
        "ratings": [],
        "unread_messages": 0,
        "messages": [],
        "friends_online": [],
        "coming_events": [],
    }


def test_games_show_whose_turn_it_is_until_they_end(api):
    ada, bo = api.player(), api.player()
    game = ada.start_game("classic", bo, position=POSITION)

    def turns():
        return [[g["your_turn"] for g in p.get("/me/overview")["games"]] for p in (ada, bo)]

    assert turns() == [[True], [False]]
    assert bo.get("/me/overview")["games"][0]["hand"] == POSITION["hands"][1]
    ada.move(ada.move(game, DRAW)["game"], discard("2D"))
    assert turns() == [[False], [True]]
    ada.resign(game["id"])
    assert turns() == [[], []]


def test_an_invitation_is_the_hosts_game(api):
    ada, bo = api.player(), api.player()
    game = invite(ada, bo)

    hosts, guests = ada.get("/me/overview"), bo.get("/me/overview")

    assert [(g["id"], g["must_join"]) for g in hosts["games"]] == [(game["id"], False)]
    (invitation,) = guests["invitations"]
    assert (invitation["game"]["id"], invitation["inviter"]["id"]) == (game["id"], ada.id)
    assert (hosts["invitations"], guests["games"], guests["balance"]) == ([], [], 500)
    assert guests["cursor"] == bo.get("/me/events")["events"][-1]["seq"]


def test_a_ticket_and_its_ready_check(api):
    ada, bo = api.player(), api.player()
    ada.post("/ladders/rivals/queue")
    assert ada.get("/me/overview")["ticket"]["status"] == "searching"
    bo.post("/ladders/rivals/queue")
    matchmaking.run_pass()

    overview = ada.get("/me/overview")

    (game,) = overview["games"]
    assert (overview["ticket"]["game"], game["must_join"]) == (game["id"], True)
    assert bo.name not in str(overview)


def test_a_tournament_seat_and_a_maintenance_notice(api):
    staff, ada, bo = api.staff(), api.player(), api.player()
    terms = {"name": "Cup", "ruleset": "rivals", "format": "round_robin", "min_rated_games": 0}
    event = f"/tournaments/{staff.post('/tournaments', terms, expect=201)['id']}"
    for player in (ada, bo):
        player.post(f"{event}/entry", expect=201)
    staff.post(f"{event}/start")
    staff.call("PUT", "/maintenance", {"notice": "Back at ten."})

    overview = ada.get("/me/overview")

    assert overview["tournament"]["game"] == overview["games"][0]["id"]
    assert overview["maintenance"] == "Back at ten."


def test_what_happens_during_the_call_is_past_its_cursor(api, monkeypatch):
    ada, bo = api.player(), api.player()
    games_in_play = resume.games_in_play

    def read_then_be_invited(players):
        games = games_in_play(players)
        invite(ada, bo)
        return games

    monkeypatch.setattr(resume, "games_in_play", read_then_be_invited)
    overview = bo.get("/me/overview")

    assert overview["invitations"] == []
    assert [e["type"] for e in bo.get(f"/me/events?after={overview['cursor']}")["events"]] == [
        "invitation"
    ]


def test_more_games_take_no_more_queries(api):
    ada, bo = api.player(), api.player()
    counts = []
    for games in (1, 4):
        for _ in range(games):
            ada.start_game("rivals", bo)
            invite(bo, ada)
        with CaptureQueriesContext(connection) as queries:
            ada.get("/me/overview")
        counts.append(len(queries))

    assert counts[0] == counts[1] > 0


def test_a_home_screen_is_what_six_calls_would_give(api, bob):
    staff = api.staff()
    ada = api.client_for(ranked.fill_board([3000, 3000, 1500, 10])[2])
    ranked.play(ada, bob)
    ada.post("/me/daily-reward", expect=201)
    for asker, asked in ((ada, bob), (bob, ada)):
        asker.call("PUT", f"/me/friends/{asked.id}")
    Attendance().report({UUID(bob.id)})
    terms = {"ruleset": "rivals", "format": "swiss", "min_rated_games": 0}
    for day in range(1, 8):
        cup = terms | {"name": f"Day {day}", "starts_at": in_hours(24 * day)}
        last = staff.post("/tournaments", cup, expect=201)
    ada.post(f"/tournaments/{last['id']}/entry", expect=201)
    for read in (announce(staff, "Gift", gift={"coins": 5}), announce(staff, "Old")):
        ada.post(f"/me/messages/{read['id']}/read", expect=204)
    announce(staff, "New", ladder="rivals")

    home = ada.get("/me/overview")

    standing = ranked.standing(ada)
    assert (home["profile"], home["daily_reward"]) == (ada.get("/me"), ada.get("/me/daily-reward"))
    assert standing["rank"] == 3
    assert home["ratings"] == [
        {"ladder": "rivals", "name": ada.get("/ladders/rivals")["name"]}
        | {name: standing[name] for name in ("rating", "rank", "tier")}
    ]
    new, _, gift = ada.get("/me/messages")["results"]
    assert (home["unread_messages"], home["messages"]) == (1, [new, gift])
    assert [friend["id"] for friend in home["friends_online"]] == [bob.id]
    assert [(each["name"], each["entered"]) for each in home["coming_events"]] == [
        ("Day 7", True),
        *((f"Day {day}", False) for day in range(1, 6)),
    ]


def test_more_messages_and_ladders_take_no_more_queries(api, ada, bob):
    staff, counts = api.staff(), []
    for ladder in ("rivals", "classic"):
        ranked.play(ada, bob, slug=ladder)
        for audience in ({"ladder": ladder}, {"audience": "lapsed"}, {"player": ada.id}):
            announce(staff, **audience, gift={"coins": 1})
        with CaptureQueriesContext(connection) as queries:
            ada.get("/me/overview")
        counts.append(len(queries))

    assert counts[0] == counts[1] <= 24
