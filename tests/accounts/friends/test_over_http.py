"""Races, blocks, bans and deletions, against the real server."""

import secrets
from functools import partial

import pytest

from harness.processes import wait_until
from tests.accounts.friends.circle import ask, befriend, block, listed, names_at, share_link
from tests.games.ladders.ranked import news, queue, ticket

BOARD = "/ladders/rivals/standings/friends"


@pytest.fixture(scope="module")
def moderator(server):
    return server.staff(f"staff-{secrets.token_hex(4)}")


def test_two_who_ask_each_other_at_once_become_friends_once(server, at_once):
    ada, bob = server.player(), server.player()

    for times in range(1, 6):
        ada.call("DELETE", f"/me/friends/{bob.id}", expect=204)
        answers = at_once([partial(ask, ada, bob), partial(ask, bob, ada)] * 3)

        assert {answer["status"] for answer in answers} == {"sent", "friend"}
        assert (listed(ada), listed(bob)) == ({bob.name: "friend"}, {ada.name: "friend"})
        for kind in ("friend_request", "friend_added"):
            assert len(news(ada, kind) + news(bob, kind)) == times


def test_a_block_wins_a_race_with_an_acceptance(server, at_once):
    ada, bob = server.player(), server.player()

    for _ in range(5):
        ada.call("DELETE", f"/me/blocks/{bob.id}", expect=204)
        ask(ada, bob)
        at_once([partial(block, ada, bob), partial(ask, bob, ada)])

        assert listed(ada) == {}
        assert listed(bob) in ({}, {ada.name: "sent"})


class Circle:
    """`leaver` has a friend whom they have played, a request each way, and a link."""

    def __init__(self, server):
        self.leaver, self.friend, self.asked, self.asker = (server.player() for _ in range(4))
        leaver, friend = self.leaver, self.friend
        befriend(leaver, friend)
        ask(leaver, self.asked), ask(self.asker, leaver)
        self.code = share_link(leaver)
        queue(leaver), queue(friend)
        game_id = wait_until(lambda: ticket(leaver)["game"], seconds=60, what="a match")
        leaver.post(f"/games/{game_id}/join"), friend.post(f"/games/{game_id}/join")
        friend.resign(game_id)
        wait_until(lambda: news(friend, "game_rated"), seconds=60, what="the rating")
        assert self.traces() == {"list", "board", "opponents", "search", "link", "requests"}

    def traces(self):
        name, friend = self.leaver.name, self.friend
        found = {
            "list": name in listed(friend),
            "board": name in names_at(friend, BOARD),
            "opponents": name in names_at(friend, "/me/opponents"),
            "search": name in names_at(friend, f"/players?name={name}"),
            "link": friend.request("GET", f"/invite-links/{self.code}").is_success,
            "requests": listed(self.asked) or listed(self.asker),
        }
        return {place for place, is_there in found.items() if is_there}


def test_a_block_parts_the_two_and_nobody_else(server):
    circle = Circle(server)
    leaver, friend = circle.leaver, circle.friend
    notices = friend.get("/me/events")

    block(leaver, friend)

    assert circle.traces() == {"opponents", "search", "requests"}, "Less would betray the block."
    assert friend.get("/me/events") == notices
    assert friend.name not in [*listed(leaver), *names_at(leaver, "/me/opponents")]
    assert names_at(leaver, BOARD) == [leaver.name]


def test_a_ban_hides_a_player_and_lifting_it_brings_back_only_their_friends(server, moderator):
    circle = Circle(server)
    leaver, friend = circle.leaver, circle.friend
    terms = {"scope": "sign_in", "seconds": None, "reason": "Cheating."}

    ban = moderator.post(f"/players/{leaver.id}/sanctions", terms, expect=201)

    assert circle.traces() == set()
    ask(circle.asker, leaver, expect=404)
    friend.post(
        "/games", {"ruleset": "rivals", "opponents": [{"player_id": leaver.id}]}, expect=422
    )

    moderator.post(f"/sanctions/{ban['id']}/lift", {"reason": "A mistake."})
    assert circle.traces() == {"list", "board", "opponents", "search"}


def test_a_deletion_leaves_nothing(server):
    circle = Circle(server)
    leaver = circle.leaver

    leaver.call("DELETE", "/me", expect=204)

    assert circle.traces() == set()
    for other in (circle.friend, circle.asked, circle.asker):
        export = other.request("GET", "/me/export")
        assert export.json()["friends"] == []
        assert leaver.name not in export.text
