"""Games between players, through the referee, each seat seeing only what it may."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from games.cpu.players.turns import Player
from games.rules import (
    AnyEvent,
    Dealt,
    Event,
    Record,
    Result,
    RulesetName,
    SeatedMove,
    State,
    TableView,
    Terms,
    apply_batch,
    commitment,
    deal,
    event_seen_by,
    seated,
    view_of,
)


@dataclass
class Match:
    """The first player's results. Each entry is one deal, played once from every seat."""

    games: int = 0
    wins: list[float] = field(default_factory=list)  # The share won outright.
    leads: list[float] = field(default_factory=list)  # Rivals: points, over all its rounds.
    rounds: list[int] = field(default_factory=list)
    turn_seconds: list[float] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)  # One for each game.


class Request(NamedTuple):
    view: TableView
    moves: list[SeatedMove]
    seconds: float
    after: State


class Played(NamedTuple):
    state: State
    result: Result
    moves: list[SeatedMove]
    turn_seconds: list[list[float]]  # By seat.

    def record(self) -> Record:
        """Of a game that was played from its deal."""
        return Record(
            seed=self.state.seed.hex(),
            commitment=commitment(self.state.seed),
            terms=self.state.terms,
            seats=len(self.state.hands),
            moves=tuple(self.moves),
            result=self.result,
        )


def seed_of(seeds: str, ruleset: RulesetName, number: int) -> bytes:
    return hashlib.sha256(f"{seeds}/{ruleset}/{number}".encode()).digest()


def play_match(
    ruleset: RulesetName,
    players: Sequence[Player],
    *,
    games: int,
    seeds: str,
    watch: Callable[[TableView], None] | None = None,
) -> Match:
    match, seats = Match(), len(players)
    for number in range(games // seats):
        start = deal(Terms(ruleset, "tournament"), seats, seed_of(seeds, ruleset, number))
        wins = lead = rounds = 0
        for seat in range(seats):
            order = [players[(at - seat) % seats] for at in range(seats)]
            played = play_on(*start, order, {seat: watch} if watch else {})
            state, result, _, seconds = played
            match.records.append(played.record())
            wins += result.places[seat] == 1 and result.places.count(1) == 1
            lead += 2 * result.scores[seat] - sum(result.scores)
            rounds += state.round
            match.turn_seconds += seconds[seat]
        match.games += seats
        match.wins.append(wins / seats)
        match.leads.append(lead)
        match.rounds.append(rounds)
    return match


def play_record(ruleset: RulesetName, players: Sequence[Player], seed: bytes) -> Record:
    return play_on(*deal(Terms(ruleset, "tournament"), len(players), seed), players, {}).record()


def play_on(
    state: State,
    events: Sequence[AnyEvent],
    players: Sequence[Player],
    watchers: Mapping[int, Callable[[TableView], None]],
) -> Played:
    """Play to the end from `state`, which `events` led to. A seat's watcher is shown its views."""
    seconds: list[dict[tuple[int, int], float]] = [defaultdict(float) for _ in players]
    played: list[SeatedMove] = []
    for request in requests_from(state, events, players):
        seconds[state.seat][state.round, state.turn] += request.seconds
        if state.seat in watchers:
            watchers[state.seat](request.view)
        played += request.moves
        state = request.after
    assert state.result
    return Played(state, state.result, played, [list(turns.values()) for turns in seconds])


def requests_from(
    state: State, events: Sequence[AnyEvent], players: Sequence[Player]
) -> Iterator[Request]:
    """Each is played only when it is asked for."""
    histories: list[list[Event]] = [[] for _ in players]
    while state.result is None:
        for event in events:
            for viewer, history in enumerate(histories):
                if isinstance(event, Dealt):
                    history.clear()
                history.append(event_seen_by(event, viewer))
        seat, view = state.seat, view_of(state, state.seat)
        started = time.process_time()
        moves = players[seat].request(state.rules, view, histories[seat])
        seconds = time.process_time() - started
        state, events = apply_batch(state, seat, moves)
        yield Request(view, [seated(seat, move) for move in moves], seconds, state)


def rest_of_round(
    state: State, events: Sequence[AnyEvent], players: Sequence[Player]
) -> Iterator[Request]:
    for request in requests_from(state, events, players):
        yield request
        if request.after.round != state.round:
            return
