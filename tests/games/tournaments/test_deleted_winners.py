"""A deleted account keeps its rank, and its coins go to the places below."""

from uuid import UUID

import pytest

from accounts.deletion import delete_account
from economy import ledger
from economy.shop.models import Ownership


def delete(player):
    delete_account(UUID(player.id), actor_id=None)


def balances(*players):
    return [ledger.balance_of(UUID(player.id)) for player in players]


@pytest.mark.parametrize("terms", [{"rounds": 1}, {"format": "arena", "minutes": 1}])
def test_a_leader_who_is_deleted_before_the_end_wins_nothing(started, staff_with, terms):
    tournament, _ = started(4, entry_fee=100, **terms)
    prize = {"item": "champion", "reason": "A draw"}
    staff_with("support").post(f"{tournament.path}/prize-items", prize)
    first, second = tournament.tables()
    (leader, _), (other, _) = tournament.seated(first), tournament.seated(second)
    tournament.play(first)

    delete(leader)
    tournament.play(second)
    tournament.wait(61)

    assert (tournament.status, tournament.standing(leader)["rank"]) == ("finished", 1)
    assert balances(leader, other) == [400, 800]
    assert [str(each.player_id) for each in Ownership.objects.all()] == [other.id]
    tournament.check_books()


@pytest.mark.parametrize("workers_first", [True, False])
def test_nor_does_one_who_is_deleted_before_the_sign_off(started, workers_first):
    tournament, (winner, second) = started(2, entry_fee=100, prizes_need_sign_off=True)
    tournament.play_out()

    delete(winner)
    if workers_first:
        tournament.catch_up()
        assert [tournament.standing(each)["prize"] for each in (winner, second)] == [0, 200]
    tournament.direct("sign-off")

    assert balances(winner, second) == [400, 600]
    tournament.check_books()


@pytest.mark.embedded_only
def test_with_nobody_left_to_pay_it_is_cancelled(started):
    tournament, players = started(2, entry_fee=100, house_cut=10, prizes_need_sign_off=True)
    tournament.play_out()

    for player in players:
        delete(player)

    assert tournament.direct("sign-off")["status"] == "cancelled"
    tournament.check_books()


@pytest.mark.embedded_only
def test_a_prize_that_was_paid_before_the_deletion_is_not_paid_again(started):
    tournament, (winner, second) = started(2, entry_fee=100)
    tournament.play_out()
    delete(winner)

    (table,) = tournament.tables()
    tournament.correct("override", table, places=table["places"])

    assert balances(winner, second) == [600, 400]
