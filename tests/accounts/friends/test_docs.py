import json
from pathlib import Path

import pytest

from tests.accounts.auth.test_sign_in_docs import EXCHANGE

DOCS = Path(__file__).parents[3] / "docs"


def cut_down(answer, shown):
    """To the fields that the guide shows."""
    if isinstance(shown, dict):
        return {name: cut_down(answer[name], part) for name, part in shown.items()}
    if isinstance(shown, list):
        return [cut_down(*pair) for pair in zip(answer, shown, strict=True)]
    return answer


@pytest.mark.embedded_only
@pytest.mark.parametrize(("guide", "count"), [("friends.md", 7), ("statistics.md", 2)])
def test_the_guides_examples_run_in_order(ada, bob, guide, count):
    exchanges = EXCHANGE.findall((DOCS / guide).read_text().replace("{bob}", bob.id))
    assert len(exchanges) == count

    for method, path, body, status, shown in exchanges:
        answer = ada.call(method, path, json.loads(body or "null"), expect=int(status))
        assert cut_down(answer, json.loads(shown)) == json.loads(shown)
