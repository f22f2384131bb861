"""A player's own changes of name and country."""

from uuid import UUID

import pytest

from accounts.clients.models import ClientApp
from accounts.friends.models import Friendship, InviteLink, Privacy
from accounts.models import FormerName, Player
from accounts.sanctions.services import force_rename
from tests.accounts.friends.circle import befriend, names_at, set_privacy, share_link
from tests.fixtures.staff import appoint

DAY = 24 * 3600


def change(player, expect=200, **fields):
    return player.call("PATCH", "/me", fields, expect=expect)


def test_a_name_changes_everywhere_and_once_in_30_days(ada, bob, workers):
    game = ada.start_game("classic", bob)

    me = change(ada, name="Augusta")

    assert change(ada, name="Augusta") == me
    assert bob.view(game["id"])["seats"][game["you"]]["player"]["name"] == "Augusta"
    assert names_at(bob, "/players?name=a") == ["Augusta"]
    workers.wait(29.9 * DAY)
    assert change(ada, 409, name="Lovelace")["code"] == "renamed_recently"
    assert ada.get("/me")["next_rename_at"] == me["next_rename_at"] is not None
    workers.wait(0.2 * DAY)
    assert change(ada, name="ada")["name"] == "ada"


def test_a_former_name_and_its_look_alikes_are_held_for_90_days(ada, bob, workers):
    change(ada, name="Augusta")
    workers.wait(89.9 * DAY)

    for name in ("ADA", "\N{CYRILLIC SMALL LETTER A}da"):
        assert change(bob, 409, name=name)["code"] == "name_taken"

    workers.wait(0.2 * DAY)
    change(bob, name="ada")


@pytest.mark.embedded_only
def test_a_name_that_a_moderator_took_is_free_for_all_but_its_loser(ada, bob):
    force_rename(staff=appoint("moderator"), player=Player.objects.get(pk=ada.id), reason="Posing.")

    assert change(ada, 409, name="Ada")["code"] == "name_taken"
    change(bob, name="ada"), change(ada, name="Augusta")


@pytest.mark.embedded_only
def test_a_refused_change_changes_nothing(api, ada, bob):
    before = ada.get("/me")

    assert change(ada, 409, name="Bob", country="FR")["code"] == "name_taken"
    assert change(ada, 400, name="moderator")["field"] == "/name"
    assert change(ada, 400, name="Augusta", country="XX")["field"] == "/country"

    assert change(ada, name=None, country=None) == before
    assert change(api.guest(), 403, name="Augusta")["code"] == "registration_required"


@pytest.mark.embedded_only
def test_a_country_is_public_and_needs_no_account_scope(api, ada, bob):
    ClientApp.objects.update(scopes="read play")

    assert change(ada, 403, name="Augusta")["code"] == "insufficient_scope"
    assert change(ada, country="fr")["country"] == "FR"
    assert bob.get(f"/players/{ada.id}")["country"] == "FR"
    assert change(ada, country="")["country"] is None
    assert {"code": "FR", "name": "France"} in api.anonymous.get("/countries")["results"]


def test_staff_find_a_former_name_until_the_account_is_deleted(api, bob, admin_as):
    player, support = api.player("Émilie"), admin_as("support")
    change(player, name="Marquise", country="FR")
    befriend(player, bob), set_privacy(player, show_online=False), share_link(player)

    assert "Was Émilie" in support.read("/admin/search/", q="emilie")
    assert "Marquise" in support.read("/admin/accounts/player/", q="emil")
    assert [former["name"] for former in player.get("/me/export")["former_names"]] == ["Émilie"]

    player.call("DELETE", "/me", expect=204)

    assert not any(kind.objects.exists() for kind in (FormerName, Friendship, InviteLink, Privacy))
    assert Player.objects.get(pk=UUID(player.id)).country == ""
