"""An evening interrupted: games, tokens, coins, ratings and a tournament, and how it carries on.

A scene is plain JSON, kept with a release's database, so later releases must not rename its keys.
"""

from datetime import UTC, datetime

from harness.client import PASSWORD, Client, play_out
from harness.processes import wait_until
from tests.end_to_end.test_ranked_games import wait_for
from tests.games.play.small_games import DRAW, POSITION, SUMMON, deadline, events_since
from tests.games.tournaments.driver import ApiTournament

FEE = 100
TURN_SECONDS = 600
GRANT = {"amount": 70, "reason": "Goodwill"}
UNCHANGED = ("status", "you", "hand", "stock", "discards", "melds", "seat", "phase", "commitment")
# Scenes are opened years later, and on slow machines.
SLOW_LADDERS = f"Ladder.objects.update(turn_seconds={TURN_SECONDS})"
LASTING_TOKENS = "Token.objects.update(expires_at='2200-01-01T00:00Z')"
# A game that a new account gives up pays nothing, and a scene may be a day old or years.
OLD_ACCOUNT = "Player.objects.filter(name='ada').update(created_at='2020-01-01T00:00Z')"


def set_scene(server):
    server.run("shell", "-c", SLOW_LADDERS)
    staff, guest = server.staff(), server.guest()
    ada, bob, cyd, dee = (server.player(name) for name in ("ada", "bob", "cyd", "dee"))
    staff.post(
        f"/players/{ada.id}/adjustments", GRANT, expect=201, headers={"Idempotency-Key": "a"}
    )

    bob.resign(_ranked_game(ada, bob))
    wait_for(ada, "game_rated")
    ranked = _ranked_game(ada, bob)
    mover = ada if ada.view(ranked)["you"] == 0 else bob
    for move in (DRAW, SUMMON, SUMMON):  # The second is paid for.
        mover.move(mover.view(ranked), move)

    event = ApiTournament(staff, rounds=1, entry_fee=FEE, turn_seconds=TURN_SECONDS)
    event.enter(cyd, dee)
    event.direct("start")
    (table,) = wait_until(event.tables, seconds=60, what="the pairing")
    event.join(table)
    demo = guest.start_game("classic", "easy", position=POSITION, turn_seconds=TURN_SECONDS)

    server.run("shell", "-c", LASTING_TOKENS)
    cast = {"ada": ada, "bob": bob, "cyd": cyd, "dee": dee, "guest": guest, "staff": staff}
    games = {"ada": ranked, "bob": ranked, "cyd": table["games"][0], "guest": demo["id"]}
    return {
        "tokens": {name: player.token for name, player in cast.items()},
        "views": {name: cast[name].view(game) for name, game in games.items()},
        "balances": {name: player.balance() for name, player in cast.items()},
        "ratings": _ratings(ada),
        "tournament": event.path,
        "signed_link": ada.get("/me/wallet/entries?limit=1")["next"].partition("/api/v1")[2],
    }


def assert_as_it_was_left(server, scene):
    cast = _cast(server, scene)
    for name, then in scene["views"].items():
        now = cast[name].view(then["id"])
        assert [now[field] for field in UNCHANGED] == [then[field] for field in UNCHANGED]
        assert {event["type"] for event in events_since(cast[name], then)} == {"clock"}
        assert deadline(now) > datetime.now(UTC)
    assert {name: player.balance() for name, player in cast.items()} == scene["balances"]
    assert _ratings(cast["ada"]) == scene["ratings"] != []
    assert cast["ada"].get(scene["signed_link"])["results"]  # So the secret key is the same.
    Client(server.http).post("/auth/login", {"name": "ada", "password": PASSWORD})


def play_to_the_end(server, scene):
    ada, bob, cyd, dee, guest, staff = _cast(server, scene).values()
    games = {name: view["id"] for name, view in scene["views"].items()}

    assert play_out(games["guest"], [guest])["status"] == "finished"
    assert play_out(games["cyd"], [cyd, dee])["status"] == "finished"
    server.run("shell", "-c", OLD_ACCOUNT)
    ada.resign(games["ada"])

    def is_all_settled():
        return staff.get(scene["tournament"])["status"] == "finished" and len(_ratings(ada)) == 2

    wait_until(is_all_settled, seconds=120, what="the prizes and the ratings")
    before = scene["balances"]
    assert cyd.balance() + dee.balance() == before["cyd"] + before["dee"] + 2 * FEE
    assert bob.balance() > before["bob"]
    assert server.player("newcomer").balance() == 500
    assert server.run("check_books") == "The books add up."


def _cast(server, scene):
    return {name: Client.with_token(server.http, token) for name, token in scene["tokens"].items()}


def _ranked_game(*players):
    for player in players:
        player.post("/ladders/rivals/queue")
    game = wait_until(
        lambda: players[0].get("/ladders/rivals/queue")["game"], seconds=60, what="a match"
    )
    for player in players:
        player.post(f"/games/{game}/join")
    return game


def _ratings(player):
    changes = player.get(f"/players/{player.id}/rating-history")["results"]
    return [[change["game"], change["after"]["rating"]] for change in changes if change["game"]]
