from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.friends import selectors, services
from games.play.workers import settlement
from tests.accounts.friends.circle import (
    ask,
    befriend,
    block,
    come_online,
    listed,
    names_at,
    part,
    set_privacy,
)
from tests.games.ladders import ranked
from tests.games.ladders.ranked import news


def test_asking_and_accepting_can_be_repeated(ada, bob):
    sent = ask(ada, bob)
    assert (sent["status"], sent["online"], ask(ada, bob)) == ("sent", None, sent)
    assert listed(bob) == {"ada": "received"}

    accepted = ask(bob, ada)

    assert (accepted["status"], accepted["online"], ask(bob, ada)) == ("friend", False, accepted)
    assert ask(ada, bob)["status"] == "friend"
    assert [notice["player"]["name"] for notice in news(bob, "friend_request")] == ["ada"]
    assert [notice["player"]["name"] for notice in news(ada, "friend_added")] == ["bob"]


def test_either_can_end_a_request_or_a_friendship(ada, bob):
    for begin in (ask, befriend):
        for pair in ((ada, bob), (bob, ada)):
            begin(ada, bob)
            part(*pair), part(*pair)
            assert listed(ada) == listed(bob) == {}


@pytest.mark.embedded_only
def test_who_cannot_be_asked(api, ada, bob):
    guest = api.guest()
    set_privacy(bob, friend_requests="nobody")

    assert ask(ada, ada, expect=422)["code"] == "not_for_oneself"
    assert ask(ada, guest, expect=422)["code"] == "player_is_guest"
    assert ask(guest, ada, expect=403)["code"] == "registration_required"
    assert ask(ada, bob, expect=403)["code"] == "not_taking_requests"
    ada.call("PUT", f"/me/friends/{UUID(int=1)}", expect=404)
    befriend(bob, ada)


@pytest.mark.embedded_only
def test_the_limits(api, ada, bob, monkeypatch):
    for limit in ("MOST_FRIENDS", "MOST_SENT", "MOST_RECEIVED"):
        monkeypatch.setattr(services, limit, 1)
    cy, di = api.player("cyd"), api.player("dia")
    ask(ada, bob)
    assert ask(ada, cy, expect=409)["code"] == "too_many_friend_requests"
    assert ask(cy, bob, expect=403)["code"] == "not_taking_requests"

    ask(cy, ada), ask(ada, cy)

    assert ask(ada, di, expect=409)["code"] == "too_many_friends"
    assert ask(bob, ada, expect=409)["detail"] == "ada has no room for another friend."
    assert listed(ada) == {"bob": "sent", "cyd": "friend"}


@pytest.mark.embedded_only
def test_asking_and_searching_are_rate_limited(ada, bob, rate_limits, settings):
    settings.RATE_LIMIT_SCALE = 1 / 120
    ask(ada, bob), part(ada, bob)
    ask(ada, bob, expect=429)
    statuses = [ada.request("GET", "/players?name=b").status_code for _ in range(4)]
    assert statuses == [200, 200, 200, 429]


def test_to_a_blocked_player_a_request_seems_unanswered(api, ada, bob):
    cy = api.player("cyd")
    block(ada, bob)

    to_blocker, to_another = ask(bob, ada), ask(bob, cy)

    assert to_blocker | {"player": None} == to_another | {"player": None}
    assert (listed(ada), ada.get("/me/events")["events"]) == ({}, [])
    assert names_at(bob, "/players?name=ad") == ["ada"]
    assert ask(ada, bob, expect=409)["code"] == "player_blocked"

    ada.call("DELETE", f"/me/blocks/{bob.id}", expect=204)
    assert listed(ada) == {}
    ask(bob, ada)
    assert listed(ada) == {"bob": "received"}


