from uuid import UUID

import pytest
from django.core.exceptions import ValidationError

from games.emotes.cards import validate_names_no_card
from games.emotes.models import Emote, Mute
from games.emotes.sending import Sending, send
from tests.economy.shop.wardrobe import buy
from tests.games.play.small_games import DRAW, POSITION, invite, timeless
from tests.games.tournaments.driver import told


def say(player, game, emote="hello", expect=204):
    return player.post(f"/games/{game['id']}/emotes", {"emote": emote}, expect=expect)


@pytest.fixture
def game(ada, bob):
    return ada.start_game("classic", bob, position=POSITION)


def test_the_others_hear_it_and_the_game_is_untouched(ada, bob, game):
    say(bob, game, "well-played")

    (heard,) = told(ada, "emote")
    assert (heard["game"], heard["seat"], heard["emote"]) == (game["id"], 1, "well-played")
    assert not told(bob, "emote")
    assert timeless(ada.view(game["id"])) == timeless(game)
    ada.move(game, DRAW)


def test_mutes_and_blocks_silence_a_sender_who_is_not_told(api, ada):
    _, *others = seated = [ada, *(api.player() for _ in range(3))]
    game = ada.start_game("classic", *others)
    for who, path in [
        (others[0], f"/me/mutes/{ada.id}"),
        (others[0], "/me/mutes/everyone"),
        (others[0], f"/me/blocks/{ada.id}"),
        (ada, f"/me/blocks/{others[0].id}"),
    ]:
        who.request("PUT", path).raise_for_status()
        say(ada, game)
        who.call("DELETE", path, expect=204)
    say(ada, game)

    assert [len(told(each, "emote")) for each in seated] == [0, 1, 5, 5]


def test_in_a_group_each_emote_has_its_own_answer_and_its_own_hearers(api, ada, bob, game):
    cy, dee = api.player(), api.player()
    other = cy.start_game("classic", dee)
    cy.call("PUT", f"/me/mutes/{dee.id}", expect=204)
    wanted = [
        (ada, game, "hello"),
        (cy, game, "hello"),
        (bob, game, "nonsense"),
        (dee, other, "hello"),
        (ada, {"id": ada.id}, "hello"),
        (cy, other, "good-luck"),
    ]

    refusals = send([Sending(UUID(who.id), UUID(at["id"]), slug) for who, at, slug in wanted])

    assert [each and each.status for each in refusals] == [None, 404, 400, None, 404, None]
    heard = [[notice["emote"] for notice in told(each, "emote")] for each in (ada, bob, cy, dee)]
    assert heard == [[], ["hello"], [], ["good-luck"]]


@pytest.mark.embedded_only
def test_a_sanction_bars_them(ada, game, staff_with):
    sanction = {"scope": "emotes", "reason": "Taunting", "seconds": 60}
    staff_with("moderator").post(f"/players/{ada.id}/sanctions", sanction, expect=201)

    assert say(ada, game, expect=403)["code"] == "sanctioned"


@pytest.mark.embedded_only
def test_a_pack_must_be_owned(ada, game):
    def listed(query=""):
        return [each["slug"] for each in ada.get(f"/emotes{query}")["results"]]

    assert "purr" in set(listed("?pack=cat-talk")) - set(listed())
    assert say(ada, game, "purr", expect=403)["code"] == "not_owned"

    buy(ada, "cat-talk")

    assert "purr" in listed()
    say(ada, game, "purr")
    Emote.objects.filter(slug="purr").update(is_in_use=False)
    say(ada, game, "purr", expect=400)


@pytest.mark.embedded_only
def test_only_players_speak_from_the_deal_until_soon_after_the_end(api, ada, bob, game, workers):
    say(api.player(), game, expect=404)
    assert say(ada, invite(ada, bob), expect=409)["code"] == "not_started"
    ada.resign(game["id"])
    workers.sweep("settle_games")
    say(ada, game, "good-game")

    workers.wait(601)

    assert say(ada, game, expect=409)["code"] == "table_closed"


@pytest.mark.embedded_only
def test_twenty_a_minute(rate_limits, ada, bob, game):
    for _ in range(20):
        say(ada, game)

    say(ada, game, expect=429)
    assert len(told(bob, "emote")) == 20
    ada.move(game, DRAW)


@pytest.mark.embedded_only
def test_mutes_go_with_either_account(ada, bob):
    for who, whom in ((ada, bob), (bob, ada)):
        who.call("PUT", f"/me/mutes/{whom.id}", expect=204)
    assert ada.get("/me/export")["mutes"][0]["player"]["id"] == bob.id

    bob.call("DELETE", "/me", expect=204)

    assert not Mute.objects.exists()


@pytest.mark.parametrize(
    "text", ["Give me the KH", "need-7s", "Hearts, please", "Sixes!", "Any Q?", "♦", "🃏", "Misty"]
)
def test_no_emote_names_a_card(text):
    with pytest.raises(ValidationError):
        validate_names_no_card(text)


@pytest.mark.embedded_only
def test_staff_add_emotes_under_that_rule(ada, admin_as):
    moderator, form = admin_as("moderator"), {"slug": "nice", "position": 0, "is_in_use": "on"}
    for emote in Emote.objects.all():
        emote.full_clean()

    refused = moderator.post("/admin/emotes/emote/add/", form | {"text": "Nice king!"})
    moderator.post("/admin/emotes/emote/add/", form | {"text": "Nice one!"})

    assert "could name a card" in refused.text
    assert ada.get("/emotes")["results"][0]["text"] == "Nice one!"
