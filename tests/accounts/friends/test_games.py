"""Inviting friends, and watching them."""

import json
from uuid import UUID

import pytest

from accounts.friends.models import InviteLink
from games.play import store
from games.play.viewing.audience import Audience
from tests.accounts.friends.circle import (
    ask,
    befriend,
    block,
    come_online,
    invite,
    listed,
    part,
    set_privacy,
    share_link,
)
from tests.games.ladders.ranked import news
from tests.games.play.small_games import DRAW

HOUR = 3600


@pytest.mark.embedded_only
def test_a_block_a_setting_and_an_unknown_id_get_one_answer(api, ada, bob):
    blocker, recluse = api.player(), api.player()
    befriend(ada, recluse)
    block(blocker, ada)
    set_privacy(bob, invitations="friends"), set_privacy(recluse, invitations="nobody")
    unknown = invite(ada, {"player_id": str(UUID(int=1))}, 422)

    for player in (blocker, recluse, bob):
        assert invite(ada, {"player_id": player.id}, 422) == unknown
        assert invite(ada, {"player": player.name}, 422)["code"] == "no_such_player"

    befriend(ada, bob)
    game = invite(ada, {"player_id": bob.id, "player": None}, 201)
    assert bob.post(f"/games/{game['id']}/join")["status"] == "active"
    invite(ada, {"player_id": bob.id, "player": "bob"}, 400)


def test_a_link_passes_the_settings_for_a_day(api, ada, bob, workers):
    set_privacy(ada, invitations="nobody", friend_requests="nobody")
    code = share_link(ada)
    workers.wait(23.9 * HOUR)
    workers.sweep("forget_expired_links")
    guest = api.guest()

    assert guest.get(f"/invite-links/{code}")["player"]["name"] == "ada"
    game = invite(guest, {"link": code}, 201)
    assert ada.post(f"/games/{game['id']}/join")["status"] == "active"
    for _ in range(2):
        assert bob.post(f"/invite-links/{code}/accept")["status"] == "friend"
    assert (listed(ada), len(news(ada, "friend_added"))) == ({"bob": "friend"}, 1)

    workers.wait(0.2 * HOUR)
    invite(bob, {"link": code}, 404)
    workers.sweep("forget_expired_links")
    assert not InviteLink.objects.exists()


@pytest.mark.embedded_only
def test_a_link_seems_expired_to_the_blocked_and_once_withdrawn(ada, bob):
    code = share_link(ada)
    block(ada, bob)
    assert share_link(ada) == code

    refusal = bob.post(f"/invite-links/{code}/accept", expect=404)
    assert invite(bob, {"link": code}, 404) == refusal

    ada.call("DELETE", "/me/invite-link", expect=204)
    assert ada.get(f"/invite-links/{code}", expect=404) == refusal
    assert share_link(ada) != code


def watched_game(ada, bob, fan):
    befriend(ada, fan)
    set_privacy(ada, friends_may_watch=True), set_privacy(bob, friends_may_watch=True)
    return ada.start_game("classic", bob, turn_seconds=600)


def test_a_friend_watches_only_with_everyones_consent(api, ada, bob):
    fan = api.player()
    game = watched_game(ada, bob, fan)
    come_online(ada)

    def may_watch():
        allowed = fan.request("GET", f"/games/{game['id']}").status_code == 200
        assert fan.get(f"/me/friends/{ada.id}")["game"] == (game["id"] if allowed else None)
        return allowed

    assert may_watch()
    set_privacy(bob, friends_may_watch=False)
    assert not may_watch()
    set_privacy(bob, friends_may_watch=True), block(bob, fan)
    assert not may_watch()


@pytest.mark.embedded_only
def test_a_friend_sees_no_hand_and_a_stranger_nothing(api, ada, bob):
    fan, stranger = api.player(), api.player()
    game = watched_game(ada, bob, fan)
    path = f"/games/{game['id']}"
    mover = ada if game["seat"] == game["you"] else bob
    mover.move(game, DRAW)
    ask(stranger, ada)
    audience = Audience.of(store.load_game(UUID(game["id"])))  # As while the friend waits.

    told = json.dumps([fan.get(path), fan.get(f"{path}/events")])

    hidden = {*ada.get(path)["hand"], *bob.get(path)["hand"]} - set(game["discards"])
    assert [card for card in hidden if f'"{card}"' in told] == []
    fan.get(f"{path}/record", expect=409), fan.get(f"{path}/hints", expect=403)
    fan.move(game, DRAW, expect=404)
    for tail in ("", "/events", "/events?wait=1", "/record"):
        stranger.get(path + tail, expect=404)
    del audience


def test_an_open_stream_ends_with_the_friendship(server):
    ada, bob, fan = server.player(), server.player(), server.player()
    game = watched_game(ada, bob, fan)
    mover = ada if game["seat"] == game["you"] else bob
    address = f"/api/v1/games/{game['id']}/events?after={game['version']}"
    headers = fan.headers | {"Accept": "text/event-stream"}

    with server.http.stream("GET", address, headers=headers) as stream:
        events = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        view = mover.move(game, DRAW)["game"]
        assert next(events)["type"] == "draw"

        part(ada, fan)
        mover.move(view, {"type": "discard", "card": view["hand"][0]})

        assert list(events) == []
    ada.resign(game["id"])


@pytest.mark.embedded_only
def test_a_correspondence_game_does_not_count_as_playing(api, ada, bob):
    fan = api.player()
    befriend(ada, fan), come_online(ada)
    ada.start_game("classic", bob, turn_seconds=24 * HOUR)

    entry = fan.get(f"/me/friends/{ada.id}")

    assert (entry["online"], entry["playing"]) == (True, False)
