"""What every list of ladders reads must not grow with their history."""

import pytest
from django.db import connection

from games.ladders import activity
from games.ladders.models import Ladder, Wait
from tests.games.ladders.ranked import deal


@pytest.mark.postgresql_only
def test_a_quiet_ladders_waits_are_found_without_reading_a_busy_ones(ada, bob, workers):
    deal(ada, bob)
    busy = Wait.objects.values("match_id", "ladder_id", "player_id", "matched_at").first()
    Wait.objects.bulk_create(Wait(**busy, seconds=1, rating_gap=0) for _ in range(5000))
    quiet = Ladder.objects.exclude(pk=busy["ladder_id"]).first()
    sql, _ = activity._latest_waits._compiled

    with connection.cursor() as cursor:
        cursor.execute("ANALYZE ladders_wait")
        cursor.execute(f"SET plan_cache_mode = force_generic_plan; PREPARE latest AS {sql}")
        plan = str(cursor.execute(f"EXPLAIN ANALYZE EXECUTE latest({quiet.pk})").fetchall())
        cursor.execute("DEALLOCATE latest; RESET plan_cache_mode")

    assert "waits_by_ladder" in plan
    assert "Rows Removed" not in plan
