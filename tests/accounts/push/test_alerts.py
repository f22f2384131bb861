"""Who is pushed what, and when."""

import json
from pathlib import Path
from unittest.mock import Mock
from uuid import UUID

import pytest

from accounts.clients.models import ClientApp
from accounts.models import Player
from accounts.presence.attendance import Attendance
from accounts.push.models import Push
from accounts.push.targets import MAX_TARGETS
from accounts.sanctions.services import impose
from games.ladders.queueing import matchmaking
from games.play.workers import turn_alerts
from harness.client import sound_moves
from tests.accounts.push.phones import push_after, register
from tests.accounts.push.services import fcm_failure
from tests.fixtures.staff import appoint
from tests.games.play.small_games import DRAW, POSITION, deadline, discard, invite
from tests.games.rules.test_docs import code_blocks

BUSY = fcm_failure(503, "UNAVAILABLE", "UNAVAILABLE")


def take_turn(player, game_id, card):
    return player.move(player.move(player.view(game_id), DRAW)["game"], discard(card))["game"]


def tokens_of(messages):
    return sorted(message["token"] for message in messages)


def test_your_turn_is_sent_once_a_turn_and_expires_with_it(fcm, ada, bob, workers):
    register(bob)
    game_id = ada.start_game("classic", bob, position=POSITION)["id"]
    push_after(workers)
    assert [message["data"]["type"] for message in fcm.take()] == ["invitation"]

    view = take_turn(ada, game_id, "2D")
    push_after(workers, 5)
    bob.move(view, DRAW)
    push_after(workers, 5)

    (message,) = fcm.take()
    assert deadline(message["data"]) == deadline(view)
    assert 20 < int(message["android"]["ttl"].removesuffix("s")) <= 40
    assert message["android"]["notification"]["tag"] == game_id
    assert message["data"].keys() == {"type", "game", "deadline"}
    cards = [*POSITION["hands"][0], *POSITION["hands"][1], *POSITION["stock"]]
    assert [card for card in cards if card in json.dumps(message)] == []

    bob.move(bob.view(game_id), discard("2C"))
    take_turn(ada, game_id, "10D")
    push_after(workers)
    assert [message["data"]["type"] for message in fcm.take()] == ["your_turn"]


def test_a_connected_player_is_told_only_on_leaving(fcm, ada, bob, workers):
    register(ada)
    process = Attendance()
    process.report({UUID(ada.id)})
    ada.start_game("classic", bob, position=POSITION)
    push_after(workers)
    assert fcm.take() == []

    process.report(set())
    push_after(workers)

    assert tokens_of(fcm.take()) == ["phone-1"]


@pytest.mark.embedded_only
@pytest.mark.parametrize("since", ["moved", "connected", "timed out"])
def test_a_retry_is_dropped_when_it_is_no_longer_true(fcm, ada, bob, workers, since):
    register(ada)
    game = ada.start_game("classic", bob, position=POSITION)
    fcm.failures += [BUSY]
    push_after(workers)
    assert fcm.failures == []

    if since == "moved":
        take_turn(ada, game["id"], "2D")
    elif since == "connected":
        Attendance().report({UUID(ada.id)})
    push_after(workers, 46 if since == "timed out" else 11)

    assert fcm.take() == []


def test_a_match_and_a_round_are_announced(api, fcm, ada, bob, workers):
    register(ada)
    for player in (ada, bob):
        player.post("/ladders/classic/queue")
    matchmaking.run_pass()
    push_after(workers)
    (found,) = fcm.take()
    assert found["data"]["game"] == ada.get("/ladders/classic/queue")["game"]
    assert "bob" not in json.dumps(found)

    staff = api.staff()
    terms = {"name": "Winter Open", "ruleset": "classic", "format": "swiss", "min_rated_games": 0}
    path = "/tournaments/" + staff.post("/tournaments", terms, expect=201)["id"]
    for player in (ada, bob):
        player.post(f"{path}/entry", expect=201)
    staff.post(f"{path}/start")
    workers.sweep()
    push_after(workers)

    (paired,) = fcm.take()
    assert (found["data"]["type"], paired["data"]["type"]) == ("match_found", "pairing")
    assert "Winter Open" in paired["notification"]["body"]


