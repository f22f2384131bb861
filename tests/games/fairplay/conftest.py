import pytest

from tests.games.ladders.conftest import established  # noqa: F401 (a fixture)


@pytest.fixture
def moderator(staff_with):
    return staff_with("moderator")
