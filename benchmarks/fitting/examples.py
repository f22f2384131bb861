"""What the networks learn from, read out of the records of games."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from games.cpu.evaluation import chances
from games.cpu.evaluation.judge import Judge, Plan
from games.cpu.evaluation.network import Network
from games.cpu.evaluation.planes import Floats
from games.cpu.players.turns import FROM_STOCK
from games.review.turns import Turn, turns_of
from games.rules import Discarded, Record, State, apply, event_seen_by, view_of


class Paths(NamedTuple):
    """The table's features, for one seat of one game after another, turn by turn."""

    features: Floats
    steps_left: np.ndarray  # 0 for the last row of a seat's game.
    won: Floats


class Options(NamedTuple):
    """A seat's features for every choice of a turn, and the table's chance after it."""

    features: Floats
    chances: Floats
    turns: np.ndarray  # The number of rows of each turn.
    # A turn's first row is the blind draw. So many rows follow it for the card that it would bring.
    after_blind: np.ndarray


def paths_of(records: Iterable[Record]) -> Paths:
    features, steps_left, won = [], [], []
    for record in records:
        rows = []
        for turn in turns_of(record):
            if turn.start.turn == 1 and turn.start.rules.scores_rounds:
                rows.append(chances.features_between_rounds(turn.start))
            rows.append(chances.features_of(turn.start))
        assert record.result
        for seat, share in enumerate(chances.shares_of(record.result)):
            features += [row[seat] for row in rows]
            steps_left += range(len(rows))[::-1]
            won += [share] * len(rows)
    return Paths(np.vstack(features), np.array(steps_left), np.array(won))


def options_of(records: Iterable[Record], table: Network) -> Options:
    features, labels, turns, after_blind = [], [], [], []
    for turn in (turn for record in records for turn in turns_of(record) if turn.start.stock):
        state, seen = turn.start, turn.seen_after(0)
        blind, *taking = Judge(state.rules, view_of(state, turn.seat), seen).draws()
        drawn, (drew,) = apply(state, turn.seat, FROM_STOCK)
        seen.append(event_seen_by(drew, turn.seat))
        playing = Judge(state.rules, view_of(drawn, turn.seat), seen).plays()
        found = [(blind.features, np.zeros(1, np.float32))]
        found += [_labelled(table, drawn, plan) for plan in playing]
        after_blind.append(sum(len(plan.endings) for plan in playing))
        found += [_labelled(table, state, plan) for plan in taking]
        found += _as_played(table, turn)
        features.append(np.vstack([rows for rows, _ in found]).astype(np.float16))
        labels.append(np.concatenate([label for _, label in found]))
        turns.append(len(labels[-1]))
    return Options(np.vstack(features), np.hstack(labels), np.array(turns), np.array(after_blind))


def _labelled(table: Network, state: State, plan: Plan) -> tuple[Floats, Floats]:
    moves = [plan.draw, *plan.plays] if plan.draw else plan.plays
    return plan.features, chances.chances_by_ending(table, state, moves, plan.endings)[
        :, state.seat
    ]


def _as_played(table: Network, turn: Turn) -> Iterator[tuple[Floats, Floats]]:
    """What the player laid, which the judge might never have thought of."""
    if len(turn.steps) > 2 and isinstance(turn.steps[-1].events[0], Discarded):
        laid = turn.after(len(turn.steps) - 1)
        judge = Judge(laid.rules, view_of(laid, turn.seat), turn.seen_after(len(turn.steps) - 1))
        yield _labelled(table, laid, judge.plan(judge.stance, None, discarding=True))
