"""The commands that fit and measure the evaluation still run."""

import numpy as np
import pytest

from benchmarks.fitting.stages import QUICK, fit
from benchmarks.review.__main__ import PARTS
from benchmarks.review.sample import Sample
from games.cpu.evaluation.network import shipped
from tests.stack import LONG

RULESETS = ["classic", "rivals"] if LONG else ["classic"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_fitting_is_repeatable_and_makes_networks_like_those_shipped(ruleset, tmp_path):
    first, again = (fit(ruleset, QUICK[ruleset], tmp_path / name) for name in ("first", "again"))

    for made, remade, kept in zip(first, again, shipped(ruleset), strict=True):
        assert all(map(np.array_equal, made.layers, remade.layers))
        assert [layer.shape for layer in made.layers] == [layer.shape for layer in kept.layers]


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("part", PARTS if LONG else ["strength", "calibration"])
def test_the_benchmark_prints_its_figures(ruleset, part, capsys):
    list(PARTS[part](Sample(ruleset, "tests", scale=0)))

    assert "| --- |" in capsys.readouterr().out
