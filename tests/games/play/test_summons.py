from importlib import import_module

import pytest
from django.apps import apps

from economy.books import find_faults
from economy.models import Transfer
from games.play.models import Seat
from tests.games.play.small_games import POSITION, SUMMON, discard, ready_to_summon, timeless


def test_prices_run_0_100_200_400(api, ada, bob):
    mover, view = ready_to_summon(ada, bob)
    grant = {"amount": 200, "reason": "Enough for a fourth"}
    api.staff().post(f"/players/{mover.id}/adjustments", grant, expect=201)

    paid = []
    for _ in range(4):
        price, before = view["summon_price"], mover.balance()
        view = mover.move(view, SUMMON)["game"]
        paid.append((price, before - mover.balance()))

    assert paid == [(0, 0), (100, 100), (200, 200), (400, 400)]
    assert view["hand"][-4:] == ["M"] * 4
    latest = mover.get("/me/wallet/entries")["results"][0]
    assert (latest["kind"], latest["cause"]) == ("summon", {"type": "game", "id": view["id"]})
    assert list(find_faults()) == []


def test_a_repeat_charges_nothing(ada, bob):
    mover, view = ready_to_summon(ada, bob)

    first, repeat = (mover.move(view, SUMMON, SUMMON) for _ in range(2))

    assert repeat["events"] == first["events"]
    assert mover.balance() == 400


@pytest.mark.parametrize(
    ("moves", "status", "code", "index"),
    [
        pytest.param([SUMMON] * 4, 402, "insufficient_funds", 3, id="the-last-is-too-dear"),
        pytest.param([SUMMON, SUMMON, {"type": "undo"}], 422, "nothing_to_undo", 2, id="illegal"),
    ],
)
def test_a_refused_summon_leaves_no_trace(
    ada, bob, django_capture_on_commit_callbacks, moves, status, code, index
):
    mover, view = ready_to_summon(ada, bob)

    with django_capture_on_commit_callbacks() as wakeups:
        refusal = mover.move(view, *moves, expect=status)

    assert (refusal["code"], refusal["index"]) == (code, index)
    assert timeless(mover.view(view["id"])) == timeless(view)
    assert (mover.balance(), wakeups) == (500, [])
    assert not Transfer.objects.filter(kind="summon").exists()


def test_a_guest_has_the_free_summon_only(api):
    mover, view = ready_to_summon(api.guest(), api.guest())

    view = mover.move(view, SUMMON)["game"]

    assert mover.move(view, SUMMON, discard("M"), expect=402)["index"] == 0


def test_a_demo_game_sells_no_summon(ada, bob):
    game = ada.start_game("rivals", bob, position=POSITION | {"phase": "play"})

    view = ada.move(game, SUMMON)["game"]

    assert (game["summon_price"], view["summon_price"]) == (0, None)
    assert ada.move(view, SUMMON, expect=422)["code"] == "summon_not_allowed"


def test_misties_bought_are_shown_in_the_result_and_on_the_profile(ada, bob, workers):
    mover, view = ready_to_summon(ada, bob)
    mover.move(view, SUMMON, SUMMON, SUMMON)

    seats = mover.resign(view["id"])["seats"]
    workers.sweep("settle_games")

    for player in (ada, bob):
        bought = 2 if player is mover else 0
        (seat,) = (seat for seat in seats if seat["player"]["id"] == player.id)
        assert (
            seat["misties_bought"] == bob.get(f"/players/{player.id}")["misties_bought"] == bought
        )

    Seat.objects.update(misties_bought=0)  # As an upgrade finds them.
    import_module("games.play.migrations.0006_misties_bought").count_from_the_ledger(apps, None)
    assert bob.get(f"/players/{mover.id}")["misties_bought"] == 2
