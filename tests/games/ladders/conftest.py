import pytest


@pytest.fixture
def four(api):
    return [api.player() for _ in range(4)]


@pytest.fixture(autouse=True)
def established(monkeypatch):
    """Resigning is how tests end games. A module about new accounts overrides this."""
    monkeypatch.setattr("games.ladders.rating.scoring.is_new", lambda *_, **__: False)
