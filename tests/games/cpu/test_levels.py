from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from games.rules import (
    RULESETS,
    Dealt,
    Discard,
    Draw,
    Drew,
    Pass,
    Resign,
    Summoned,
    Terms,
    Timeout,
    Undo,
    apply,
    apply_batch,
    deal,
)
from tests.games.cpu.tables import LEVELS, play_turn, random_table, request, seeds, table

TABLES = [("classic", 2), ("classic", 3), ("classic", 4), ("rivals", 2)]


def game(ruleset, levels, seed, *, leaver=None):
    """Each request of a game, as the state and the events that it was chosen from."""
    state, events = deal(Terms(ruleset, "exhibition"), len(levels), Random(seed).randbytes(32))
    while state.result is None:
        if leaver is not None and state.turn > 5 and not state.left:
            state, caused = apply(state, leaver, Resign())
        else:
            moves = request(levels[state.seat], state, events)
            yield state, events, moves
            state, caused = apply_batch(state, state.seat, moves)
        assert not any(isinstance(event, Summoned) and event.price for event in caused)
        for event in caused:
            events = [event] if isinstance(event, Dealt) else [*events, event]


@pytest.mark.parametrize(("ruleset", "seats"), TABLES)
@pytest.mark.parametrize("seed", seeds(3))
def test_games_are_played_out_with_no_coins_undo_or_timeout(ruleset, seats, seed):
    levels = [LEVELS[(seed + seat) % len(LEVELS)] for seat in range(seats)]
    leaver = seed % seats if seats > 2 else None

    made = [move for *_, moves in game(ruleset, levels, seed, leaver=leaver) for move in moves]

    assert len(made) > 10
    assert Undo() not in made
    assert Timeout() not in made


def with_hidden_cards_shuffled(state, events, rng):
    """The same game to the seat on turn, but with every card that it has not seen moved."""
    others = [seat for seat in range(len(state.hands)) if seat != state.seat]
    hidden = [card for seat in others for card in state.hands[seat]] + list(state.stock)
    rng.shuffle(hidden)
    hands = list(state.hands)
    for seat in others:
        hands[seat] = tuple(hidden.pop() for _ in hands[seat])

    def retold(event):
        if isinstance(event, Dealt):
            dealt = [rng.sample(state.rules.pack, len(hand)) for hand in event.hands]
            dealt[state.seat] = event.hands[state.seat]
            return replace(event, hands=tuple(map(tuple, dealt)))
        if isinstance(event, Drew) and event.source == "stock" and event.seat in others:
            return replace(event, cards=(rng.choice(state.rules.pack),))
        return event

    twin = replace(state, hands=tuple(hands), stock=tuple(hidden), seed=rng.randbytes(32))
    return twin, [retold(event) for event in events]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("ruleset", "seats"), TABLES)
@pytest.mark.parametrize("seed", seeds(1))
def test_the_choice_does_not_change_when_the_hidden_cards_do(level, ruleset, seats, seed):
    rng, changed = Random(seed), 0
    for state, events, moves in islice(game(ruleset, [level] * seats, seed), 80):
        twin, retold = with_hidden_cards_shuffled(state, events, rng)
        changed += twin.hands != state.hands
        assert request(level, twin, retold) == moves
    assert changed > 3


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("seed", seeds(60))
def test_every_level_finishes_a_turn_from_any_position(ruleset, seed):
    rng = Random(seed)
    size = rng.choice((1, 2, 3, 5, 9, 14, 14, 25, 45))
    wilds = min(size, rng.choice((0, 0, 1, 2, 3, 6)))
    state = random_table(
        ruleset, seed, hand_size=size, wilds=wilds, phase=rng.choice(("draw", "play"))
    )
    stuck = state.phase == "draw" and not state.stock and not state.discards

    for level in LEVELS:
        _, made = play_turn(level, state)

        assert (Timeout() in made) == stuck
        assert Undo() not in made


@pytest.mark.parametrize("level", LEVELS)
class TestEveryLevel:
    def test_times_out_with_nothing_to_draw(self, level):
        assert request(level, table("classic", "5H", "2C", phase="draw")) == [Timeout()]

    def test_takes_an_unwanted_discard_when_the_stock_is_empty(self, level):
        state = table("rivals", "5H 1S", "2C", discards="13D", phase="draw")
        assert request(level, state) == [Draw("discards")]

    def test_passes_with_only_jokers(self, level):
        assert request(level, table("classic", "JK JK", "2C", stock="9D")) == [Pass()]

    def test_goes_out_on_a_joker(self, level):
        assert request(level, table("classic", "JK", "2C", stock="9D")) == [Discard("JK")]

    def test_goes_out_rather_than_shed_more_points(self, level):
        after, _ = play_turn(level, table("classic", "2H 3H 4H AS", "2C", stock="9D"))
        assert after.result.places == (1, 2)

    def test_undoes_an_obligation_that_it_cannot_meet(self, level):
        state = table("rivals", "5H 9S", "2C", discards="13C 2D", phase="draw", summons=(1, 1))
        state, _ = apply(state, 0, Draw("discards", 2))
        assert request(level, state) == [Undo()]
