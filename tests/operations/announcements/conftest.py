import pytest

from economy.books import find_faults


@pytest.fixture
def support(staff_with):
    yield staff_with("support")
    assert list(find_faults()) == []
