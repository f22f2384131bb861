"""A studio's backend against the real server: the feed's long poll, and the example."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import httpx
import pytest

from common.http.lanes import ORDINARY_THREADS
from harness.client import Client
from harness.processes import HOST, Process, free_port, wait_until
from harness.server import CHECKOUT

eventually = partial(wait_until, seconds=60, what="the workers", every=0.1)


@pytest.fixture(scope="module")
def key(server):
    secret = server.run("service_key", "quests", "feed", "grant", "--daily-budget", "1000")
    return Client(server.http, secret)


def test_waiting_readers_hold_no_thread_and_all_hear(server, key):
    query = f"/feed?types=player.registered&wait=60&after={key.get('/feed?after=latest')['cursor']}"

    with ThreadPoolExecutor(2 * ORDINARY_THREADS) as threads:
        polls = [threads.submit(key.get, query) for _ in range(2 * ORDINARY_THREADS)]
        key.get("/webhooks")
        newcomer = server.player()

    assert {poll.result()["events"][0]["data"]["player"] for poll in polls} == {newcomer.id}


def win(winner, loser):
    for player in (winner, loser):
        player.post("/ladders/rivals/queue")
    game = eventually(lambda: winner.get("/ladders/rivals/queue")["game"])
    for player in (winner, loser):
        player.post(f"/games/{game}/join")
    loser.resign(game)
    eventually(lambda: winner.get(f"/players/{winner.id}/rating-history?game={game}")["results"])


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@pytest.mark.embedded_only
def test_the_example_pays_for_a_quest_once(server, key, tmp_path):
    port, ada, regular = free_port(), server.player(), server.player()
    backdate = f"Player.objects.filter(pk={regular.id!r}).update(created_at='2020-01-01T00:00Z')"
    server.run("shell", "--no-imports", "-c", f"from accounts.models import Player; {backdate}")
    url = f"http://{HOST}:{port}/"
    made = key.post("/webhooks", {"url": url, "types": ["rating.changed"]}, expect=201)
    webhook = f"/webhooks/{made['id']}"
    env = {"MELDHOUSE_URL": server.url, "WEBHOOK_SECRET": made["secret"], "NO_PROXY": "*"}

    @contextmanager
    def example_with(token):
        example = Process(
            [sys.executable, CHECKOUT / "examples/quests/quests.py"],
            log=tmp_path / "quests.log",
            env=env | {"MELDHOUSE_KEY": token, "PORT": str(port)},
            cwd=tmp_path,
        )
        example.start()
        try:
            example.wait_until_ready(lambda: is_listening(port), seconds=60)
            yield
        finally:
            example.kill()

    def rewards_after(deliveries):
        def delivered():
            return sum(each["delivered"] for each in key.get(f"{webhook}/attempts")["results"])

        eventually(lambda: delivered() >= deliveries)
        entries = ada.get("/me/wallet/entries")["results"]
        return [entry["amount"] for entry in entries if "Daily quest" in entry["reason"]]

    next_key = server.run("service_key", "next", "grant", "--daily-budget", "1000")
    try:
        with example_with(key.token):
            win(regular, ada)
            win(ada, server.player())  # A newcomer hands this one over.
            for games, rewards in enumerate([[], [], [100]], 3):
                win(ada, regular)
                assert rewards_after(2 * games) == rewards
            forged = httpx.post(url, json={"type": "rating.changed"}, trust_env=False)
            assert forged.status_code == 401
        with example_with(next_key):
            key.post(f"{webhook}/replay", {"since": made["created_at"]}, expect=202)
            assert rewards_after(20) == [100]
    finally:
        key.call("DELETE", webhook, expect=204)
