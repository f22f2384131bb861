"""docker-compose.yml's own commands and health checks, run as plain processes."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from harness.processes import HOST, wait_until
from tests.end_to_end.waiting import wait_for_the_end
from tests.games.play.small_games import POSITION

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())[
    "services"
]
LONG_RUNNING = ["web", "clocks", "chores", "reviews", "beat"]


def on_loopback(words, server):
    """The same words, with this test's address in place of the container's."""
    places = {"0.0.0.0": HOST, "web:": f"{HOST}:", "8000": str(server.port)}
    for theirs, ours in places.items():
        words = [word.replace(theirs, ours) for word in words]
    return words


def arguments_of(service, server):
    program, *arguments = on_loopback(SERVICES[service]["command"], server)
    assert program == "meldhouse"
    return arguments


def is_healthy(service, server):
    kind, program, *arguments = on_loopback(SERVICES[service]["healthcheck"]["test"], server)
    assert (kind, program) == ("CMD", "python")
    check = [sys.executable, *arguments]
    return subprocess.run(check, env=os.environ | server.env, capture_output=True).returncode == 0


def test_only_the_api_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}

    assert list(published) == ["web"]
    assert all(port.startswith("127.0.0.1:") for port in published["web"])


@pytest.mark.postgresql_only
def test_the_services_together_play_a_game(new_server):
    server = new_server(MELDHOUSE_LOG_FORMAT="json", MELDHOUSE_RATE_LIMITS="on")
    assert {name for name in SERVICES if "build" in SERVICES[name]} == {"migrations", *LONG_RUNNING}
    assert not is_healthy("web", server)

    server.run(*arguments_of("migrations", server))
    assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING")
    with server.http, ExitStack() as running:
        running.enter_context(server.process_for(*arguments_of("web", server)))
        wait_until(lambda: is_healthy("web", server), seconds=120, what="web")
        assert not is_healthy("clocks", server)
        assert not is_healthy("chores", server)

        for service in LONG_RUNNING[1:]:
            running.enter_context(server.process_for(*arguments_of(service, server)))
        wait_until(server.is_ready, seconds=120, what="the clocks")
        for worker in ("clocks", "chores"):
            wait_until(lambda w=worker: is_healthy(w, server), seconds=60, what=worker)

        # One worker times the player out, and the other plays the CPU's last turn.
        player = server.guest()
        player.start_game("classic", "easy", position=POSITION | {"turn": 119}, turn_seconds=1)
        ended = wait_for_the_end(player)
        assert ended["result"]["reason"] == "turn_limit"
        review = f"/games/{ended['id']}/review"
        wait_until(lambda: player.request("GET", review).status_code == 200, seconds=120, what="it")
