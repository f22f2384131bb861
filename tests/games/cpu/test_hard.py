"""The habits that set the hard level apart, each in a position where it decides the move."""

import pytest

from benchmarks.cpu.baseline import Baseline
from benchmarks.cpu.matches import play_match
from games.cpu.players.levels import PLAYERS
from games.rules import (
    RIVALS,
    Discard,
    Discarded,
    Draw,
    Drew,
    Meld,
    Passed,
    Summon,
    Swap,
    apply,
    without,
)
from tests.games.cpu.tables import play_turn, request, table

MANY = "1S 3S 1H 3H 2D 4D 2C 4C"
STOCK = "5S 7S 9S 11S 13S 15S 6C 8C 10C 14C 1D 3D"


def kinds(moves):
    return [type(move) for move in moves]


class TestClassic:
    def test_holds_its_melds_until_it_can_go_out(self):
        state = table("classic", "5H 6H 7H KS KD 2C 9D", "4S", stock="3D")
        assert kinds(request("hard", state)) == [Discard]
        assert kinds(request("normal", state)) == [Meld, Discard]

    def test_lays_down_on_its_last_turn(self):
        state = table("classic", "5H 6H 7H KS 2C 9D", "4S", stock="3D", turn=119)
        assert request("hard", state) == [Meld(("5H", "6H", "7H")), Discard("KS")]

    def test_lays_down_when_a_third_player_is_about_to_go_out(self):
        state = table("classic", "5H 6H 7H KS 2C 9D", "4S 8S QC AD", "JD", stock="3D")
        assert kinds(request("hard", state)) == [Meld, Discard]

    def test_takes_a_discard_to_swap_for_a_joker_and_goes_out(self):
        state = table(
            "classic",
            "5H 6H 7H KS KD 9C",
            "4C",
            melds=[(1, "2S JK=3S 4S")],
            discards="3S",
            stock="3D",
            phase="draw",
        )
        after, made = play_turn("hard", state)
        assert Swap(0, "3S") in made
        assert after.result.places == (1, 2)

    def test_keeps_back_a_card_that_fits_those_the_opponent_took(self):
        state = table("classic", "QS 4D 8H 8C", "QH QD 4S 4H", stock="3D")

        def discard_after_seeing(*taken):
            events = [Drew(seat=1, source="discards", cards=(card,), owed=()) for card in taken]
            return request("hard", state, events)

        assert discard_after_seeing("QH", "QD") == [Discard("4D")]
        assert discard_after_seeing("4S", "4H") == [Discard("QS")]

    def test_prefers_a_discard_like_those_of_the_opponent(self):
        def discard_after(thrown):
            state = table("classic", "9S 5D KH KC", "2H 3C AD", stock="3D", discards=thrown)
            events = [Passed(seat=0)] + [Discarded(seat=1, card=card) for card in thrown.split()]
            return request("hard", state, events)

        assert discard_after("9S") == [Discard("9S")]
        assert discard_after("5D") == [Discard("5D")]

    def test_gives_up_a_pair_whose_outs_are_gone(self):
        def discard_with(gone):
            state = table("classic", "KS KD 4H 4C", "9S", stock="3D", discards=gone)
            return request("hard", state)[0].card[0]

        assert discard_with("KH KH KC KC") == "K"
        assert discard_with("4S 4S 4D 4D") == "4"


class TestRivals:
    def test_draws_deep_for_a_rich_pile(self):
        pile = "15H 12C 12D 7C 12S 6D"
        state = table("rivals", "13H 14H 5D", MANY, discards=pile, stock=STOCK, phase="draw")
        assert request("hard", state) == [Draw("discards", 6)]

    def test_plays_only_the_picked_card_while_the_opponent_is_far_from_out(self):
        state = table(
            "rivals",
            "13H 14H 12C 12D 12S 5D",
            MANY,
            discards="15H 7C",
            stock=STOCK,
            phase="draw",
            summons=(1, 1),
        )
        state, _ = apply(state, 0, Draw("discards", 2))
        assert request("hard", state)[:-1] == [Meld(("13H", "14H", "15H"))]

    def test_lays_everything_once_the_opponent_is_close(self):
        hand = "13H 14H 15H 12C 12D 12S 5D 7C 9H"
        state = table("rivals", hand, "1S 3S", stock=STOCK, summons=(1, 1))
        assert kinds(request("hard", state)) == [Meld, Meld, Discard]

    def test_goes_out_on_the_last_turn_even_when_it_has_seen_every_card(self):
        hand, theirs = "13H 14H 15H 5D", "1S"
        pile = " ".join(without(RIVALS.pack, f"{hand} {theirs}".split()))
        state = table("rivals", hand, theirs, discards=pile, summons=(1, 1))
        seen = [Drew(seat=1, source="discards", cards=(theirs,), owed=())]
        assert request("hard", state, seen) == [Meld(("13H", "14H", "15H")), Discard("5D")]

    def test_summons_for_a_rich_meld_but_only_for_free(self):
        def first_move(hand, summons):
            state = table("rivals", hand, "1S 3S", stock="5S", summons=summons)
            return request("hard", state)[0]

        assert first_move("14H 15H 2D 7C 9S", (0, 0)) == Summon()
        assert first_move("14H 15H 2D 7C 9S", (1, 0)) != Summon()
        assert first_move("1H 2H 4D 7C 9S", (0, 0)) != Summon()


@pytest.mark.parametrize(("ruleset", "games"), [("classic", 40), ("rivals", 6)])
def test_each_level_beats_the_one_below_and_hard_the_baseline(ruleset, games):
    easy, normal, hard, _ = PLAYERS[ruleset].values()
    for pair in ((normal, easy), (hard, normal), (hard, Baseline())):
        wins = play_match(ruleset, pair, games=games, seeds="test").wins
        assert sum(wins) > 0.6 * len(wins)
