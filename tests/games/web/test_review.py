"""A finished game's review at the web table."""

import pytest
from playwright.sync_api import expect

from tests.games.play.small_games import DRAW, discard

pytestmark = pytest.mark.embedded_only

ONE_FROM_OUT = {
    "hands": [["5H", "6H", "7H"], ["2C", "9S", "KD", "QC"]],
    "stock": ["9D", "4C", "3D", "8C", "6S", "3S", "10C", "7D"],
    "discards": ["4S"],
}


def test_a_player_is_shown_their_blunder_and_tries_it_again(new_seat, server, axe):
    player, other = server.player(), server.player()
    view = player.start_game("classic", other, position=ONE_FROM_OUT)
    player.move(player.move(view, DRAW)["game"], discard("6H"))
    player.resign(view["id"])
    seat = new_seat("phone").become(player).open(f"games/{view['id']}")

    seat.press("Review the game")

    seat.shows("You could have gone out here, and won.", "li.remark")
    expect(seat.page.locator(".figures tbody tr")).to_have_count(2)
    axe(seat.page)
    assert seat.fits_the_screen()

    seat.press("See it")
    seat.shows("to win", ".lead .chances")
    assert sorted(seat.hand()) == ["5H", "6H", "7H"]
    axe(seat.page)

    seat.press("Try it again")
    assert seat.game_id() != view["id"]
    seat.play(DRAW)
    assert sorted(seat.hand()) == ["5H", "6H", "7H", "9D"]