@pytest.mark.parametrize("signs_out", [True, False])
def test_only_the_new_owner_of_a_phone_is_pushed(api, fcm, ada, bob, workers, signs_out):
    host = api.player()
    register(ada)
    invite(host, ada)
    if signs_out:
        ada.post("/auth/logout", expect=204)
    register(bob)
    invite(host, ada)
    game = invite(host, bob)

    push_after(workers)

    assert [message["data"]["game"] for message in fcm.take()] == [game["id"]]


@pytest.mark.embedded_only
@pytest.mark.parametrize("end", ["logout", "opt-out", "ban", "suspension", "deletion", "host gone"])
def test_what_is_queued_ends_with_its_sign_in(fcm, ada, bob, workers, end):
    register(ada)
    invite(bob, ada)
    assert Push.objects.exists()
    player, terms = Player.objects.get(pk=ada.id), {"reason": "Cheating", "length": None}

    {
        "logout": lambda: ada.post("/auth/logout", expect=204),
        "opt-out": lambda: ada.call("DELETE", "/me/push", expect=204),
        "ban": lambda: impose(staff=appoint("moderator"), player=player, scope="sign_in", **terms),
        "suspension": lambda: ClientApp.objects.update(status="suspended"),
        "deletion": lambda: ada.call("DELETE", "/me", expect=204),
        "host gone": lambda: bob.call("DELETE", "/me", expect=204),
    }[end]()
    push_after(workers)

    assert fcm.take() == []


def test_each_of_the_newest_devices_is_pushed(api, fcm, ada, workers):
    player = Player.objects.get(pk=ada.id)
    register(ada, "replaced")
    phones = [f"phone-{n:02}" for n in range(MAX_TARGETS + 1)]
    for phone in phones:
        register(api.client_for(player), phone)
    register(ada, "also-replaced")
    register(ada, phones[1])
    invite(api.player(), ada)

    push_after(workers)

    assert tokens_of(fcm.take()) == phones[1:]


@pytest.mark.embedded_only
def test_registering_says_what_is_wrong(fcm, ada):
    refusal = register(ada, "ab12", "apns", expect=409)

    assert (refusal["code"], "Apple push" in refusal["detail"]) == ("not_configured", True)
    assert register(ada, "<ab12>", "apns", expect=400)["field"] == "/token"
    assert register(ada, "two words", expect=400)["field"] == "/token"


@pytest.mark.embedded_only
def test_the_guides_examples(fcm, ada, bob, workers):
    page = (Path(__file__).parents[3] / "docs/push.md").read_text(encoding="utf-8")
    registration, data, presence = map(json.loads, code_blocks(page, "json"))
    ada.call("PUT", "/me/push", registration)
    game = ada.start_game("classic", bob, position=POSITION)
    push_after(workers)

    assert fcm.take()[0]["data"] == data | {"game": game["id"], "deadline": game["deadline"]}
    assert ada.get(f"/games/{game['id']}/presence") == presence


@pytest.mark.embedded_only
def test_a_correspondence_turn_is_pushed_once_and_then_reminded_of(fcm, ada, bob, workers):
    register(ada), register(bob, "phone-2")
    ada.start_game("classic", bob, turn_seconds=86_400)
    fcm.failures += [BUSY] * 2

    for seconds in (0, 11, 40_000, 30_000, 14_000):
        workers.wait(seconds)
        workers.sweep("alert_correspondents", "send_reminders", "forget_expired_pushes")
        push_after(workers)

    assert sorted(m["data"]["type"] for m in fcm.take()) == ["invitation", "reminder", "your_turn"]


def test_a_correspondence_game_is_not_read_again_once_pushed(fcm, ada, bob, workers, monkeypatch):
    register(ada), register(bob, "phone-2")
    view = ada.start_game("classic", bob, turn_seconds=86_400)
    on_turn = ada if view["seat"] == view["you"] else bob
    read = Mock(wraps=turn_alerts._alert_for)
    monkeypatch.setattr(turn_alerts, "_alert_for", read)

    def look_thrice():
        for _ in range(3):
            workers.sweep("alert_correspondents")
            push_after(workers)
        return [m["token"] for m in fcm.take() if m["data"]["type"] == "your_turn"]

    first = look_thrice()
    while (view := on_turn.view(view["id"]))["seat"] == view["you"]:
        on_turn.move(view, *sound_moves(view))

    assert sorted(first + look_thrice()) == ["phone-1", "phone-2"]
    read.reset_mock()
    assert look_thrice() == read.mock_calls == []
