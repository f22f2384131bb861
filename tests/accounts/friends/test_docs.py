import json
from pathlib import Path

import pytest

from tests.accounts.auth.test_sign_in_docs import EXCHANGE

GUIDE = Path(__file__).parents[3] / "docs" / "friends.md"


def cut_down(answer, shown):
    """To the fields that the guide shows."""
    if isinstance(shown, dict):
        return {name: cut_down(answer[name], part) for name, part in shown.items()}
    if isinstance(shown, list):
        return [cut_down(*pair) for pair in zip(answer, shown, strict=True)]
    return answer


@pytest.mark.embedded_only
def test_the_guides_examples_run_in_order(ada, bob):
    exchanges = EXCHANGE.findall(GUIDE.read_text().replace("{bob}", bob.id))
    assert len(exchanges) == 7

    for method, path, body, status, shown in exchanges:
        answer = ada.call(method, path, json.loads(body or "null"), expect=int(status))
        assert cut_down(answer, json.loads(shown)) == json.loads(shown)
