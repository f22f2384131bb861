import pytest

from tests.common.api.bad_requests import CASES, parameters
from tests.games.play.small_games import POSITION


@pytest.mark.embedded_only  # On PostgreSQL the same list goes through the real server.
@pytest.mark.parametrize("bad_request", parameters(CASES))
def test_bad_input_is_named_and_changes_nothing(api, bad_request):
    player = api.guest()

    bad_request.check(player, player.start_game("classic", api.guest(), position=POSITION))


@pytest.mark.parametrize(
    ("fields", "choices"),
    [
        ({"ruleset": "gin"}, "classic, rivals"),
        ({"mode": "ranked"}, "demo, exhibition"),
        ({"opponents": [{"cpu": "Hard"}]}, "easy, expert, hard, normal"),
    ],
)
def test_a_wrong_choice_is_answered_with_the_right_ones(api, fields, choices):
    body = {"ruleset": "classic", "opponents": [{"cpu": "easy"}]} | fields

    assert api.guest().post("/games", body, expect=400)["detail"].endswith(f"one of: {choices}.")


def test_an_unknown_type_of_move_is_answered_with_those_that_a_player_may_send(api):
    player = api.guest()
    game = player.start_game("classic", api.guest(), position=POSITION)

    detail = player.move(game, {"type": "take"}, expect=400)["detail"]

    assert "one of: discard, draw, layoff, meld, pass, resign, summon, swap, undo." in detail


def test_a_page_that_does_not_exist_leads_to_those_that_do(client):
    answer = client.get("/api")

    assert answer.status_code == 404
    assert 'href="/api/docs"' in answer.text
