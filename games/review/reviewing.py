"""From a finished game's record to its review."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from games.cpu import Level
from games.cpu.evaluation.chances import chances, chances_after
from games.cpu.evaluation.network import Networks, shipped
from games.cpu.evaluation.planes import Floats
from games.review import advice
from games.review.decisions import Decision, draw_of, play_of
from games.review.discards import discards_in
from games.review.findings import (
    ChoiceEvidence,
    DealReview,
    Findings,
    Review,
    SeatReview,
    TurnReview,
)
from games.review.luck import luck_of_deal, luck_of_draw
from games.review.turns import Turn, turns_of
from games.review.verdicts import accuracy_of, verdict_on
from games.rules import BadRecord, Record, apply_batch

# How many other deals and draws a whole game's luck may try, so that a long game costs no more.
_TRIALS = {"classic": 900, "rivals": 4_000}
_FEWEST_SAMPLES = 4
_MOST_SAMPLES = 24
_DIGITS = 4
_CLOSE = 0.03  # A choice with no other so near to the best is obvious.


def review_game(record: Record, progress: Callable[[float], None] | None = None) -> Findings:
    """`progress` is told the share done after each turn. Raises BadRecord unless the game ended."""
    turns, networks = list(turns_of(record)), shipped(record.terms.ruleset)
    if not turns or not turns[-1].end.result:
        raise BadRecord("The moves stop before the game is over.")
    samples = _TRIALS[record.terms.ruleset] // (len(turns) * record.seats)
    samples = min(max(samples, _FEWEST_SAMPLES), _MOST_SAMPLES)

    deals: list[DealReview] = []
    reviewed: list[TurnReview] = []
    evidence: list[ChoiceEvidence] = []
    luck = no_luck = np.zeros(record.seats, np.float32)
    for done, turn in enumerate(turns, start=1):
        start = turn.start
        if not deals or deals[-1].round != start.round:
            is_set_up = record.position and not deals
            dealt = no_luck if is_set_up else luck_of_deal(networks, start, samples)
            before = chances(networks, start)
            deals.append(DealReview(start.round, _rounded(before), _rounded(dealt)))
            luck = luck + dealt
        drawn = no_luck
        if turn.draw and turn.draw[1].source == "stock":
            steps = turn.draw[0] - 1
            drawn = luck_of_draw(networks, turn.after(steps), turn.seen_after(steps), samples)
        luck = luck + drawn
        review, found = review_turn(networks, turn, _rounded(drawn)[turn.seat])
        reviewed.append(review)
        evidence += found
        if progress:
            progress(done / len(turns))

    seats = []
    for seat, own_luck in enumerate(_rounded(luck)):
        losses = [turn.lost for turn in reviewed if turn.seat == seat]
        seats.append(SeatReview(accuracy_of(losses), own_luck, round(sum(losses), _DIGITS)))
    whole = Review(tuple(seats), tuple(deals), tuple(reviewed))
    return Findings(whole, tuple(evidence), tuple(discards_in(turns)))


def review_turn(
    networks: Networks, turn: Turn, luck: float
) -> tuple[TurnReview, list[ChoiceEvidence]]:
    draw, play = draw_of(networks, turn), play_of(networks, turn)
    after = chances_after(networks, turn.start, turn.end)
    by_draw, by_play = (decision.lost if decision else 0.0 for decision in (draw, play))
    lost = round(min(by_draw + by_play, 1), _DIGITS)
    passed_up_win = any(decision and decision.passed_up_win for decision in (draw, play))
    verdict = verdict_on(turn.start.terms.ruleset, (by_draw, by_play), passed_up_win=passed_up_win)
    better = None
    if verdict not in ("best", "good"):
        if draw and (draw.passed_up_win if passed_up_win else by_draw >= by_play):
            better = advice.better_draw(turn, draw)
        elif play:
            better = advice.better_play(turn, play)

    evidence = []
    if draw and turn.draw:
        evidence.append(_evidence(turn, "draw", draw))
    if play and not turn.timed_out:
        evidence.append(_evidence(turn, "play", play, *_fed(networks, turn, play, after)))
    review = TurnReview(
        round=turn.start.round,
        turn=turn.start.turn,
        seat=turn.seat,
        first_move=turn.first_move,
        chances=_rounded(after),
        luck=luck,
        lost=lost,
        verdict=verdict,
        better=better,
    )
    return review, evidence


def _evidence(
    turn: Turn,
    kind: Literal["draw", "play"],
    decision: Decision,
    fed: int | None = None,
    gain: float = 0.0,
) -> ChoiceEvidence:
    best, *others = decision.options
    alike: dict[Level, bool] = {
        "hard": decision.as_hard_would,
        "expert": decision.made.chance == best.chance,
    }
    return ChoiceEvidence(
        round=turn.start.round,
        turn=turn.start.turn,
        seat=turn.seat,
        kind=kind,
        lost=round(decision.lost, _DIGITS),
        obvious=best.plan.wins or not others or best.chance - others[0].chance > _CLOSE,
        matched=tuple(level for level, same in alike.items() if same),
        could_win=best.plan.wins,
        fed=fed,
        gain=gain,
    )


def _fed(networks: Networks, turn: Turn, play: Decision, after: Floats) -> tuple[int | None, float]:
    """The seat that had the first chance at the discard, and what it gained."""
    start, end = turn.start, turn.end
    if play.discard is None or end.result or end.round != start.round or end.left != start.left:
        return None, 0.0
    state = start
    for move in play.better:
        state, _ = apply_batch(state, turn.seat, [move])
    return end.seat, _rounded(after - chances_after(networks, start, state))[end.seat]


def _rounded(by_seat: Floats) -> tuple[float, ...]:
    return tuple(round(value, _DIGITS) + 0.0 for value in by_seat.tolist())
