"""A real server on a primary and a synchronous standby, both named in DATABASE_URL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.databases import ReplicatedPostgres
from harness.processes import wait_until
from harness.services import Redis
from tests.games.play.small_games import DRAW, POSITION

pytestmark = pytest.mark.postgresql_only


@pytest.fixture(scope="module")
def stack(new_server):
    with ReplicatedPostgres(durable=False) as pair, Redis() as redis:
        pair.servers.reverse()  # The standby is named first.
        with new_server(DATABASE_URL=pair.url(), REDIS_URL=redis.url()) as server:
            yield server, pair


def when_served(client, *request, **options):
    def attempt():
        answer = client.request(*request, **options)
        return answer.status_code != 503 and answer

    return wait_until(attempt, seconds=60, what="an answer")


def test_play_and_the_workers_follow_a_promotion(stack):
    server, pair = stack
    ada, bob = server.guest(), server.guest()
    game = ada.start_game("classic", bob, position=POSITION, turn_seconds=600)
    drawn = ada.move(game, DRAW)["game"]

    pair.primary.kill()
    assert ada.request("GET", "/me").status_code == 503
    assert server.http.get("/readyz").status_code == 503
    pair.promote()

    wait_until(server.is_ready, seconds=60, what="the clock")
    assert when_served(ada, "GET", f"/games/{game['id']}").json()["hand"] == drawn["hand"]
    when_served(ada, "POST", f"/games/{game['id']}/moves", {"moves": [{"type": "resign"}]})
    unsettled = "SELECT FROM play_game WHERE settled_at IS NULL"
    wait_until(lambda: not pair.primary.query(unsettled), seconds=60, what="settlement")
    assert "restarting it" not in server.process.output()


def test_it_heals_after_its_connections_have_been_on_a_read_only_server(stack):
    server, pair = stack

    def set_read_only(value):
        pair.primary.query(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        pair.primary.query("SELECT pg_reload_conf()")

    set_read_only("on")
    try:
        wait_until(lambda: server.http.get("/readyz").is_error, seconds=60, what="/readyz to fail")
        assert server.http.post("/api/v1/auth/guest", json={}).status_code == 503
    finally:
        set_read_only("off")

    wait_until(server.is_ready, seconds=60, what="the clock")
    assert server.guest()
    assert "Traceback" not in server.process.output()


@pytest.mark.parametrize("kind", ["move", "keyed request"])
def test_a_commit_that_the_standby_lacks_is_not_acknowledged_even_when_repeated(stack, kind):
    """Cancelling a commit's wait makes it visible on the primary alone."""
    server, pair = stack
    wait_until(server.is_ready, seconds=60, what="the service")
    ada = server.guest()
    game = ada.start_game("classic", server.guest(), position=POSITION, turn_seconds=600)
    path, body = {
        "move": (f"/games/{game['id']}/moves", {"version": game["version"], "moves": [DRAW]}),
        "keyed request": ("/games", {"ruleset": "classic", "opponents": [{"cpu": "easy"}]}),
    }[kind]
    headers = {"Idempotency-Key": "once"} if kind == "keyed request" else {}
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    sparing_the_heartbeat = f"{cancel} AND query !~ 'common_(pulse|heartbeat)'"

    pair.standby.kill()
    try:
        with ThreadPoolExecutor(1) as thread:
            for _ in range(2):
                sent = thread.submit(ada.request, "POST", path, body, headers=headers)
                while not sent.done():
                    pair.primary.query(sparing_the_heartbeat)
                assert sent.result().status_code == 503
    finally:
        pair.standby.start()

    assert when_served(ada, "POST", path, body, headers=headers).is_success


def test_a_listener_does_not_hear_of_a_move_that_only_a_restarted_primary_has(stack):
    server, pair = stack
    wait_until(server.is_ready, seconds=60, what="the service")
    ada, bob = server.guest(), server.guest()
    game = ada.start_game("classic", bob, position=POSITION, turn_seconds=600)
    path, move = f"/games/{game['id']}", {"version": game["version"], "moves": [DRAW]}
    waiting = "SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query ~ 'storedstep'"

    def listen(after):
        """Past any `clock` event, which the end of an earlier test's outage may bring."""
        answer = bob.request("GET", f"{path}/events?after={after}&wait=5")
        events = answer.json().get("events", [])
        is_time_given = {event["type"] for event in events} == {"clock"}
        return listen(events[-1]["seq"]) if is_time_given else answer

    with ThreadPoolExecutor(2) as threads:
        heard = threads.submit(listen, game["version"])
        bob.view(game["id"])
        pair.standby.kill()
        try:
            threads.submit(ada.request, "POST", f"{path}/moves", move)
            wait_until(lambda: pair.primary.query(waiting), seconds=60, what="the move's commit")
            pair.primary.kill()
            pair.primary.start()

            assert heard.result().status_code == 503
        finally:
            pair.standby.start()
