"""What a request keeps on its way through the quick path and the locked one."""

import asyncio
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Semaphore
from unittest.mock import Mock
from uuid import UUID

import pytest
from asgiref.sync import sync_to_async
from django.db import connection, connections, transaction

from accounts.models import Device
from common.db.batching import DatabaseThreads
from economy.models import Transfer
from games.play import moves, store
from games.rules import Draw
from tests.games.play.small_games import (
    DRAW,
    POSITION,
    RESIGN,
    SUMMON,
    discard,
    invite,
    ready_to_summon,
    types_since,
)

RUN_ON_A_THREAD = DatabaseThreads.run  # The `api` fixture replaces it.


def test_a_token_that_may_not_spend_has_the_free_summon_only(ada, bob):
    mover, view = ready_to_summon(ada, bob)
    Device.objects.update(scopes="read play")

    view = mover.move(view, SUMMON)["game"]

    assert mover.move(view, SUMMON, expect=403)["scope"] == "spend"
    assert mover.balance() == 500


def test_a_summons_payment_is_keyed_by_its_event(ada, bob):
    mover, view = ready_to_summon(ada, bob)

    paid = mover.move(view, SUMMON, SUMMON)["events"][-1]

    assert Transfer.objects.get(kind="summon").key == f"summon:{view['id']}:{paid['seq']}"


def test_only_a_lone_resignation_may_leave_out_the_version(ada, game):
    path = f"/games/{game['id']}/moves"

    for refused in ([DRAW], [DRAW, RESIGN]):
        assert ada.post(path, {"moves": refused}, expect=400)["field"] == "/version"

    first, repeat = (ada.post(path, {"moves": [RESIGN]}) for _ in range(2))
    assert repeat["events"] == first["events"]


def test_a_card_that_does_not_exist_is_pointed_at(ada, game):
    assert ada.move(game, DRAW, discard("99X"), expect=400)["field"] == "/moves/1/card"


def test_no_move_is_taken_before_the_deal(ada, bob):
    assert ada.move(invite(ada, bob), DRAW, expect=409)["code"] == "not_started"


def test_the_game_that_moved_longest_ago_is_forgotten_first(ada, bob, monkeypatch):
    monkeypatch.setattr(moves, "REMEMBERED_GAMES", 2)
    monkeypatch.setattr(moves, "_remembered", OrderedDict())
    games = [ada.start_game("classic", bob, position=POSITION) for _ in range(3)]

    for game in games:
        ada.move(game, DRAW)

    assert list(moves._remembered) == [UUID(game["id"]) for game in games[1:]]


def test_a_late_move_loses_to_the_clock_though_no_worker_has_looked(workers, ada, game):
    workers.wait(game["turn_seconds"] + 5)

    ada.move(game, DRAW, expect=409)

    assert "timeout" in types_since(ada, game)


def test_a_summon_is_charged_though_other_moves_come_before_it(ada, bob):
    view = ada.start_game("rivals", bob, turn_seconds=600)
    mover = ada if view["you"] == view["seat"] else bob

    mover.move(view, {"type": "draw", "from": "discards"}, SUMMON, SUMMON)

    assert mover.balance() == 400


@pytest.mark.postgresql_only
def test_moves_that_one_lock_holds_up_go_on_together(committing_db, ada, bob, monkeypatch):
    games = [ada.start_game("classic", bob, position=POSITION) for _ in range(10)]
    threads, held_up = DatabaseThreads("careful_moves", count=4), Semaphore(0)
    locked_path = Mock(wraps=moves.submit)

    def run(work, *args, **kwargs):
        def work_and_hang_up():
            with closing(connection):
                return work(*args, **kwargs)

        held_up.release()
        return RUN_ON_A_THREAD(threads, work_and_hang_up)

    async def draw_in_each():
        sent = [(UUID(ada.id), UUID(g["id"]), g["version"], [Draw("stock")]) for g in games]
        await asyncio.gather(*(moves.submit_async(*one, may_spend=False) for one in sent))
        await sync_to_async(connections.close_all)()

    threads.run = run
    monkeypatch.setattr(moves, "_careful_threads", threads)
    monkeypatch.setattr(moves, "submit", locked_path)
    with ThreadPoolExecutor(1) as elsewhere:
        with transaction.atomic():
            store.lock_games([UUID(game["id"]) for game in games])
            drawing = elsewhere.submit(asyncio.run, draw_in_each())
            assert all(held_up.acquire(timeout=30) for _ in games)
        drawing.result(timeout=30)

    assert [types_since(ada, game) for game in games] == [["draw"]] * 10
    assert locked_path.call_count == 4
