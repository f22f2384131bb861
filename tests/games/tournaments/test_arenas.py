from datetime import datetime, timedelta
from unittest.mock import patch
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import inbox
from accounts.models import Player
from common import clock
from common.uptime import heartbeat
from games.play import snapshots
from games.play.snapshots import EARLY_TURNS
from games.tournaments.models import Pairing
from games.tournaments.services import progress, wakeups
from tests.games.tournaments.driver import balances, told

ARENA = {"format": "arena", "minutes": 10, "turn_seconds": 600}


def dawdle(arena, table):
    """Both join, and draw and discard until the game is no longer young."""
    arena.join(table)
    seated, path = arena.seated(table), f"/games/{table['games'][-1]}"
    view = seated[0].get(path)

    def move(**move):
        body = {"version": view["version"], "moves": [move]}
        return seated[view["seat"]].post(f"{path}/moves", body)["game"]

    for _ in range(2 * EARLY_TURNS):
        view = move(type="draw", **{"from": "stock"})
        view = move(type="discard", card=next(card for card in view["hand"] if card != "JK"))


def lose(arena, loser, *, early=False):
    (table,) = [table for table in arena.open_tables() if loser in arena.seated(table)]
    arena.join(table)
    loser.resign(table["games"][-1])
    with patch.object(snapshots, "EARLY_TURNS", EARLY_TURNS if early else 0):
        arena.catch_up()
    return table


def points(arena, *players):
    return [arena.standing(player)["points"] for player in players]


def test_an_arena_from_an_empty_start_to_its_prizes(started, api):
    arena, _ = started(0, **ARENA, entry_fee=100, house_cut=10)
    ada, bo = api.player(), api.player()
    arena.enter(ada, bo)

    for _ in range(3):
        lose(arena, bo)
    arena.wait(1)  # They are too far apart to be paired at once.
    assert (points(arena, ada, bo), arena.standing(ada)["streak"]) == ([8, 0], 3)
    assert [notice["table"] for notice in told(ada, "pairing")] == [1, 2, 3, 4]

    (unfinished,) = arena.open_tables()
    arena.join(unfinished)
    arena.withdraw(bo)
    arena.wait(600)

    assert (arena.status, arena.status_of(bo)) == ("finished", "finished")
    assert (points(arena, ada, bo), balances([ada, bo])) == ([8, 0], [580, 400])
    assert not ada.get(f"/games/{unfinished['games'][0]}/tournament")["counts"]
    arena.check_books()


def test_a_game_well_under_way_at_the_end_is_adjudicated(started):
    arena, players = started(2, **ARENA)
    arena.wait(20)
    dawdle(arena, arena.open_tables()[0])
    arena.wait(585)

    assert (arena.status, sum(points(arena, *players))) == ("finished", 2)


def test_leaving_quickly_pays_neither_player(started):
    arena, (ada, bo) = started(2, **ARENA)
    lose(arena, ada)

    for _ in range(3):
        lose(arena, bo, early=True)

    assert points(arena, ada, bo) == [1, 0]
    assert [sorted(table["score"]) for table in arena.tables()[1:4]] == [[-1, 1], [-1, 0], [0, 0]]


def test_a_pause_keeps_the_game_the_points_and_the_place(started, api):
    arena, (ada, bo) = started(2, **ARENA, entry_fee=100, capacity=2)
    arena.join(arena.open_tables()[0])
    arena.withdraw(ada)
    lose(arena, bo)

    assert arena.open_tables() == []
    assert ada.get(f"{arena.path}/entry")["score"] == {"points": 2, "games": 1, "streak": 1}
    assert arena.enter(api.player(), expect=409)["code"] == "tournament_full"

    arena.enter(ada)
    assert (len(arena.open_tables()), ada.balance()) == (1, 400)

    arena.withdraw(ada)  # From a table that she has not joined.
    bo.post(f"/games/{arena.open_tables()[0]['games'][0]}/join")
    arena.catch_up()
    assert points(arena, ada, bo) == [1, 1]


@pytest.mark.embedded_only
def test_a_no_show_is_paused_and_a_rematch_waits_a_moment(started):
    arena, players = started(4, **ARENA)
    first, second = arena.open_tables()
    arena.join(second)
    arena.play(first)
    assert len(arena.open_tables()) == 1

    arena.wait(6)
    comes, sleeps = arena.seated(again := arena.open_tables()[1])
    assert {comes, sleeps} == set(arena.seated(first))

    arena.join(again, [comes])
    arena.wait(31)
    assert (arena.status_of(sleeps), len(arena.open_tables())) == ("no_show", 1)
    arena.enter(sleeps)
    assert {arena.status_of(player) for player in players} == {"playing"}


def test_a_correction_recounts_the_streaks_and_the_prizes(started):
    arena, (ada, bo) = started(2, **ARENA, entry_fee=100, house_cut=50)
    tables = [lose(arena, bo) for _ in range(3)]

    arena.withdraw(ada)
    arena.correct("replay", tables[0])
    assert (points(arena, ada, bo), arena.open_tables()) == ([4, 0], [])

    arena.wait(600)
    for table in tables[1:]:
        arena.correct("override", table, places=[1 + (p is ada) for p in arena.seated(table)])
    assert (arena.status, points(arena, ada, bo)) == ("finished", [0, 4])
    assert balances([ada, bo]) == [400, 500]
    arena.check_books()


