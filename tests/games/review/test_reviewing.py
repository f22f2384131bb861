import subprocess
import sys
from itertools import islice
from random import Random

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from common.wording import templates
from games.cpu.evaluation.network import shipped
from games.review import Findings
from games.review.luck import luck_of_draw
from games.review.reviewing import review_game, review_turn
from games.review.turns import Step, turns_of
from games.rules import BadRecord, Discard, Draw, Summon, apply, without
from tests.games.cpu.tables import seeds
from tests.games.cpu.test_levels import with_hidden_cards_shuffled
from tests.games.review.records import haphazard, played, scripted

STOCK = "2C 9S 4D KC 6H JD 3S 8C"
FAR_OFF = "2S 5D 9C QD KH 7S 4C"


def review_of(*args, **position):
    return review_game(scripted(*args, **position)).review


def test_a_review_covers_every_turn_and_is_always_the_same():
    record, told = played("classic", "normal", "hard"), []

    findings = review_game(record, told.append)

    turns = findings.review.turns
    assert [(turn.turn, turn.seat) for turn in turns] == [(n + 1, n % 2) for n in range(len(turns))]
    assert all(sum(turn.chances) == pytest.approx(1, abs=0.001) for turn in turns)
    assert turns[-1].chances == tuple(place == 1 for place in record.result.places)
    assert all(isinstance(record.moves[turn.first_move], Draw) for turn in turns)
    assert sum(seat.luck for seat in findings.review.seats) == pytest.approx(0, abs=0.001)
    assert told == [(n + 1) / len(turns) for n in range(len(turns))]
    assert msgspec.json.decode(msgspec.json.encode(review_game(record)), type=Findings) == findings


@pytest.mark.parametrize(("ruleset", "seats"), [("classic", 3), ("rivals", 2)])
@pytest.mark.parametrize("seed", seeds(1))
def test_any_game_is_reviewed_and_its_better_moves_are_legal(ruleset, seats, seed):
    record = haphazard(ruleset, seats, Random(seed), moves=40)

    findings = review_game(record)

    assert findings.discards
    for turn, review in zip(turns_of(record), findings.review.turns, strict=True):
        assert sum(review.chances) == pytest.approx(1, abs=0.001)
        assert 0 <= review.lost <= 1
        state = turn.start
        for move in review.better.moves if review.better else ():
            state, _ = apply(state, turn.seat, move)


def test_an_unfinished_game_is_refused():
    record = played("classic", "normal", "hard")
    with pytest.raises(BadRecord, match="before the game is over"):
        review_game(replace(record, moves=record.moves[:6]))


@pytest.mark.parametrize("levels", [("easy", "normal"), ("normal", "easy", "hard", "easy")])
@pytest.mark.parametrize("number", seeds(1))
def test_classic_verdicts_do_not_change_when_the_hidden_cards_do(levels, number):
    check_hidden_cards_change_no_verdict(played("classic", *levels, number=number))


@pytest.mark.parametrize("number", seeds(1))
def test_rivals_verdicts_do_not_change_when_the_hidden_cards_do(number):
    check_hidden_cards_change_no_verdict(played("rivals", "easy", "normal", number=number))


def check_hidden_cards_change_no_verdict(record):
    networks, rng, advised, moved = shipped(record.terms.ruleset), Random(0), 0, 0
    for turn in islice(turns_of(record), 24):
        twin, history = with_hidden_cards_shuffled(turn.start, turn.history, rng)
        # The player saw the card that they drew from the stock.
        twin = replace(twin, stock=(turn.start.stock[0], *twin.stock[1:]))
        state, steps = twin, []
        for move in record.moves[turn.first_move :][: len(turn.steps)]:
            steps.append(Step(*apply(state, turn.seat, move)))
            state = steps[-1].state
        real, _ = review_turn(networks, turn, 0)
        other, _ = review_turn(networks, turn._replace(start=twin, history=history, steps=steps), 0)

        assert replace(other, chances=()) == replace(real, chances=())
        moved += other.chances != real.chances
        if real.better:
            advised += 1
            assert real.better.key in templates()
            state = turn.start
            for move in real.better.moves:
                state, _ = apply(state, turn.seat, move)
    assert advised
    assert moved


@pytest.mark.parametrize("ruleset", ["classic", "rivals"])
def test_the_luck_of_a_draw_averages_zero_over_the_stock(ruleset):
    turn = next(turns_of(played(ruleset, "easy", "normal")))
    stock = turn.start.stock[:8]

    lucks = [
        luck_of_draw(shipped(ruleset), state, turn.seen_after(0), samples=32)
        for state in (replace(turn.start, stock=(card, *without(stock, [card]))) for card in stock)
    ]

    assert np.mean(lucks, axis=0) == pytest.approx([0, 0], abs=1e-6)
    assert np.ptp(lucks, axis=0).min() > 0.005


def test_the_one_card_that_wins_is_luck_and_no_merit():
    moves = ["stock", "meld 5H 6H 7H", "discard KD"]
    review = review_of("classic", ["5H 6H KD", FAR_OFF], moves, stock=f"7H {STOCK}")

    assert review.deals[0].luck == (0, 0)
    assert review.turns[0].luck == review.seats[0].luck > 0.02
    assert (review.turns[0].verdict, review.seats[0].accuracy) == ("best", 100)


