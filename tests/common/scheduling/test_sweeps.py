from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from common.scheduling import beat
from common.scheduling.beat import LOOK_SECONDS, Scheduler
from common.scheduling.sweeps import all_sweeps, beat_schedule
from config.celery import app
from tests.games.play.small_games import POSITION


@pytest.fixture
def ticks_in(db, monkeypatch):
    """The names for which beat's looks tick, in so many seconds."""
    scheduler, ticks = Scheduler(app, lazy=True), []
    scheduler.merge_inplace(beat_schedule())
    scheduler.producer = None
    monkeypatch.setattr(scheduler, "apply_entry", lambda entry, producer: ticks.append(entry.name))

    def look_for(seconds):
        ticks.clear()
        for _ in range(round(seconds / LOOK_SECONDS)):
            scheduler.look()
        return [name.rpartition(".")[2] for name in ticks]

    return look_for


def test_with_nothing_due_beat_asks_once_a_look_and_sends_nothing(
    ticks_in, ada, bob, workers, django_assert_max_num_queries
):
    ada.start_game("classic", bob, position=POSITION)
    workers.sweep("examine_positions")

    with django_assert_max_num_queries(10 / LOOK_SECONDS + 1):  # One reads the database's clock.
        assert ticks_in(10) == []


def test_an_idle_service_gets_under_two_messages_a_second():
    intervals = [entry["schedule"] for entry in beat_schedule().values()]

    assert sum(1 / each for each in intervals if isinstance(each, int | float)) < 2


def test_a_sweep_with_work_is_ticked_at_its_own_pace_until_it_is_done(ticks_in, ada, bob, workers):
    ada.start_game("classic", bob, position=POSITION)
    ada.start_game("classic", "normal", position=POSITION | {"seat": 1})
    workers.sweep("examine_positions")
    assert ticks_in(2) == ["play_cpu_turns"] * 8

    workers.sweep("play_cpu_turns")
    workers.wait(46)
    assert ticks_in(2) == ["expire_deadlines"] * 8

    workers.sweep("expire_deadlines")
    assert "expire_deadlines" not in ticks_in(2)


def test_a_look_that_fails_ticks_for_every_sweep(ticks_in, monkeypatch):
    def fail(sweeps):
        raise OperationalError

    monkeypatch.setattr(beat, "_look_for", fail)
    monkeypatch.setattr(beat, "connection", Mock())  # Closing would end the test's transaction.

    assert set(ticks_in(10)) == {each.work.__name__ for each in all_sweeps().values() if each.when}


def test_the_cpu_reads_for_many_games_at_once(ada, workers):
    games = [ada.start_game("classic", "hard", position=POSITION | {"seat": 1}) for _ in range(3)]

    with CaptureQueriesContext(connection) as queries:
        workers.sweep("play_cpu_turns")

    assert sum('FROM "play_storedstep"' in query["sql"] for query in queries) == 1
    assert all(ada.view(game["id"])["version"] > game["version"] for game in games)


def test_every_sweep_is_due_when_beat_starts_however_rare_it_is():
    scheduler = Scheduler(app, lazy=True)

    scheduler.merge_inplace(beat_schedule())

    due = {name for name, entry in scheduler.schedule.items() if entry.is_due().is_due}
    assert due == set(all_sweeps())


def test_no_message_expires_by_the_clock_of_its_sender():
    assert not any("expires" in entry["options"] for entry in beat_schedule().values())


def test_ticks_that_piled_up_run_a_sweep_once_but_a_hurry_always_does(db, monkeypatch):
    sweep, runs = all_sweeps()["common.tasks.forget_old_answers"], []
    monkeypatch.setattr(sweep, "work", lambda: runs.append(True))
    monkeypatch.setattr(sweep, "_next_tick_at", 0.0)

    for _ in range(100):
        sweep.task(**beat_schedule()[sweep.name]["kwargs"])
    assert len(runs) == 1

    sweep.task()
    assert len(runs) == 2
