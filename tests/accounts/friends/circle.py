"""What the tests of friends share."""

from uuid import UUID

from accounts.presence.attendance import Attendance


def ask(player, other, **options):
    return player.call("PUT", f"/me/friends/{other.id}", **options)


def part(player, other):
    player.call("DELETE", f"/me/friends/{other.id}", expect=204)


def befriend(player, *others):
    for other in others:
        ask(player, other)
        assert ask(other, player)["status"] == "friend"


def block(player, other):
    player.call("PUT", f"/me/blocks/{other.id}")


def listed(player):
    """Each name in their list, with its status."""
    entries = player.get("/me/friends")["results"]
    return {entry["player"]["name"]: entry["status"] for entry in entries}


def names_at(player, path):
    return [item.get("player", item)["name"] for item in player.get(path)["results"]]


def set_privacy(player, **settings):
    return player.call("PATCH", "/me/privacy", settings)


def share_link(player):
    return player.call("PUT", "/me/invite-link")["code"]


def invite(player, opponent, expect):
    return player.post("/games", {"ruleset": "classic", "opponents": [opponent]}, expect=expect)


def come_online(*players):
    Attendance().report({UUID(player.id) for player in players})