@pytest.mark.embedded_only
def test_the_directors_pause_and_added_time_move_the_end(started):
    arena, _ = started(2, **ARENA)
    end = datetime.fromisoformat(arena.view["ends_at"])

    arena.direct("pause")
    arena.wait(900)
    arena.direct("resume")
    moved = datetime.fromisoformat(arena.direct("add-time", seconds=60)["ends_at"]) - end

    assert (arena.status, round(moved / timedelta(minutes=1))) == ("running", 16)


def test_a_pass_reads_no_history_and_a_large_field_is_ranked_in_batches(started, monkeypatch):
    arena, (ada, bo) = started(2, **ARENA)
    monkeypatch.setattr(wakeups, "LARGE_FIELD", 1)
    monkeypatch.setattr(wakeups, "DELAY_FOR_EACH_ENTRANT", timedelta(seconds=5))
    # Reading any of these would fail.
    Pairing.objects.bulk_create(
        Pairing(tournament_id=arena.id, round=0, number=n, players=[], places=[1]) for n in range(9)
    )

    def statements_of_a_pass():
        (table,) = arena.director.get(f"{arena.path}/pairings?live=true")["results"]
        arena.join(table)
        bo.resign(table["games"][0])
        with CaptureQueriesContext(connection) as statements:
            progress.advance(UUID(arena.id))
        return len(statements)

    assert statements_of_a_pass() == statements_of_a_pass() > 0
    assert (len(told(ada, "pairing")), points(arena, ada)) == (3, [0])
    arena.wait(11)
    assert points(arena, ada) == [1]


@pytest.mark.embedded_only
def test_a_crowd_has_longer_to_join_since_it_is_told_in_waves(started, monkeypatch):
    monkeypatch.setattr(inbox, "CROWD", 1)
    before = clock.now()
    _, (ada, _) = started(2, **ARENA)

    time_to_join = datetime.fromisoformat(told(ada, "pairing")[0]["deadline"]) - before
    assert time_to_join >= timedelta(seconds=30) + inbox.time_to_tell(2) > timedelta(seconds=30)


@pytest.mark.embedded_only
def test_arenas_are_listed_only_when_asked_for(opened, director):
    (arena, _), (swiss, _) = opened(format="arena"), opened()

    def listed(query):
        return [each["id"] for each in director.get(f"/tournaments?{query}")["results"]]

    assert (listed(""), listed("format=arena")) == ([swiss.id], [arena.id])
    assert listed("format=arena,swiss&status=open") == [swiss.id, arena.id]
    assert director.get("/tournaments?format=melee", expect=400)["field"] == "/format"
    assert (arena.view["minutes"], swiss.view["minutes"]) == (60, None)


@pytest.mark.embedded_only
def test_the_desk_and_the_public_page(started, director, client):
    arena, (ada, bo) = started(2, **ARENA)
    for _ in range(2):
        lose(arena, bo)
    arena.withdraw(bo)

    page = client.get(f"{arena.path}?player={ada.name}").text + client.get(arena.path).text

    assert all(words in page for words in ("Time left", "streak of 2", "paused", "Table 3"))


@pytest.mark.embedded_only
def test_a_repeated_ruling_cannot_fall_on_the_next_table(started):
    arena, _ = started(2, **ARENA)
    (table,) = arena.open_tables()

    arena.correct("replay", table)
    arena.correct("replay", table, expect=404)

    assert [each["table"] for each in arena.open_tables()] == [2]


@pytest.mark.embedded_only
def test_pairing_goes_on_after_an_outage_that_outlasted_the_arena(started, workers):
    arena, (_, bo) = started(2, **ARENA)
    arena.join(table := arena.open_tables()[0])
    bo.resign(table["games"][0])

    workers.outage(900)
    arena.catch_up()
    heartbeat.beat()
    arena.wait(1)

    assert [each["table"] for each in arena.open_tables()] == [2]


@pytest.mark.embedded_only
def test_no_fee_is_taken_once_the_time_is_up(started, api):
    arena, _ = started(2, **ARENA | {"minutes": 1}, entry_fee=100)
    arena.join(arena.open_tables()[0])
    arena.direct("add-time", seconds=300, round=1, table=1)
    arena.wait(61)

    assert arena.status == "running"
    assert arena.enter(api.player(), expect=409)["code"] == "entry_closed"


@pytest.mark.embedded_only
def test_the_barred_win_nothing_and_the_reinstated_are_told_to_return(started):
    arena, (ada, bo) = started(2, **ARENA, entry_fee=100)
    lose(arena, bo)
    arena.withdraw(ada)

    wakeups.note_player_barred(Player.objects.get(pk=ada.id), disqualifies=True)
    arena.catch_up()
    assert arena.enter(ada, expect=403)["code"] == "disqualified"

    arena.rule_on("reinstate", ada)
    assert told(ada, "reinstated")[0]["detail"] == "You may enter Saturday again."
    arena.rule_on("disqualify", ada)
    arena.wait(600)
    assert balances([ada, bo]) == [400, 600]


@pytest.mark.embedded_only
@pytest.mark.parametrize("has_paused", [False, True])
def test_one_whom_the_director_withdraws_stays_out_until_reinstated(started, has_paused):
    arena, (ada, bo) = started(2, **ARENA, entry_fee=100)
    lose(arena, bo)
    if has_paused:
        arena.withdraw(ada)

    arena.rule_on("withdraw", ada)
    assert arena.enter(ada, expect=403)["code"] == "withdrawn_by_director"

    arena.rule_on("reinstate", ada)
    arena.enter(ada)
    arena.rule_on("withdraw", ada)
    arena.wait(600)
    assert (arena.status, arena.status_of(ada)) == ("finished", "left_out")
    assert balances([ada, bo]) == [600, 400]
