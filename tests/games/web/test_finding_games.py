"""Quick play, correspondence and the wider search, at the web table."""

import pytest

pytestmark = pytest.mark.embedded_only


def test_strangers_meet_for_a_week_a_turn_and_the_lobby_says_whose_turn_it_is(new_seat, server):
    seat = new_seat("phone").open()
    panel = seat.page.locator("section", has_text="Play anyone")
    panel.get_by_label("1 week").check()
    seat.press("Find players")
    seat.shows("Classic · correspondence · 1 week a turn")

    stranger = server.guest()
    terms = {"ruleset": "classic", "turn_seconds": 604_800}
    view = stranger.post("/quick-play", terms, expect=201)

    seat.shows(" d", ".plate .clock")
    on_turn = f"{stranger.name}'s" if view["seat"] == view["you"] else "your"
    seat.open().shows(f"{on_turn} turn until", ".yours")


def test_the_play_button_leads_to_a_game_with_nobody_else_there(new_seat):
    seat = new_seat().open()
    seat.press("Play now")
    seat.press("Play the CPU now")

    seat.shows("Normal CPU", ".felt")
