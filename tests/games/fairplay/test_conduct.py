"""Flags that are raised while a game is still being played."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.admin import url_of
from games.fairplay.models import Flag, PositionCheck
from games.play.workers import settlement
from games.rules import CLASSIC
from harness.client import sound_moves
from tests.games.ladders import ranked


def flagged(workers):
    workers.sweep("examine_evidence", "examine_positions")
    return [(f.kind, {str(p.pk) for p in f.players.all()}) for f in Flag.objects.all()]


def dawdle(player, game_id):
    """A turn that brings the end no nearer."""
    view = player.move(player.view(game_id), {"type": "draw", "from": "stock"})["game"]
    player.move(view, {"type": "discard", "card": next(c for c in view["hand"] if c != "JK")})


def stall(staller, other, game_id, workers):
    for turn in range(3):
        if (view := other.view(game_id))["seat"] == view["you"]:
            dawdle(other, game_id)
        if turn < 2:
            workers.wait_and_sweep(view["turn_seconds"] + 1)
        else:
            dawdle(staller, game_id)


def test_a_third_stall_is_flagged_before_the_game_ends(ada, bob, workers, admin_as):
    game_id = ranked.deal(ada, bob, slug="classic")
    for _ in range(2):
        stall(ada, bob, game_id, workers)
    assert flagged(workers) == []

    stall(ada, bob, game_id, workers)

    assert flagged(workers) == [("stalling", {ada.id})]
    page = admin_as("moderator").read(url_of(Flag.objects.get()))
    assert "ada let 2 turns in a row run out 3 times in one game" in page
    assert "Still in play" in page


@pytest.mark.embedded_only
def test_one_lost_connection_in_each_game_is_no_stalling(ada, bob, workers):
    for _ in range(3):
        game_id = ranked.deal(ada, bob, slug="classic")
        stall(ada, bob, game_id, workers)
        ada.resign(game_id)
    assert flagged(workers) == []


@pytest.fixture
def live(ada, bob):
    """A ranked game, who is on turn in it, and their hand."""
    game_id = ranked.deal(ada, bob, slug="classic")
    mover = ada if (view := ada.view(game_id))["seat"] == view["you"] else bob
    return game_id, mover, mover.view(game_id)["hand"]


def ask_the_cpu(player, hand):
    spare = [card for card in dict.fromkeys(CLASSIC.pack) if card not in hand]
    position = {"hands": [spare[:1], hand], "stock": spare[1:9], "seat": 1}
    return player.start_game("classic", "hard", mode="demo", position=position)


def test_ones_own_hand_is_found_though_the_game_has_since_ended(live, workers):
    game_id, mover, hand = live
    ask_the_cpu(mover, hand[::-1])
    mover.resign(game_id)
    settlement.settle_due_games()

    assert flagged(workers) == [("live_hand", {mover.id})]
    assert not PositionCheck.objects.exists()


@pytest.mark.embedded_only
def test_a_guest_cannot_ask_for_them_with_a_card_changed(api, live, workers, admin_as):
    (game_id, mover, hand), guest = live, api.guest()
    ask_the_cpu(guest, [next(card for card in CLASSIC.pack if card not in hand), *hand[1:]])
    view = mover.view(game_id)
    mover.move(view, *sound_moves(view))

    assert flagged(workers) == [("live_hand", {mover.id, guest.id})]
    assert "set up a demo game with the hand" in admin_as("moderator").read(
        url_of(Flag.objects.get())
    )


@pytest.mark.embedded_only
def test_a_few_shared_cards_and_the_study_of_a_finished_game_are_innocent(api, live, workers):
    game_id, mover, hand = live
    ask_the_cpu(api.guest(), hand[:6])
    mover.resign(game_id)
    ask_the_cpu(mover, hand)

    assert flagged(workers) == []


@pytest.mark.embedded_only
def test_the_request_does_the_same_work_whether_or_not_the_hand_is_live(api, live):
    def work_for(hand):
        guest = api.guest()
        with CaptureQueriesContext(connection) as queries:
            view = ask_the_cpu(guest, hand)
        return view.keys(), [q["sql"].split()[:3] for q in queries if "play_" in q["sql"]]

    assert work_for(live[2]) == work_for(list(CLASSIC.pack[:13]))
    assert not Flag.objects.exists()
