"""The plays open to a hand, best first, each ready to send and put into words."""

from typing import cast

from msgspec import Struct

from common.wording import Shown, Worded, say
from games.cpu.bags import hand_score, name_of
from games.cpu.layouts import face_value, moves_of
from games.cpu.plays import Play, plays_open_to
from games.cpu.search import Layout, search
from games.cpu.situation import Situation, situation_of
from games.rules import (
    RULESETS,
    Cards,
    Discard,
    LayOff,
    Meld,
    Move,
    PlayerMove,
    RuleSet,
    RulesetName,
    Swap,
    TableView,
    Undo,
    is_set,
    without,
)

MOST_HINTS = 12


class HintStep(Struct, frozen=True):
    key: str
    values: dict[str, str]


class Hint(Struct, frozen=True):
    """`points` are table points in Rivals, and in classic what the hand's score falls by.

    To translate `text`, word each of `steps` in turn, and then the outcome from `key` and `values`.
    """

    moves: tuple[PlayerMove, ...]
    points: int
    text: str
    key: str
    values: dict[str, str]
    steps: tuple[HintStep, ...]


def find_hints(ruleset: RulesetName, view: TableView) -> list[Hint]:
    """Whole layouts and single plays for the viewer, who is on turn and has drawn."""
    rules = RULESETS[ruleset]
    situation = situation_of(rules, view)
    plays = plays_open_to(situation)
    layouts = search(situation, face_value(rules), plays=plays).layouts
    layouts += _single_plays(situation, plays)

    hints: dict[frozenset[Move], Hint] = {}
    for layout in sorted(layouts, key=lambda layout: _merit(situation, layout), reverse=True):
        if layout.plays and len(hints) < MOST_HINTS:
            hint = _hint(situation, layout)
            hints.setdefault(frozenset(hint.moves), hint)
    if situation.owed and not hints:
        owed = cards_in_words(rules, situation.owed[0])
        said = say("You owe {card} and cannot play it. Undo to take it back.", card=owed)
        return [Hint((Undo(),), 0, str(said), said.key, said.values, ())]
    return list(hints.values())


def _single_plays(situation: Situation, plays: list[Play]) -> list[Layout]:
    """The best plays that stand by themselves, for a player who would rather hold the rest."""
    rules = situation.rules
    alone = [
        Layout((play,), situation.naturals - play.naturals, situation.wilds - play.wilds)
        for play in plays
        if 0 <= play.wilds <= situation.wilds
        and (situation.may_lay_off or play.meld is None)
        and not (situation.owed and without(situation.owed, rules.bare(play.cards)))
        and play.wilds >= situation.owed.count(rules.wild)
    ]
    # Without this preference a single wild would crowd out every plain meld.
    alone.sort(key=lambda layout: (-layout.wilds, layout.cards_left))
    return [layout for layout in alone if layout.cards_left or not rules.must_keep_card][
        :MOST_HINTS
    ]


def _goes_out(rules: RuleSet, layout: Layout) -> bool:
    return layout.cards_left == (1 if rules.must_keep_card else 0)


def _merit(situation: Situation, layout: Layout) -> tuple[int, int]:
    return _points(situation, layout), -layout.cards_left


def _points(situation: Situation, layout: Layout) -> int:
    rules = situation.rules
    if rules.scores_rounds:
        return sum(rules.table_points(play.cards) for play in layout.plays)
    before = hand_score(rules, situation.naturals, situation.wilds)
    if _goes_out(rules, layout):
        return before
    return before - hand_score(rules, layout.naturals, layout.wilds)


def _hint(situation: Situation, layout: Layout) -> Hint:
    rules, points = situation.rules, _points(situation, layout)
    moves = moves_of(situation, layout)
    out = _goes_out(rules, layout)
    if out and layout.cards_left:
        moves.append(Discard(name_of(rules, layout.naturals) if layout.naturals else rules.wild))

    table = list(situation.table) + [move.cards for move in moves if isinstance(move, Meld)]
    steps = [_move_in_words(rules, table, move) for move in moves]
    sequence, outcome = ", then ".join(steps), _outcome(rules, points, out=out)
    return Hint(
        cast(tuple[PlayerMove, ...], tuple(moves)),
        points,
        f"{sequence[0].upper()}{sequence[1:]}. {outcome}",
        outcome.key,
        outcome.values,
        tuple(HintStep(step.key, step.values) for step in steps),
    )


def _outcome(rules: RuleSet, points: int, *, out: bool) -> Worded:
    if rules.scores_rounds and out:
        one, many = (
            say("That scores 1 point and ends the round."),
            say("That scores {points} points and ends the round.", points=points),
        )
    elif rules.scores_rounds:
        one, many = say("That scores 1 point."), say("That scores {points} points.", points=points)
    elif out:
        return say("That wins the game.")
    else:
        one = say("That takes 1 point out of your hand.")
        many = say("That takes {points} points out of your hand.", points=points)
    return one if points == 1 else many


def _move_in_words(rules: RuleSet, table: list[Cards], move: Move) -> Worded:
    match move:
        case Meld(cards=cards):
            return say("meld {cards}", cards=cards_in_words(rules, *cards))
        case LayOff(meld=number, cards=cards):
            target = _meld_in_words(rules, table[number])
            return say(
                "lay off {cards} on {meld_key}",
                cards=cards_in_words(rules, *cards),
                meld_key=target,
            )
        case Swap(meld=number, card=card):
            target, given = _meld_in_words(rules, table[number]), cards_in_words(rules, card)
            return say("swap {card} for the joker in {meld_key}", card=given, meld_key=target)
        case Discard(card=card):
            return say("discard {card}", card=cards_in_words(rules, card))
    raise ValueError(f"A hint has no words for {move}.")


_SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣", "": ""}


def _face_in_words(rules: RuleSet, card: str) -> str:
    return rules.rank_names[rules.rank(card) - 1] + _SUIT_SIGNS[rules.suit(card)]


def _card_in_words(rules: RuleSet, card: str) -> str:
    if not rules.faces[card].wild:
        return _face_in_words(rules, card)
    wild = f"a {rules.wild_name}"
    return f"{wild} as {_face_in_words(rules, card)}" if rules.rank(card) else wild


def cards_in_words(rules: RuleSet, *cards: str) -> Shown:
    *first, last = [_card_in_words(rules, card) for card in cards]
    return Shown(" ".join(cards), f"{', '.join(first)} and {last}" if first else last)


def _meld_in_words(rules: RuleSet, shown: Cards) -> Worded:
    if is_set(rules, shown):
        return say("the set of {rank}s", rank=rules.rank_names[rules.rank(shown[0]) - 1])
    first, last = (Shown(card, _face_in_words(rules, card)) for card in (shown[0], shown[-1]))
    return say("the run {first} to {last}", first=first, last=last)
