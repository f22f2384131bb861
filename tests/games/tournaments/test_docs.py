"""The defaults and the example in docs/directing.md are true."""

import json
import re
from pathlib import Path

import pytest

from games.tournaments.models import Tournament

pytestmark = pytest.mark.embedded_only

DOC = (Path(__file__).parents[3] / "docs/directing.md").read_text()


def test_the_defaults():
    documented = dict(re.findall(r"^\| `(\w+)`.*? \| (\w+) \|", DOC, re.MULTILINE))
    words = {"None": "none", "True": "on", "False": "off", "[100]": "100"}
    real = {name: str(getattr(Tournament(), name)) for name in documented}

    assert len(documented) == 21
    assert documented == {name: words.get(value, value) for name, value in real.items()}


def test_the_example(api, director):
    for name in ("ada", "grace", "edsger", "barbara"):
        api.player(name)
    answers = []

    for path, body in re.findall(r"^POST (\S+)\n(.+)$", DOC, re.MULTILINE):
        path = path.format(**answers[0]) if answers else path
        answers.append(director.post(path, json.loads(body), expect=200 if answers else 201))

    assert (len(answers), answers[-1]["applied"]) == (4, False)
    assert answers[-1]["standings"][0]["points_after"] == 1
