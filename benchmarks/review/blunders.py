"""Bad choices planted in sound games, and whether the review finds them."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple, get_args

from benchmarks.cpu.figures import mean_of, share
from benchmarks.review.playouts import Playouts
from benchmarks.review.sample import Sample, print_table
from games.cpu import Level, choose_moves
from games.cpu.evaluation.network import shipped
from games.cpu.players.turns import FROM_STOCK, TOP_DISCARD
from games.review import TurnReview, Verdict
from games.review.reviewing import review_turn
from games.review.turns import Step, Turn, turns_of
from games.rules import Discard, Move, apply, view_of

_GAMES = {"classic": 160, "rivals": 240}
_BLUNDER = 0.10
_FINDS: tuple[Verdict, ...] = "mistake", "blunder"
_FOUND = 0.9
# A few play-outs pick the choices that are worth many. Only the many say what one costs.
_FEW = {"classic": 20, "rivals": 8}  # A round's points vary less than a game's result.
_MANY = 120
_BATCH = 20  # The many stop early, after a batch that leaves 0.10 outside their interval.
# In Rivals, ten points of chance are seldom at stake before the last rounds.
_LAST_ROUNDS = 2


class Plant(NamedTuple):
    kind: str
    turn: Turn
    steps: int  # Of the turn, before the choice.
    moves: list[Move]


def measure(sample: Sample) -> Iterator[str]:
    rng = Random(sample.seeds)
    by_verdict: dict[Verdict, list[tuple[float, float]]] = defaultdict(list)
    found: dict[str, list[Verdict]] = defaultdict(list)
    games = [sample.game(("hard", "hard"), n) for n in range(sample.scaled(_GAMES[sample.ruleset]))]
    playouts = Playouts(games, rng)
    for game in games:
        turns = list(turns_of(game))
        late = [turn for turn in turns if turns[-1].start.round - turn.start.round < _LAST_ROUNDS]
        plants = [plant for turn in late for plant in _plants(turn, rng)]
        kind = rng.choice(sorted({plant.kind for plant in plants}))
        plant = rng.choice([plant for plant in plants if plant.kind == kind])
        review, cost = _reviewed(plant), fmean(_costs(plant, playouts, _FEW[sample.ruleset]))
        by_verdict[review.verdict].append((review.lost, cost))
        if cost >= _BLUNDER and _is_blunder(plant, playouts, sample.scaled(_MANY)):
            for name in (kind, "all"):
                found[name].append(review.verdict)

    every = found.pop("all", [])
    hits = [float(verdict in _FINDS) for verdict in every]
    rows = [(name, *_counts(some), "") for name, some in sorted(found.items())]
    if len(every) > 1:
        part, low, high = share(hits, len(every))
        rows.append(("all", *_counts(every), f"{part:.0%} ({low:.0%} to {high:.0%})"))
    print_table(("planted", "blunders", "called an inaccuracy", "found", "share found"), rows)
    print_table(
        ("verdict", "choices", "mean lost", "mean cost in play-outs"),
        (_row(v, by_verdict[v]) for v in get_args(Verdict) if len(by_verdict[v]) > 1),
    )
    if not every or fmean(hits) < _FOUND:
        yield "the blunders found"


def _counts(verdicts: list[Verdict]) -> tuple[int, int, int]:
    return len(verdicts), verdicts.count("inaccuracy"), sum(map(verdicts.count, _FINDS))


def _row(verdict: Verdict, choices: list[tuple[float, float]]) -> tuple[object, ...]:
    cost, margin = mean_of([cost for _, cost in choices])
    lost = fmean([lost for lost, _ in choices])
    return verdict, len(choices), f"{lost:.3f}", f"{cost:.3f} ± {margin:.3f}"


def _plants(turn: Turn, rng: Random) -> Iterator[Plant]:
    assert turn.draw
    if turn.start.discards:
        if turn.draw[1].source == "stock":
            yield Plant("taking a discard for nothing", turn, 0, [TOP_DISCARD])
        else:
            yield Plant("leaving a good discard", turn, 0, [FROM_STOCK])
    drawn = turn.after(1)
    naturals = [card for card in drawn.hand if card != drawn.rules.wild]
    if drawn.owed or not naturals:
        return
    went_out = turn.end.result or turn.end.round != drawn.round
    kind = "not going out" if went_out and drawn.stock else "a discard at random"
    yield Plant(kind, turn, 1, [Discard(rng.choice(naturals))])
    if not went_out and len(laying := _request("easy", turn, 1)) > 1:
        yield Plant("laying at once", turn, 1, laying)


def _request(level: Level, turn: Turn, steps: int) -> list[Move]:
    state = turn.after(steps)
    view = view_of(state, turn.seat)
    return choose_moves(level, state.terms.ruleset, view, turn.seen_after(steps))


def _reviewed(plant: Plant) -> TurnReview:
    """The expert finishes the turn, so that any loss is the plant's or hard's draw's."""
    start, moves = plant.turn.start, plant.moves
    turn = plant.turn._replace(steps=plant.turn.steps[: plant.steps])
    while True:
        for move in moves:
            turn.steps.append(Step(*apply(turn.after(len(turn.steps)), turn.seat, move)))
        if turn.end.result or (turn.end.round, turn.end.turn) != (start.round, start.turn):
            return review_turn(shipped(start.terms.ruleset), turn, luck=0)[0]
        moves = _request("expert", turn, len(turn.steps))


def _is_blunder(plant: Plant, playouts: Playouts, most: int) -> bool:
    costs: list[float] = []
    while True:
        costs += _costs(plant, playouts, min(_BATCH, most))
        cost, margin = mean_of(costs)
        if len(costs) >= most or abs(cost - _BLUNDER) > margin > 0:
            return cost >= _BLUNDER


def _costs(plant: Plant, playouts: Playouts, count: int) -> list[float]:
    turn = plant.turn
    events = turn.history + [event for step in turn.steps[: plant.steps] for event in step.events]
    return playouts.costs(turn.after(plant.steps), events, plant.moves, count)
