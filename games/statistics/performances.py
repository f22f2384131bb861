"""What each person did in a finished game."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from games import rules
from games.play import store
from games.play.snapshots import GameSnapshot, Step
from games.rules import State
from games.statistics.models import Performance

# Nearly every game has fewer events, so a batch's steps come in one read.
EVENTS_READ_TOGETHER = 1000


class Round(NamedTuple):
    """One seat's round. `turns` is how many they took to go out, or 0 if they did not."""

    seat: int
    score: int
    turns: int


def counts(game: GameSnapshot) -> bool:
    """A lesson is a demo too."""
    return game.status == "finished" and game.terms.mode != "demo"


def histories_for(games: Sequence[GameSnapshot]) -> Mapping[UUID, Iterable[Step]]:
    """Only of the games whose last position does not tell all."""
    unclear = [game for game in games if game.state and _needs_history(game.state)]
    return store.histories_of(unclear, together_up_to=EVENTS_READ_TOGETHER) if unclear else {}


def performances_in(game: GameSnapshot, steps: Iterable[Step], at: datetime) -> list[Performance]:
    state = game.state
    assert state is not None
    assert state.result is not None
    places, rounds = state.result.places, list(_rounds(state, steps))
    made = []
    for seat, occupant in enumerate(game.seats):
        if occupant.player:
            own = [each for each in rounds if each.seat == seat]
            made.append(
                Performance(
                    player_id=occupant.player.id,
                    game_id=game.id,
                    ruleset=game.terms.ruleset,
                    at=at,
                    place=places[seat],
                    is_shared=places.count(places[seat]) > 1,
                    best_round=best_of(game.terms.ruleset, [each.score for each in own]),
                    times_gone_out=sum(each.turns > 0 for each in own),
                    turns_going_out=sum(each.turns for each in own),
                )
            )
    return made


def best_of(ruleset: str, scores: Iterable[int | None]) -> int | None:
    """Rivals scores what was melded, and classic what was left in the hand."""
    best = max if rules.RULESETS[ruleset].scores_rounds else min  # type: ignore[index]
    return best((score for score in scores if score is not None), default=None)


def _needs_history(state: State) -> bool:
    went_out = state.result is not None and state.result.reason == "went_out"
    return state.rules.scores_rounds or (went_out and bool(state.left))


def _rounds(state: State, steps: Iterable[Step]) -> Iterator[Round]:
    turns = Counter[int]()  # In the present round, by seat.
    for event in (event for step in steps for event in step.events):
        if isinstance(event, rules.Dealt):
            turns.clear()
        if isinstance(event, rules.TurnEvent) and event.next_seat is not None:
            turns[event.next_seat] += 1
        elif isinstance(event, rules.RoundEnded):
            for seat, (hand, score) in enumerate(zip(event.hands, event.scores, strict=True)):
                yield Round(seat, score, 0 if hand else turns[seat])

    result, seats = state.result, len(state.hands)
    assert result is not None
    if not state.rules.scores_rounds and result.reason != "forfeit":  # The game is its one round.
        taken = turns[state.seat] if state.left else (state.turn - 1) // seats + 1
        for seat in set(range(seats)).difference(state.left):
            went_out = result.reason == "went_out" and seat == state.seat
            yield Round(seat, result.scores[seat], taken if went_out else 0)