def test_a_search_gives_registered_names_that_start_so_in_order(api, ada):
    for name in ("Zoë", "zoe b", "ZOEY", "zo%", "zo_o", "a zoe"):
        api.player(name)
    ada.call("PUT", "/me/email", {"email": "zoe@example.org"})
    guest = api.guest()

    first = guest.get("/players?name=ZOE&limit=2")

    assert [player["name"] for player in first["results"]] == ["Zoë", "zoe b"]
    assert first["results"][0].keys() == {"id", "name"}
    assert names_at(guest, first["next"]) == ["ZOEY"]
    assert names_at(guest, "/players?name=zo_") == ["zo_o"]
    for hidden in ("Guest", guest.name, "zoe@example.org", "%25"):
        assert names_at(ada, f"/players?name={hidden}") == []
    for query in ("", "?name=%20", f"?name={'a' * 201}"):
        assert ada.get(f"/players{query}", expect=400)["field"] == "/name"


def test_presence_is_for_friends_who_do_not_hide_it(api, ada, bob):
    hider, asked, away = (api.player(name) for name in ("cyd", "dia", "eve"))
    befriend(ada, bob, hider, away)
    ask(ada, asked)
    set_privacy(hider, show_online=False)
    come_online(bob, hider, asked)
    for player in (bob, hider, asked):
        player.start_game("classic", "easy")

    first = ada.get("/me/friends?limit=3")
    entries = first["results"] + ada.get(first["next"])["results"]

    assert [(each["player"]["name"], each["online"], each["playing"]) for each in entries] == [
        ("bob", True, True),
        ("cyd", False, False),
        ("dia", None, None),
        ("eve", False, False),
    ]
    assert names_at(ada, "/me/friends?status=sent") == ["dia"]
    (online,) = selectors.friends_online_of([UUID(ada.id)]).values()
    assert [friend.name for friend in online] == ["bob"]


@pytest.mark.embedded_only
def test_more_friends_cost_no_more_queries(api, ada):
    def counts():
        friend = api.player()
        befriend(ada, friend)
        ranked.play(friend, api.player())
        friend.start_game("classic", "easy")
        come_online(friend)
        for path in ("/me/friends", "/players?name=p", "/ladders/rivals/standings/friends"):
            with CaptureQueriesContext(connection) as queries:
                ada.get(path)
            yield len(queries)
        with CaptureQueriesContext(connection) as queries:
            come_online(ada)
        yield len(queries)

    assert list(counts()) == list(counts()) == list(counts())


def test_the_friends_board_has_oneself_and_friends_with_their_true_ranks(api):
    best, ada, stranger, last = map(api.client_for, ranked.fill_board([1900, 1700, 1600, 1500]))
    befriend(ada, last, best, api.player())
    ask(ada, stranger)

    first = ada.get("/ladders/rivals/standings/friends?limit=2")
    lines = first["results"] + ada.get(first["next"])["results"]

    assert [(line["player"]["id"], line["rank"]) for line in lines] == [
        (best.id, 1),
        (ada.id, 2),
        (last.id, 4),
    ]
    assert ada.get("/ladders/classic/standings/friends")["results"] == []


def test_recent_opponents_come_once_each_and_only_from_games_that_were_played(api, ada, bob):
    guest, unmet = api.guest(), api.player()
    for opponent in (bob, guest, "easy", bob):
        last = ada.resign(ada.start_game("classic", opponent)["id"])["id"]
        settlement.settle(UUID(last))
    called_off = ranked.match(ada, unmet)
    unmet.post(f"/games/{called_off}/decline")
    settlement.settle(UUID(called_off))

    met = ada.get("/me/opponents")["results"]

    assert [(each["player"]["id"], each["guest"]) for each in met] == [
        (bob.id, False),
        (guest.id, True),
    ]
    assert met[0]["game"] == last


@pytest.mark.embedded_only
def test_staff_and_the_export_show_friends_and_settings(api, ada, admin_as):
    befriend(ada, api.player("<b>ob"))
    set_privacy(ada, invitations="friends")
    ada.call("PATCH", "/me", {"country": "FR"})

    page = admin_as("support").read(f"/admin/accounts/player/{ada.id}/change/")
    export = ada.get("/me/export")

    assert "&lt;b&gt;ob" in page
    assert "France" in page
    assert [(line["player_name"], line["status"]) for line in export["friends"]] == [
        ("<b>ob", "friend")
    ]
    assert (export["country"], export["privacy"]) == ("FR", [ada.get("/me/privacy")])
