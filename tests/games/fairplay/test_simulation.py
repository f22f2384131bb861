import re
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from games.fairplay.simulation.season import play_season
from games.ladders.rating.simulation import Scenario
from tests.stack import LONG

pytestmark = pytest.mark.embedded_only

DOCS = (Path(__file__).parents[3] / "docs/running-ladders.md").read_text()


@pytest.fixture
def established():
    """Overrides the fixture by which no account is new."""


def test_the_documented_season_pays_no_cheat():
    options, stated = re.search(
        r"\$ meldhouse simulate_ladder (--cheats.*)\n([^`]*)", DOCS
    ).groups()
    output = StringIO()
    call_command("simulate_ladder", *options.split(), stdout=output)

    assert output.getvalue() == stated
    cheats, others = stated.split("\n\n")
    assert (cheats.count(" held "), cheats.count(" paid ")) == (9, 0)
    assert int(others.split()[-1]) <= 1


def test_other_seasons_pay_no_cheat_and_hold_hardly_anyone_honest():
    players = 200 if LONG else 40
    for seed in range(200, 230 if LONG else 201):
        outcome = play_season(Scenario(players=players, seed=seed))

        assert "paid" not in {f.reward for f in (*outcome.cheats.values(), *outcome.throwaways)}
        assert sum(fate.reward == "held" for fate in outcome.honest) <= 1
        assert sum(fate.reward == "paid" for fate in outcome.honest) > players / 2


def test_without_its_detector_losing_on_purpose_would_pay(monkeypatch):
    monkeypatch.setattr("games.fairplay.evidence.feeding.suspicions", lambda *_: ())

    outcome = play_season(Scenario(players=20, games=10))

    assert outcome.cheats["fed by 10, losing on purpose"].reward == "paid"


def test_the_cheats_need_tables_for_two():
    with pytest.raises(CommandError, match="With --cheats, --seats must be 2"):
        call_command("simulate_ladder", "--cheats", "--seats=4")
