from itertools import islice

import numpy as np
import pytest

from games.cpu import bags
from games.cpu.evaluation.chances import chances, chances_after, chances_by_ending
from games.cpu.evaluation.judge import Judge
from games.cpu.evaluation.network import shipped
from games.cpu.evaluation.planes import CARDS
from games.cpu.evaluation.shapes import shapes_of
from games.cpu.situation import situation_of
from games.review.turns import turns_of
from games.rules import Summon, apply_batch, view_of
from tests.games.cpu.tables import play_turn, random_table, seeds, table
from tests.games.review.records import played


def shape(state):
    situation = situation_of(state.rules, view_of(state, 0))
    pool = bags.bag_of(state.rules, state.rules.pack) - situation.naturals
    found = shapes_of(situation, pool, 0, discarding=False)
    outs = {bags.name_of(state.rules, CARDS[place]) for place in np.flatnonzero(found.outs[0])}
    return found.distance[0], outs


@pytest.mark.parametrize(
    ("ruleset", "hand", "melds", "distance", "outs"),
    [
        ("classic", "5H 6H 7H 9S 9D KC", (), 1, "9H 9C"),
        ("classic", "5H 6H 7H KC", (), 1, "4H 8H"),
        ("classic", "QS KS 2D", (), 1, "JS AS"),
        ("classic", "5H 7H JK 9S 9D KC", (), 1, "6H 9H 9C"),
        ("classic", "5H 7H 9S 9D KC 2C", (), 2, "6H 9H 9C"),
        ("classic", "9C KD", [(0, "5C 6C 7C")], 1, "8C"),
        ("rivals", "14H 15H", (), 1, "13H"),
    ],
)
def test_distance_and_outs(ruleset, hand, melds, distance, outs):
    assert shape(table(ruleset, hand, "3S", melds=melds)) == (distance, set(outs.split()))


@pytest.mark.parametrize(
    "levels", [("classic", "hard", "easy", "easy"), ("rivals", "easy", "hard")]
)
def test_weighing_every_discard_at_once_agrees_with_weighing_each(levels):
    networks = shipped(levels[0])
    for turn in islice(turns_of(played(*levels)), 4):
        state = turn.after(1)
        judge = Judge(networks, state.rules, view_of(state, turn.seat), turn.seen_after(1))
        plan = judge.plays()[0]
        ends = [apply_batch(state, turn.seat, plan.plays + ending)[0] for ending in plan.endings]

        together = chances_by_ending(networks, state, plan.plays, plan.endings)

        singly = [chances_after(networks, state, end) for end in ends]
        assert together == pytest.approx(np.array(singly), abs=0.01)


@pytest.mark.parametrize("ruleset", ["classic", "rivals"])
@pytest.mark.parametrize("seed", seeds(8))
def test_any_position_has_chances_that_add_up(ruleset, seed):
    state = random_table(ruleset, seed, hand_size=(1, 3, 14, 45)[seed % 4], wilds=seed % 2)

    found = chances(shipped(ruleset), state)

    assert found.sum() == pytest.approx(1)
    assert found.min() >= 0


def test_a_lead_counts_however_far_past_the_target_a_position_puts_it():
    def first_seats(*totals):
        cards = "1S 4D 7C 9H 12S 2H 5C", "2S 5D 8C 10H 13S 1H 6C"
        state = table("rivals", *cards, stock="3D 11C 15H 14D", phase="draw", totals=totals)
        return chances(shipped("rivals"), state)[0]

    assert first_seats(10**15, 0) > 0.85 > first_seats(10**15, 10**15) > 0.15 > first_seats(0, 450)


def test_the_expert_spends_its_free_misty_to_win_the_game():
    hand, theirs = "14H 15H 9S 9D 9C 2D", "15S 14D 13C 12S 11D 10C 8H 7S 6D 5C 3H 1S"
    stock = " ".join(f"{rank}{suit}" for rank in (4, 3, 2) for suit in "SC")

    after, made = play_turn("expert", table("rivals", hand, theirs, stock=stock, totals=(470, 470)))

    assert made[0] == Summon()
    assert after.result.places == (1, 2)
