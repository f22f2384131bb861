import threading
from collections import Counter
from functools import partial
from itertools import pairwise
from uuid import UUID

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from accounts.blocking import services as blocking
from economy import ledger
from games.ladders.boards import rewards, seasons
from games.ladders.models import Career, Season, Ticket
from games.ladders.queueing import matchmaking, queues, seating
from games.ladders.rating import skill, voiding
from games.ladders.selectors import ladder_named, season_of
from games.play import interventions, store
from games.play.models import Game, Seat
from games.play.workers import settlement
from tests.games.ladders.boards.test_seasons import RATINGS, REWARDS, balances
from tests.games.ladders.ranked import (
    check_tallies,
    deal,
    fill_board,
    finish,
    history,
    place_after,
    play,
    queue,
    ticket,
)


def all_succeed(results):
    assert [result for result in results if isinstance(result, Exception)] == []


@pytest.fixture(autouse=True)
def _committing(committing_db, api, monkeypatch):
    monkeypatch.setattr("common.scheduling.sweeps.Sweep.hurry", lambda self: None)


def test_ten_requests_at_once_make_one_ticket(ada, at_once):
    slugs = ["rivals", "classic"] * 5

    answers = at_once(partial(ada.request, "POST", f"/ladders/{slug}/queue") for slug in slugs)

    assert Counter(answer.status_code for answer in answers) == {200: 5, 409: 5}
    assert len({answer.json()["queued_at"] for answer in answers if answer.is_success}) == 1
    assert Ticket.objects.count() == 1


def test_matchmakers_at_once_never_seat_a_player_twice(at_once, monkeypatch):
    monkeypatch.setattr(matchmaking, "GAMES_A_TRANSACTION", 3)
    ladder = ladder_named("rivals")
    players = fill_board(range(1500, 1520))
    for player in players:
        queues.enqueue(player.id, ladder)

    all_succeed(at_once([partial(matchmaking.match_players, ladder)] * 4))

    assert sorted(Seat.objects.values_list("player", "game")) == sorted(
        Ticket.objects.values_list("player", "match")
    )
    assert Game.objects.count() == 10


@pytest.mark.embedded_only
@pytest.mark.parametrize("meanwhile", ["leaves", "blocks"])
def test_a_table_is_checked_again_before_it_is_seated(ada, bob, monkeypatch, meanwhile):
    queue(ada), queue(bob)
    form_tables = seating.form_tables

    def slowly(*args):
        if meanwhile == "leaves":
            ada.call("DELETE", "/ladders/rivals/queue", expect=204)
        else:
            blocking.block(UUID(ada.id), UUID(bob.id))
        return form_tables(*args)

    monkeypatch.setattr(seating, "form_tables", slowly)
    matchmaking.match_players(ladder_named("rivals"))

    assert ticket(bob)["status"] == "searching"


@pytest.mark.postgresql_only
def test_games_settled_twice_and_together_each_start_from_the_last(api, ada, at_once):
    place_after(1)
    games = [UUID(finish(ada, api.player())) for _ in range(4)]

    all_succeed(at_once(partial(settlement.settle, game_id) for game_id in games * 2))

    lines = history(ada)
    assert len(lines) == 4
    assert all(earlier["after"] == later["before"] for earlier, later in pairwise(lines))
    assert ada.balance() == 500 + 4 * 20
    check_tallies()


@pytest.mark.postgresql_only
def test_a_season_closed_and_paid_by_many_at_once_pays_once(at_once, monkeypatch):
    monkeypatch.setattr(rewards, "PAID_AT_ONCE", 2)
    players, season = fill_board(RATINGS), season_of("rivals")

    def close():
        seasons.close_early(Season.objects.get(pk=season.pk), actor_id=None, reason="Test")
        rewards.pay_due_rewards()

    all_succeed(at_once([close] * 5))

    assert balances(players) == REWARDS
    assert (season_of("rivals").number, season_of("rivals", 1).coins_paid) == (2, sum(REWARDS))
    call_command("check_books")


@pytest.mark.postgresql_only
def test_a_season_does_not_freeze_under_a_settlement(ada, bob, at_once, monkeypatch):
    game_id, season = UUID(finish(ada, bob)), season_of("rivals")
    rating, frozen, rate = threading.Event(), threading.Event(), skill.rate

    def rate_slowly(*args, **kwargs):
        rating.set()
        frozen.wait(0.5)
        return rate(*args, **kwargs)

    def freeze():
        rating.wait(60)
        seasons._roll_over(season)
        on_the_board = season.standings.count()
        frozen.set()
        return on_the_board

    monkeypatch.setattr(skill, "rate", rate_slowly)

    assert at_once([freeze, partial(settlement.settle, game_id)]) == [2, None]


@pytest.mark.postgresql_only
def test_voids_that_race_settlements_leave_no_trace(api, ada, bob, at_once):
    place_after(1)
    games = [UUID(game) for game in (play(ada, bob), finish(bob, ada), finish(ada, bob))]
    acts = [settlement.settle, voiding.void_game, voiding.void_game]

    all_succeed(at_once(partial(act, game_id) for game_id in games for act in acts))

    assert [(c.games, c.skill.rating) for c in Career.objects.all()] == [(0, 1500)] * 2
    assert ada.balance() == bob.balance() == 500
    check_tallies()


@pytest.mark.postgresql_only
@pytest.mark.parametrize("has_ended", [True, False])
def test_a_game_that_is_left_alone_is_not_waited_for(ada, bob, at_once, has_ended):
    """Its holder may be settling it or paying for a summon, and so want what the caller holds."""
    game_id = UUID((finish if has_ended else deal)(ada, bob))

    @transaction.atomic
    def start_a_tournament():
        connection.cursor().execute("SET LOCAL lock_timeout = '1s'")
        queues.remove_from_queues([UUID(ada.id)], "tournament")
        if has_ended:
            interventions.end_now([game_id])

    with transaction.atomic():
        store.lock_games([game_id])
        all_succeed(at_once([start_a_tournament]))


def kill_connection(*_):
    connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")


@pytest.mark.postgresql_only
def test_a_settlement_whose_connection_is_killed_is_done_once(ada, bob, at_once, monkeypatch):
    place_after(1)
    finish(ada, bob)
    with monkeypatch.context() as broken:
        broken.setattr("accounts.inbox.notify", kill_connection)
        at_once([settlement.settle_due_games])
    assert (history(ada), ada.balance()) == ([], 500)

    settlement.settle_due_games()

    assert ([line["after"]["rating"] for line in history(ada)], ada.balance()) == ([1566], 520)
    check_tallies()


@pytest.mark.postgresql_only
def test_a_payout_whose_connection_is_killed_is_finished_by_the_next(at_once, monkeypatch):
    monkeypatch.setattr(rewards, "PAID_AT_ONCE", 3)
    players = fill_board(RATINGS)
    seasons.close_early(season_of("rivals"), actor_id=None, reason="Test")
    post = ledger.post

    def die_at_the_fifth(movements):
        post(movements)
        if any(players[4].id in movement.amounts for movement in movements):
            kill_connection()

    with monkeypatch.context() as broken:
        broken.setattr(ledger, "post", die_at_the_fifth)
        at_once([rewards.pay_due_rewards])
    assert balances(players) == [*REWARDS[:3], *[0] * 10]

    rewards.pay_due_rewards()

    assert balances(players) == REWARDS
