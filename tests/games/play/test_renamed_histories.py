"""A request renames only the latest of a player's games. No reader may see that."""

import json
from uuid import UUID

import pytest

from accounts import players
from accounts.models import Player, Renaming
from common.admin import url_of
from games.fairplay.models import Report
from games.play import interventions
from games.play.models import Game
from tests.games.ladders import ranked


@pytest.fixture
def zelda(api):
    return api.player("Zelda")


@pytest.fixture
def history(api, zelda, workers, monkeypatch):
    """Three settled games, oldest first, which are renamed one at a time."""
    monkeypatch.setattr(interventions, "RENAMED_AT_ONCE", 1)
    games = []
    for _ in range(3):
        games.append(ranked.deal(zelda, api.player()))
        zelda.resign(games[-1])
    workers.sweep()
    return games


def stored_with(name):
    rows = Game.objects.order_by("pk").values_list("pk", "snapshot")
    return [str(pk) for pk, snapshot in rows if name.encode() in bytes(snapshot)]


def test_a_deleted_name_is_not_shown_while_it_is_still_stored(zelda, bob, history, admin_as):
    oldest, admin = history[0], admin_as("administrator")
    bob.post("/reports", {"category": "other", "player": zelda.id, "game": oldest}, expect=201)

    zelda.call("DELETE", "/me", expect=204)

    assert stored_with("Zelda") == history[:2]
    (rival,) = {seat["player"]["id"] for seat in bob.view(oldest)["seats"]} - {zelda.id}
    paths = [f"/games/{oldest}{part}" for part in ("", "/events", "/record")]
    shown = [json.dumps(bob.get(path)) for path in (*paths, f"/players/{rival}/games")]
    pages = [
        url_of(Game),
        url_of(Game, oldest),
        url_of(Player, rival),
        url_of(Report.objects.get()),
    ]
    shown += map(admin.read, pages)
    for text in shown:
        assert "Zelda" not in text
        assert "Deleted-" in text


def test_nor_is_it_in_the_answer_to_a_repeated_move(zelda, bob, workers, monkeypatch):
    monkeypatch.setattr(interventions, "RENAMED_AT_ONCE", 0)
    game = zelda.start_game("classic", bob)["id"]
    bob.resign(game)
    workers.sweep()

    zelda.call("DELETE", "/me", expect=204)

    assert stored_with("Zelda") == [game]
    assert "Deleted-" in json.dumps(bob.resign(game))


def test_a_sweep_renames_the_rest_a_batch_at_a_time(zelda, history, workers):
    players.rename(UUID(zelda.id), "Hilda", is_forced=False)

    for left in (2, 1):
        assert stored_with("Zelda") == history[:left]
        workers.sweep("continue_renamings")

    assert stored_with("Hilda") == history
    assert not Renaming.objects.exists()


def test_a_second_name_starts_again_from_the_newest_game(zelda, history, workers):
    players.rename(UUID(zelda.id), "Hilda", is_forced=False)
    workers.sweep("continue_renamings")

    players.rename(UUID(zelda.id), "Tetra", is_forced=True)
    for _ in range(2):
        workers.sweep("continue_renamings")

    assert stored_with("Tetra") == history


def test_an_old_game_that_is_still_live_is_renamed_at_once(zelda, bob, workers, monkeypatch):
    monkeypatch.setattr(interventions, "RENAMED_AT_ONCE", 1)
    live = zelda.start_game("classic", bob)["id"]
    for _ in range(2):
        zelda.resign(zelda.start_game("classic", bob)["id"])
    workers.sweep()

    players.rename(UUID(zelda.id), "Hilda", is_forced=False)

    assert live in stored_with("Hilda")
    assert len(stored_with("Zelda")) == 1