def test_not_going_out_is_found_though_the_game_was_won_anyway():
    moves = ["stock", "discard 7H", "stock", "discard 2C", "stock", "discard 9S", "resign"]
    review = review_of("classic", ["5H 6H KD", "8S 9D"], moves, stock=f"7H {STOCK}")

    turn = review.turns[0]
    assert turn.verdict == "blunder"
    assert turn.better.text == "Oh dear. You could have gone out here, and won."
    assert turn.better.moves[-1] == Discard("KD")
    assert review.seats[0].accuracy < 60


@pytest.mark.parametrize(("totals", "is_sure"), [([490, -400], True), ([470, -400], False)])
def test_passing_up_a_sure_win_is_a_mistake_however_long_the_lead(totals, is_sure):
    hands = ["5H 6H 7H", "15S 14D 13C 12S 11D 10C 9H"]
    position = {"stock": "2C 9S 4D 12C", "discards": "1D", "totals": totals, "summons": [1, 1]}

    findings = review_game(scripted("rivals", hands, ["stock", "discard 2C"], **position))

    turn = findings.review.turns[0]
    assert turn.lost < 0.03
    assert (turn.verdict == "mistake") == findings.evidence[-1].could_win == is_sure


@pytest.mark.parametrize("drawn", ["KD", "8H"])
@pytest.mark.parametrize("top", ["4S", "4H"])
def test_the_stock_is_no_mistake_for_a_hand_that_wins_with_any_card(drawn, top):
    moves = ["stock", "meld 5H 6H 7H", f"discard {drawn}"]
    record = scripted("classic", ["5H 6H 7H", "8S 9D"], moves, stock=f"{drawn} 2C", discards=top)

    (turn,) = review_game(record).review.turns

    assert (turn.verdict, turn.lost) == ("best", 0)


def test_leaving_the_winning_discard_is_a_mistake_though_the_stock_wins_too():
    moves = ["stock", "meld 4H 5H 6H", "discard KD"]
    record = scripted("classic", ["5H 6H KD", "8S 9D"], moves, stock="4H 2C", discards="7H")

    (turn,) = review_game(record).review.turns

    assert turn.verdict in ("mistake", "blunder")
    assert "from the discards" in turn.better.text


def test_evidence_says_which_choice_could_have_won():
    record = scripted(
        "classic", ["5H 6H KD", "8S 9D"], ["stock", "discard 7H"], stock=f"7H {STOCK}"
    )

    draw, play = review_game(record).evidence

    assert (draw.could_win, play.could_win) == (False, True)


def test_a_timeout_costs_what_the_turn_offered_and_is_no_evidence():
    record = scripted("classic", ["5H 6H KD", "8S 9S"], ["timeout"], stock=STOCK, discards="7H")

    findings = review_game(record)

    assert findings.review.turns[0].better.moves[0] == Draw("discards")
    assert "clock" in findings.review.turns[0].better.text
    assert not findings.evidence


def test_leaving_is_not_judged_and_ends_that_seats_chances():
    moves = ["stock", {"type": "resign", "seat": 2}, "discard 2C", "resign"]
    review = review_of("classic", ["5H 6H", "8S 9D", FAR_OFF], moves, stock=STOCK)

    assert review.turns[0].chances[2] == 0
    assert (review.turns[1].chances, review.turns[1].lost) == ((1, 0, 0), 0)
    assert review.seats[2].accuracy == 100


def test_a_paid_misty_is_taken_as_given_and_an_undone_draw_is_forgotten():
    moves = ["take 2", "undo", "stock", "summon", "discard 14H"]
    position = {"stock": "2C 9S 4D 12C", "discards": "1D 7C", "summons": [1, 0], "mode": "ranked"}
    review = review_of("rivals", ["14H 15H", "15S 14D 13C 12S 11D 10C 9H"], moves, **position)

    assert review.turns[0].better.moves[:2] == (Draw("stock"), Summon())
    assert "gone out" in review.turns[0].better.text


def test_evidence_names_the_seat_that_a_discard_fed():
    hands = ["5H 6H 9S 9D 9C KD", "4S 4D 4C 7H 8H 2D"]
    record = scripted("classic", hands, ["stock", "discard 6H"], stock=STOCK)

    play = review_game(record).evidence[-1]

    assert (play.kind, play.seat, play.fed, play.matched) == ("play", 0, 1, ())
    assert play.gain > play.lost > 0.03


def test_the_expert_matches_itself_and_loses_nothing():
    findings = review_game(played("classic", "expert", "easy"))

    own = [choice for choice in findings.evidence if choice.seat == 0]
    assert all("expert" in choice.matched for choice in own)
    assert not all(choice.obvious for choice in own)
    assert findings.review.seats[0].lost == 0 < findings.review.seats[1].lost


def test_numpy_is_not_loaded_until_it_is_needed():
    check = "import sys, games.cpu, games.review; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
