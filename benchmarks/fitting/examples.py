"""What the networks learn from, read out of the records of games."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.fitting.rounds import Outlook, Round
from games.cpu.evaluation import chances
from games.cpu.evaluation.judge import Judge, Plan
from games.cpu.evaluation.network import Network, Networks
from games.cpu.evaluation.planes import Floats, planes
from games.cpu.evaluation.reading import Reading, signs_of
from games.cpu.evaluation.shapes import shapes_of
from games.cpu.memory import recall
from games.cpu.players.turns import FROM_STOCK
from games.cpu.situation import situation_of
from games.review.turns import Turn, turns_of
from games.rules import Discarded, Record, State, apply, event_seen_by, view_of

_CARDS_OF_A_TURN = 24

# The table's features turn by turn, and each seat's chance at the end of them.
_Stretch = tuple[list[Floats], Floats]


class Signs(NamedTuple):
    """What a seat had seen about one card, and the truth about it in the next player's hand."""

    features: Floats
    truths: Floats  # In the order of a Reading.


class Paths(NamedTuple):
    """The table's features, for one seat of one game or round after another, turn by turn."""

    features: Floats
    steps_left: np.ndarray  # 0 for the last row of each.
    won: Floats


class Options(NamedTuple):
    """A seat's features for every choice of a turn, and the table's chance after it."""

    features: Floats
    chances: Floats
    turns: np.ndarray  # The number of rows of each turn.
    # A turn's first row is the blind draw. So many rows follow it for the card that it would bring.
    after_blind: np.ndarray


def signs_in(records: Iterable[Record], rng: np.random.Generator) -> Signs:
    features, truths = [], []
    for turn in (turn for record in records for turn in turns_of(record)):
        state, rules, view = turn.start, turn.start.rules, view_of(turn.start, turn.seat)
        memory = recall(rules, view, turn.seen_after(0))
        theirs = situation_of(rules, view_of(state, chances.playing(state)[1]))
        shapes = shapes_of(theirs, memory.unseen, 0, discarding=False)
        hidden, unseen = planes(theirs.naturals - memory.rival.holds, memory.unseen)
        wanted = np.sign(shapes.outs[0])
        truth = Reading(
            wanted=wanted,
            winning=wanted * (shapes.distance <= 1),
            held=hidden / np.maximum(unseen, 1),
            loose=np.minimum(shapes.loose[0], 1),
        )
        cards = 4 + rng.choice(4 * len(rules.rank_names), _CARDS_OF_A_TURN, replace=False)
        features.append(signs_of(situation_of(rules, view), memory)[cards])
        truths.append(np.array(truth, np.float32).T[cards])
    return Signs(np.vstack(features), np.vstack(truths))


def paths_of_games(records: Iterable[Record], pace: Network) -> Paths:
    def stretches() -> Iterator[_Stretch]:
        for record in records:
            assert record.result
            rows = [chances.features_of(pace, turn.start) for turn in turns_of(record)]
            yield rows, chances.shares_of(record.result)

    return _paths(stretches())


def paths_of_rounds(
    tables: Iterable[list[Round]], pace: Network, rng: np.random.Generator
) -> Paths:
    """Each list holds the rounds of one kind of table."""

    def stretches() -> Iterator[_Stretch]:
        for rounds in tables:
            worths = Outlook(rounds, rng).chances([turns[-1].end for turns in rounds])
            for turns, worth in zip(rounds, worths, strict=True):
                yield [chances.features_of(pace, turn.start) for turn in turns], worth
                if not turns[-1].end.result:
                    yield [chances.features_between_rounds(pace, turns[-1].end)], worth

    return _paths(stretches())


def _paths(stretches: Iterable[_Stretch]) -> Paths:
    features, won = [], []
    steps_left: list[int] = []
    for rows, shares in stretches:
        for seat, share in enumerate(shares):
            features += [row[seat] for row in rows]
            steps_left += range(len(rows))[::-1]
            won += [share] * len(rows)
    return Paths(np.vstack(features), np.array(steps_left), np.array(won))


def options_of(played: Iterable[Turn], networks: Networks) -> Options:
    features, labels, turns, after_blind = [], [], [], []
    for turn in (turn for turn in played if turn.start.stock):
        state, seen = turn.start, turn.seen_after(0)
        blind, *taking = Judge(networks, state.rules, view_of(state, turn.seat), seen).draws()
        drawn, (drew,) = apply(state, turn.seat, FROM_STOCK)
        seen.append(event_seen_by(drew, turn.seat))
        playing = Judge(networks, state.rules, view_of(drawn, turn.seat), seen).plays()
        found = [(blind.features, np.zeros(1, np.float32))]
        found += [_labelled(networks, drawn, plan) for plan in playing]
        after_blind.append(sum(len(plan.endings) for plan in playing))
        found += [_labelled(networks, state, plan) for plan in taking]
        found += _as_played(networks, turn)
        features.append(np.vstack([rows for rows, _ in found]))
        labels.append(np.concatenate([label for _, label in found]))
        turns.append(len(labels[-1]))
    return Options(np.vstack(features), np.hstack(labels), np.array(turns), np.array(after_blind))


def _labelled(networks: Networks, state: State, plan: Plan) -> tuple[Floats, Floats]:
    moves = [plan.draw, *plan.plays] if plan.draw else plan.plays
    return plan.features, chances.chances_by_ending(networks, state, moves, plan.endings)[
        :, state.seat
    ]


def _as_played(networks: Networks, turn: Turn) -> Iterator[tuple[Floats, Floats]]:
    """What the player laid, which the judge might never have thought of."""
    if len(turn.steps) > 2 and isinstance(turn.steps[-1].events[0], Discarded):
        laid = turn.after(len(turn.steps) - 1)
        judge = Judge(
            networks, laid.rules, view_of(laid, turn.seat), turn.seen_after(len(turn.steps) - 1)
        )
        yield _labelled(networks, laid, judge.plan(judge.stance, None, discarding=True))
