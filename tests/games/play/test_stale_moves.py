"""`clock` and `rename` events make no move stale."""

from datetime import timedelta
from uuid import UUID

import msgspec
import pytest

from accounts.models import Player
from games.play import interventions, moves, store
from games.play.models import Game
from games.play.workers import outages
from tests.games.play.small_games import (
    DRAW,
    RESIGN,
    SUMMON,
    discard,
    ready_to_summon,
    types_since,
)


def outage(view):
    outages.give_back(timedelta(seconds=30))


def pause_and_resume(view):
    interventions.pause([UUID(view["id"])])
    interventions.resume([UUID(view["id"])])


def rename(view):
    player = Player.objects.get(pk=view["seats"][1]["player"]["id"])
    player.name += "x"
    player.save()
    interventions.rename_everywhere(player)


@pytest.fixture(params=[outage, pause_and_resume, rename])
def interrupt(request):
    return request.param


@pytest.fixture(params=["unlocked", "locked"])
def path(request, monkeypatch):
    """Leaves only one of the two ways in which a move is accepted, until the test undoes it."""

    async def lose_the_race(change):
        return False

    with monkeypatch.context() as patch:
        if request.param == "locked":
            patch.setattr(store, "save_async", lose_the_race)
        else:
            patch.setattr(moves, "submit", None)
        yield patch


def test_a_move_is_accepted_and_its_repeat_gets_the_first_answer(ada, bob, game, interrupt, path):
    view = ada.move(game, DRAW)["game"]  # This process now remembers the game as it was.
    interrupt(view)
    between = types_since(ada, view)

    first = ada.move(view, discard("2D"))

    assert between
    assert types_since(ada, view) == [*between, "discard"]
    assert [event["seq"] for event in first["events"]] == [first["game"]["version"]]
    path.undo()
    interrupt(view)
    bob.move(first["game"], DRAW)
    assert ada.move(view, discard("2D"))["events"] == first["events"]
    assert ada.move(view, discard("10D"), expect=409)["code"] == "stale_version"


def test_any_other_event_among_them_makes_it_stale(ada, game, interrupt):
    interrupt(game)
    view = ada.move(game, DRAW)["game"]
    interrupt(game)

    assert ada.move(game, discard("2D"), expect=409)["code"] == "stale_version"
    before_the_draw = view | {"version": view["version"] - 1}
    assert ada.move(before_the_draw, discard("2D"), expect=409)["code"] == "stale_version"


def test_it_is_judged_on_the_present_game(ada, game):
    outage(game)
    assert ada.move(game, discard("2D"), expect=422)["code"] == "must_draw_first"

    interventions.pause([UUID(game["id"])])
    assert ada.move(game, DRAW, expect=409)["code"] == "paused"


def test_a_paid_summon_is_charged_once(ada, bob):
    mover, view = ready_to_summon(ada, bob)
    view = mover.move(view, SUMMON)["game"]
    before = mover.balance()
    outage(view)

    first, repeat = (mover.move(view, SUMMON) for _ in range(2))

    assert (repeat["events"], mover.balance()) == (first["events"], before - 100)


def test_a_resignation_with_a_version(bob, game):
    outage(game)

    first, repeat = (bob.move(game, RESIGN) for _ in range(2))

    assert (repeat["events"], repeat["game"]["status"]) == (first["events"], "finished")


def test_a_game_stored_by_the_first_release_carries_on(ada, game):
    row = Game.objects.get(pk=game["id"])
    row.snapshot = msgspec.msgpack.encode(msgspec.msgpack.decode(row.snapshot)[:14])
    row.save()
    outage(game)

    assert ada.move(game, DRAW)["game"]["phase"] == "play"
