"""Whatever shuts a player out of the API shuts them out of the socket."""

import pytest
from websockets import ConnectionClosed

from harness.client import PASSWORD, Client
from harness.processes import wait_until
from harness.sockets import Socket
from tests.games.play.small_games import DRAW, POSITION


def shell(server, code):
    imports = "from accounts.clients import models, services; from accounts.models import Token"
    return server.run("shell", "--no-imports", "-c", f"{imports}; {code}")


def guest_tokens(server, **body):
    return Client(server.http).post("/auth/guest", body, expect=201)


def holder(server, tokens):
    return Client(server.http, tokens["access_token"], tokens["player"])


def draw(socket, game, *, expect):
    return socket.call(
        "moves", game=game["id"], version=game["version"], moves=[DRAW], expect=expect
    )


def ending_of(socket):
    """The problem's code and the close code. No event may come between or before them."""
    problem = socket.next(lambda message: "events" in message or message["id"] is None)
    with pytest.raises(ConnectionClosed) as closed:
        socket.next(lambda message: "events" in message)
    return problem["code"], closed.value.rcvd.code


def assert_shut_out(socket, game, opponent):
    try:
        draw(socket, game, expect=401)
    except ConnectionClosed as closed:
        assert closed.rcvd.code == 4401  # noqa: PT017
    assert ending_of(socket) == ("not_authenticated", 4401)
    assert opponent.view(game["id"])["version"] == game["version"]


@pytest.fixture(scope="module")
def staff(server):
    return server.staff("socket-staff")


def test_nothing_is_served_before_a_good_sign_in(stranger, ada, game):
    stranger.call("follow", game=game["id"], after=0, expect=401)
    stranger.call("sign_in", token="mh_wrong", expect=401)
    draw(stranger, game, expect=401)

    stranger.call("sign_in", token=ada.token)
    draw(stranger, game, expect=200)


def test_a_sign_out_bites_at_once(socket_of, ada, bob, game):
    socket = socket_of(ada, game, after=0)

    ada.post("/auth/logout", expect=204)

    assert_shut_out(socket, game, bob)


def test_a_ban_bites_at_once(socket_of, staff, ada):
    socket = socket_of(ada)
    ban = {"scope": "sign_in", "reason": "Cheats", "seconds": 60}

    staff.post(f"/players/{ada.id}/sanctions", ban, expect=201)

    assert ending_of(socket) == ("not_authenticated", 4401)
    with Socket.of(ada) as another:
        another.call("sign_in", token=ada.token, expect=401)


def test_an_apps_scopes_version_and_suspension_bite(server, socket_of, stranger, bob):
    terms = "status='approved', signs_in_directly=True, minimum_version='2'"
    app = shell(server, f"print(models.ClientApp.objects.create({terms}).pk)")
    version = {"Client-Version": "2"}
    tokens = Client(server.http).post(
        "/auth/guest", {"client_id": app}, expect=201, headers=version
    )
    ada = holder(server, tokens)
    body = {"ruleset": "classic", "mode": "demo", "position": POSITION, "turn_seconds": 600}
    game = ada.post(
        "/games", body | {"opponents": [{"player": bob.name}]}, expect=201, headers=version
    )
    game = bob.post(f"/games/{game['id']}/join")

    assert stranger.call("sign_in", token=ada.token, expect=403)["code"] == "app_outdated"
    socket = socket_of(ada, game, client_version="2.1")

    shell(server, f"models.ClientApp.objects.filter(pk={app!r}).update(scopes='read')")
    assert draw(socket, game, expect=403)["code"] == "insufficient_scope"

    shell(server, f"services.suspend(models.ClientApp(pk={app!r}), actor_id=None, reason='')")
    assert_shut_out(socket, game, bob)


def test_an_app_that_loses_the_read_scope_hears_no_more(server, socket_of, stranger):
    terms = "status='approved', signs_in_directly=True"
    app = shell(server, f"print(models.ClientApp.objects.create({terms}).pk)")
    ada = holder(server, guest_tokens(server, client_id=app))
    reading, asked = socket_of(ada, after=0), {"Authorization": f"Bearer {ada.token}"}
    stranger.call("sign_in", token=ada.token)
    streaming = asked | {"Accept": "text/event-stream"}

    with server.http.stream("GET", "/api/v1/me/events", headers=streaming, timeout=10) as stream:
        change = f"app = models.ClientApp.objects.get(pk={app!r}); app.scopes = 'play'"
        shell(server, f"{change}; services.change(app, ['scopes'])")

        assert (stream.status_code, b"data:" in stream.read()) == (200, False)
    assert ending_of(reading) == ("insufficient_scope", 4401)
    stranger.call("ping")  # It was reading nothing.


def test_a_socket_ends_with_its_token_unless_it_is_given_a_new_one(server, socket_of, bob):
    tokens = guest_tokens(server)
    ada = holder(server, tokens)
    game = ada.start_game("classic", bob, position=POSITION, turn_seconds=600)
    fresh = ada.post("/auth/refresh", {"refresh_token": tokens["refresh_token"]})["access_token"]
    old = f"Token.objects.filter(device__player={ada.id!r}, generation=0)"
    soon = "from datetime import *; at = datetime.now(UTC) + timedelta(seconds=4)"
    shell(server, f"{soon}; {old}.update(expires_at=at)")
    renewed, left = socket_of(ada, game), socket_of(ada, game)

    renewed.call("sign_in", token=fresh)

    assert ending_of(left) == ("token_expired", 4401)
    draw(renewed, game, expect=200)
    assert [event["type"] for event in renewed.events(game["id"])] == ["draw"]


def test_a_token_that_may_not_read_cannot_keep_events_coming(server, socket_of):
    terms = "status='approved', signs_in_directly=True, scopes='play'"
    app, ada = shell(server, f"print(models.ClientApp.objects.create({terms}).pk)"), server.player()
    login = {"name": ada.name, "password": PASSWORD, "client_id": app}
    only_plays = Client(server.http).post("/auth/login", login)["access_token"]
    game = ada.start_game("classic", "easy", position=POSITION)
    following, told, only_moving = socket_of(ada, game), socket_of(ada, after=0), socket_of(ada)

    for socket in (following, told):
        assert socket.call("sign_in", token=only_plays, expect=403)["scope"] == "read"
    only_moving.call("sign_in", token=only_plays)
    draw(only_moving, game, expect=200)


def test_a_socket_stays_with_one_player(socket_of, ada, bob, game):
    socket = socket_of(bob, game)

    assert socket.call("sign_in", token=ada.token, expect=400)["field"] == "/token"

    assert draw(socket, game, expect=422)["code"] == "not_your_turn"


def test_maintenance_refuses_moves_and_lets_players_watch(socket_of, staff, ada, game):
    def wait_for(status):
        def is_seen():
            return ada.request("POST", f"/games/{game['id']}/moves", {}).status_code == status

        wait_until(is_seen, seconds=30, what="the API to notice")

    staff.call("PUT", "/maintenance", {"notice": "Back at noon."})
    try:
        wait_for(503)
        problem = draw(socket_of(ada, game), game, expect=503)
    finally:
        staff.call("DELETE", "/maintenance")
        wait_for(400)

    assert (problem["code"], problem["detail"]) == ("maintenance", "Back at noon.")
    assert problem["retry_after"] > 0
