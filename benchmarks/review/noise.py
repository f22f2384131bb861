"""The evaluation's own noise: what a review charges an expert that was fitted to other games."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.cpu.figures import percentile
from benchmarks.cpu.matches import play_record, seed_of
from benchmarks.fitting.stages import QUICK, SIZES, Sizes, fit
from benchmarks.review.sample import Sample, print_table
from games.cpu.evaluation.network import shipped
from games.cpu.players.expert import Expert
from games.review.decisions import draw_of, play_of
from games.review.turns import turns_of
from games.review.verdicts import NOISE

# Of the shipped fit's games, to save time. That makes the second expert the noisier of the two.
_SHARE_OF_GAMES = 0.25
_GAMES = {"classic": 250, "rivals": 30}
_COVERED = 0.99


def measure(sample: Sample) -> Iterator[str]:
    ruleset, seeds, losses = sample.ruleset, f"{sample.seeds}/noise", []
    sizes = [round(size * _SHARE_OF_GAMES * sample.scale) for size in SIZES[ruleset]]
    with TemporaryDirectory() as folder:
        second = fit(ruleset, Sizes(*map(max, sizes, QUICK[ruleset])), Path(folder), f"{seeds}/fit")
    players = [Expert(second), *sample.players(["hard"])]
    for number in range(sample.scaled(_GAMES[ruleset])):
        seat = number % 2
        order = players[::-1] if seat else players
        for turn in turns_of(play_record(ruleset, order, seed_of(seeds, ruleset, number))):
            if turn.seat == seat:
                decisions = (weigh(shipped(ruleset), turn) for weigh in (draw_of, play_of))
                losses += [decision.lost for decision in decisions if decision]

    figures = fmean(losses), *(percentile(losses, part) for part in (0.9, 0.95, 0.99))
    beyond = fmean([lost > NOISE[ruleset] for lost in losses])
    print_table(
        ("choices", "mean lost", "90th percentile", "95th", "99th", "called an error"),
        [(len(losses), *(f"{figure:.4f}" for figure in figures), f"{beyond:.1%}")],
    )
    if beyond > 1 - _COVERED:
        yield "the noise"
