import pytest

from games.fairplay.models import PositionCheck
from tests.games.analysis.games import play_turns, public_game
from tests.games.play.small_games import DRAW, ready_check

pytestmark = pytest.mark.embedded_only


@pytest.mark.parametrize("ruleset", ["classic", "rivals"])
def test_the_player_takes_the_seat_on_turn_with_the_same_cards_to_come(api, ada, bob, ruleset):
    players = [ada, bob, api.player()][: 3 if ruleset == "classic" else 2]
    game_id = str(ready_check(ruleset, "tournament", players))
    for player in players:
        player.post(f"/games/{game_id}/join")
    play_turns(game_id, players, 1)
    mover = players[ada.view(game_id)["seat"]]
    before = mover.view(game_id)
    drawn = mover.move(before, DRAW)["game"]
    for player in players[1:]:
        player.resign(game_id)

    guest = api.guest()
    demo = guest.post(f"/games/{game_id}/try-again", {"turn": 2, "cpu": "easy"}, expect=201)

    assert (demo["mode"], demo["you"], demo["seat"]) == ("demo", 0, 0)
    assert [seat["cpu"] for seat in demo["seats"]] == [None, *["easy"] * (len(players) - 1)]
    for field in ("hand", "discards", "stock", "turn", "phase"):
        assert demo[field] == before[field]
    assert guest.move(demo, DRAW)["game"]["hand"] == drawn["hand"]
    assert not PositionCheck.objects.exists()


def test_a_seat_that_had_left_is_left_out(api, ada, bob):
    players = [ada, bob, api.player()]
    game_id = str(ready_check("classic", "tournament", players))
    for player in players:
        player.post(f"/games/{game_id}/join")
    play_turns(game_id, players, 3)
    turn = players.pop(ada.view(game_id)["seat"]).resign(game_id)["turn"]
    players[0].resign(game_id)

    assert len(ada.post(f"/games/{game_id}/try-again", {"turn": turn}, expect=201)["seats"]) == 2


def test_a_turn_that_never_was_is_refused(ada, bob):
    game_id = public_game(ada, bob, turns=1)

    for body in ({"turn": 3}, {"turn": 1, "round": 2}, {"turn": -1}):
        assert ada.post(f"/games/{game_id}/try-again", body, expect=400)["field"] == "/turn"
