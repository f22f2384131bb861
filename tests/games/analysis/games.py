"""Finished games that are quick to review."""

import pytest

from games.analysis import working
from games.review.reviewing import review_game
from harness.client import sound_moves
from tests.games.play.small_games import POSITION, ready_check


@pytest.fixture
def in_this_process(monkeypatch):
    """Starting a process costs more than these reviews do."""
    monkeypatch.setattr(working, "review_apart", review_game)


def short_game(host, guest):
    return host.resign(host.start_game("classic", guest, position=POSITION)["id"])["id"]


def public_game(*players, ruleset="classic", turns=2):
    """Players resign after that many turns, until it is over."""
    game_id = str(ready_check(ruleset, "tournament", players))
    for player in players:
        player.post(f"/games/{game_id}/join")
    play_turns(game_id, players, turns)
    for player in players:
        if player.view(game_id)["status"] == "active":
            player.resign(game_id)
    return game_id


def play_turns(game_id, players, turns):
    view = players[0].view(game_id)
    last = view["turn"] + turns
    while view["status"] == "active" and view["turn"] < last:
        mover = players[view["seat"]]
        view = mover.view(game_id)
        view = mover.move(view, *sound_moves(view))["game"]
