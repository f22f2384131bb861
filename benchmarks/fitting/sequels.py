"""Rounds of Rivals that other players began, and that two experts play to their end."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.cpu.matches import rest_of_round
from benchmarks.fitting.rounds import Round
from benchmarks.fitting.sparring import Judging, Slipping
from games.cpu.evaluation.network import Networks
from games.review.turns import turns_of
from games.rules import Record

# Enough to try the choices that come close, and now and then one that does not.
_ERROR = 0.005
_SLIPS = 0.02
_WHOLE_ROUNDS = 3  # One in so many is played from its deal.


class Sequel(Struct, frozen=True):
    record: Record  # It stops with that round.
    first_move: int  # The experts'.

    def turns(self) -> Round:
        return [turn for turn in turns_of(self.record) if turn.first_move >= self.first_move]


def sequels_of(
    records: Sequence[Record], networks: Networks, count: int, rng: Random
) -> list[Sequel]:
    players, found = [Slipping(Judging(networks, rng, _ERROR), rng, _SLIPS)] * 2, []
    for number in range(count):
        record = records[number * len(records) // count]
        turns = [
            turn for turn in turns_of(record) if number % _WHOLE_ROUNDS or turn.start.turn == 1
        ]
        turn = rng.choice(turns)
        requests = rest_of_round(turn.start, turn.history, players)
        moves = record.moves[: turn.first_move] + tuple(m for r in requests for m in r.moves)
        found.append(Sequel(replace(record, moves=moves, result=None), turn.first_move))
    return found
