"""The examples in docs/promotions.md and docs/announcements.md work."""

import json
from pathlib import Path

import pytest

from tests.games.rules.test_docs import code_blocks

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.embedded_only
@pytest.mark.parametrize("subject", ["promotions", "announcements"])
def test_the_example(staff_with, subject):
    (example,) = code_blocks((DOCS / f"{subject}.md").read_text(encoding="utf-8"), "json")

    staff_with("economist").post(f"/{subject}", json.loads(example), expect=201)
