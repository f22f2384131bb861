"""Correspondence games stay live for weeks, so what runs often must not read them all."""

from uuid import UUID, uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.fairplay.evidence import examination
from games.play import interventions
from games.play.models import Game
from operations.metrics import ServiceState
from operations.overview.admin import home
from tests.games.ladders import ranked
from tests.operations.overview.test_home import stats

DORMANT = 1000
DAY = 24 * 3600


@pytest.fixture
def dormant(ada, bob):
    row = Game.objects.get(pk=ada.start_game("classic", bob, turn_seconds=DAY)["id"])
    columns = {field.attname: getattr(row, field.attname) for field in Game._meta.concrete_fields}
    # With no creator, as in quick play.
    copies = [Game(**columns | {"id": uuid4(), "creator_id": None}) for _ in range(DORMANT)]
    Game.objects.bulk_create(copies)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE play_game")


def games_read_by(work):
    def rows_in(node):
        own = node["Actual Rows"] + node.get("Rows Removed by Filter", 0)
        own *= node["Actual Loops"] * (node.get("Relation Name") == "play_game")
        return own + sum(map(rows_in, node.get("Plans", ())))

    with CaptureQueriesContext(connection) as queries:
        work()
    reads = [q["sql"] for q in queries if q["sql"].startswith("SELECT") and "play_game" in q["sql"]]
    assert reads
    with connection.cursor() as cursor:
        plans = [
            cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}").fetchone() for sql in reads
        ]
    return sum(rows_in(plan[0][0]["Plan"]) for plan in plans)


@pytest.mark.postgresql_only
def test_few_of_them_are_read(dormant, ada, admin_as, monkeypatch):
    monkeypatch.setattr(home, "LARGEST_COUNT", 10)
    support = admin_as("support")
    position = {"hands": [["5H", "6H", "KD"], ["2C", "9S"]]}
    ada.start_game("classic", "easy", mode="demo", position=position)

    assert games_read_by(lambda: support.read("/admin/")) < DORMANT / 10
    assert games_read_by(lambda: list(ServiceState().collect())) < DORMANT / 10
    assert games_read_by(examination.examine_positions) < DORMANT / 10


def test_a_paused_table_is_counted_and_correspondence_is_not(api, ada, bob, admin_as, workers):
    interventions.pause([UUID(ranked.deal(api.player(), api.player()))])
    ada.start_game("classic", bob, turn_seconds=3600)

    assert stats(admin_as("support").read("/admin/"))["Players at tables"] == "2"
