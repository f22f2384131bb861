import pytest
from django.db.models import Value

from accounts.models import Player
from common import clock
from common.db.reads import KeyedRead


@pytest.fixture
def ids(api):
    return [Player.objects.get(pk=api.player(name).id).pk for name in ("ada", "bob", "cyd")]


def test_a_filter_on_null_keeps_its_meaning(ids):
    Player.objects.exclude(name="bob").update(deleted_at=clock.now())
    read = KeyedRead(Player.objects.filter(deleted_at__isnull=False).values_list("name"), key="id")

    assert read(ids[:2]) == [("ada",)]


def test_parameters_on_both_sides_of_the_keys_are_kept(ids):
    rows = Player.objects.exclude(name="ada").order_by(Value(1) * 2).values_list("name", Value(7))

    assert KeyedRead(rows, key="id")(ids[:2]) == [("bob", 7)]
