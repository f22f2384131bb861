from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import deletion
from common import clock
from games.play import interventions, store
from games.play.models import Game
from games.play.workers import packing, settlement
from games.statistics import backlog, counting
from games.statistics.models import Backlog, Performance, Removal, Rivalry, Totals
from harness.client import play_out
from tests.games.play.small_games import POSITION
from tests.games.statistics.recount import assert_statistics_equal_a_recount


def stats(viewer, player, ruleset="classic"):
    rulesets = viewer.get(f"/players/{player.id}/stats")["rulesets"]
    return next(each for each in rulesets if each["ruleset"] == ruleset)


def beat(winner, loser):
    """The game is not yet settled."""
    return UUID(loser.resign(winner.start_game("classic", loser)["id"])["id"])


def play_series(ada, bob, results):
    """`results` are Ada's."""
    games = [beat(*((ada, bob) if result == "w" else (bob, ada))) for result in results]
    settlement.settle(*games)
    return games


def test_records_and_streaks_leave_out_demos_and_games_called_off(api, ada, bob):
    play_series(ada, bob, "wwwl"), play_series(ada, bob, "ww")
    demo = ada.resign(ada.start_game("classic", bob, position=POSITION)["id"])
    declined = ada.post("/games", {"ruleset": "classic", "opponents": [{"open": True}]}, expect=201)
    ada.post(f"/games/{declined['id']}/decline")
    against_the_cpu = ada.resign(ada.start_game("rivals", "easy")["id"])
    settlement.settle(*(UUID(game["id"]) for game in (demo, declined, against_the_cpu)))

    seen = stats(bob, ada)

    assert (seen["games"], seen["wins"], seen["losses"]) == (6, 5, 1)
    assert (seen["streak"], seen["best_streak"]) == (2, 3)
    assert seen["against_you"] == {"wins": 5, "draws": 0, "losses": 1}
    assert stats(ada, bob)["against_you"] == {"wins": 1, "draws": 0, "losses": 5}
    assert stats(api.guest(), ada)["against_you"] == {"wins": 0, "draws": 0, "losses": 0}
    assert (stats(ada, ada)["against_you"], stats(ada, ada, "rivals")["losses"]) == (None, 1)


@pytest.mark.embedded_only
def test_rounds_are_counted_also_after_a_third_player_leaves(api, ada, bob, workers):
    cyd = api.player()
    game = ada.start_game("classic", bob, cyd)
    cyd.resign(game["id"])
    play_out(game["id"], [ada, bob])
    stopped = ada.start_game("rivals", bob)
    interventions.end_now([UUID(stopped["id"])])
    workers.sweep()

    assert assert_statistics_equal_a_recount() == 5
    assert stats(ada, ada, "rivals")["best_round"] < 0
    assert stats(ada, cyd)["best_round"] is None


def test_a_voided_game_is_taken_out_once(api, ada, bob, workers):
    games = play_series(ada, bob, "wwlw")
    staff = api.staff()

    for _ in range(2):
        staff.post(f"/games/{games[2]}/void", {"reason": "Cheating."})
        workers.sweep()

    seen = stats(bob, ada)
    assert (seen["games"], seen["streak"], seen["best_streak"]) == (3, 3, 3)
    assert seen["against_you"] == {"wins": 3, "draws": 0, "losses": 0}
    assert assert_statistics_equal_a_recount() == 6


def test_stored_games_are_counted_behind_those_played_since(api, ada, bob, workers, monkeypatch):
    monkeypatch.setattr(backlog, "BATCH_SIZE", 2)
    stored = play_series(ada, bob, "wlwwlw")
    packing.pack_settled_games()
    for model in (Totals, Performance, Rivalry):
        model.objects.all().delete()
    Backlog.objects.create(settled_at=clock.now(), game=UUID(int=0))
    play_series(ada, bob, "w")
    api.staff().post(f"/games/{stored[4]}/void", {"reason": "Cheating."})
    assert not ada.get(f"/players/{ada.id}/stats")["complete"]

    while Backlog.objects.exists():
        workers.sweep()

    assert ada.get(f"/players/{ada.id}/stats")["complete"]
    assert (stats(ada, ada)["streak"], assert_statistics_equal_a_recount()) == (4, 12)


@pytest.mark.embedded_only
def test_a_stored_game_that_cannot_be_read_stops_no_other(ada, bob):
    _, damaged, _ = play_series(ada, bob, "wlw")
    for model in (Totals, Performance, Rivalry):
        model.objects.all().delete()
    Backlog.objects.create(settled_at=clock.now(), game=UUID(int=2**128 - 1))
    Game.objects.filter(pk=damaged).update(snapshot=b"damaged")

    while Backlog.objects.exists():
        backlog.count_some()

    assert stats(bob, ada)["against_you"] == {"wins": 2, "draws": 0, "losses": 0}


@pytest.mark.embedded_only
def test_a_voided_game_that_cannot_be_taken_out_stops_no_other(api, ada, bob):
    (damaged,), (sound,) = play_series(api.player(), bob, "w"), play_series(ada, api.player(), "w")
    play_series(api.player(), bob, "w")
    Performance.objects.filter(player=bob.id).update(ruleset="unknown")
    Removal.objects.bulk_create(Removal(game_id=pk) for pk in (damaged, sound))

    counting.remove_voided()

    assert (stats(ada, ada)["games"], Removal.objects.get().pk) == (0, damaged)


@pytest.mark.postgresql_only
def test_games_that_settle_at_once_are_all_counted(committing_db, ada, bob, at_once):
    games = [beat(ada, bob) for _ in range(6)]

    assert at_once(lambda pk=pk: settlement.settle(pk) for pk in games) == [None] * 6

    assert (stats(bob, ada)["streak"], assert_statistics_equal_a_recount()) == (6, 12)


@pytest.mark.embedded_only
def test_more_games_take_no_more_statements(api):
    def statements(count):
        games = store.load_games([beat(api.player(), api.player()) for _ in range(count)])
        with CaptureQueriesContext(connection) as queries:
            counting.count_settled(games)
        return len(queries)

    assert statements(1) == statements(4)


def test_they_are_shown_to_staff_exported_and_erased(ada, bob, admin_as, workers):
    play_series(ada, bob, "w")
    ada.start_game("classic", bob)
    assert "Best streak" in admin_as("support").read(f"/admin/accounts/player/{ada.id}/change/")
    assert [(row["ruleset"], row["wins"]) for row in ada.get("/me/export")["statistics"]] == [
        ("classic", 1)
    ]

    ada.call("DELETE", "/me", expect=204)
    workers.sweep()

    bob.get(f"/players/{ada.id}/stats", expect=404)
    assert stats(bob, bob)["games"] == 2
    assert not Rivalry.objects.exists()
    assert not any(model.objects.filter(player=ada.id).exists() for model in (Totals, Performance))


def test_a_deletion_that_a_settlement_did_not_see_leaves_nothing(ada, bob, workers, monkeypatch):
    game, read_active = beat(ada, bob), counting._active

    def deleted_meanwhile(player_ids):
        active = read_active(player_ids)
        deletion.delete_account(UUID(ada.id), actor_id=None)
        return active

    monkeypatch.setattr(counting, "_active", deleted_meanwhile)
    settlement.settle(game)
    for _ in range(2):
        workers.wait(deletion.STRAGGLERS.seconds + 1)
        workers.sweep("continue_erasures")

    for model in (Totals, Performance):
        assert [str(row.player_id) for row in model.objects.all()] == [bob.id]
    assert not Rivalry.objects.exists()
