from datetime import datetime
from uuid import UUID

import pytest
from django.core.management import call_command

from accounts.deletion import delete_account
from common import clock
from common.models import AuditEntry
from economy import ledger
from economy.shop.models import Item, Ownership
from games.ladders.boards import rewards, seasons
from games.ladders.models import RankReward, Season, Tier
from games.ladders.selectors import season_of
from games.play.workers import settlement
from tests.games.ladders.ranked import (
    deal,
    fill_board,
    finish,
    history,
    news,
    play,
    standing,
)

RATINGS = [1900, 1800, 1800, 1800, 1600, 1500, 1500, 1500, 1500, 1500, 1500, 1450, 1300]
# For the rank, and for the tier. Three share second place, and six share sixth.
REWARDS = [2000 + 500, *[1000 + 250] * 3, 500 + 100, *[500] * 6, 0, 0]


def seconds_left():
    return (season_of("rivals").ends_at - clock.now()).total_seconds()


def balances(players):
    return [ledger.balance_of(player.id) for player in players]


def test_a_season_rolls_over_by_itself(api, workers):
    players = fill_board(RATINGS)
    best = api.client_for(players[0])
    final = best.get("/ladders/rivals/standings")["results"]

    workers.wait_and_sweep(seconds_left() + 1)
    Tier.objects.all().delete()
    workers.sweep()

    assert balances(players) == REWARDS
    assert [(e["rank"], e["coins"]) for e in news(best, "season_reward")] == [(1, 2500)]
    second, first = best.get("/ladders/rivals/seasons")["results"]
    assert (first["status"], second["status"]) == ("closed", "running")
    assert second["starts_at"] == first["ends_at"]
    past = best.get("/ladders/rivals/standings?season=1")["results"]
    for field in ("rank", "player", "rating", "tier"):
        assert [row[field] for row in past] == [row[field] for row in final]
    assert standing(best, query="?season=1")["reward"] == 2500
    assert best.get("/ladders/rivals/standings")["results"] == []
    now = standing(best)
    assert (now["season"], now["rating"], now["rank"], now["games"]) == (2, 1800, None, 0)
    assert now["sigma"] >= 5
    standing(api.player(), query="?season=1", expect=404)


@pytest.mark.embedded_only
@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_deleted_player_is_paid_nothing(workers, is_frozen):
    deleted, other = fill_board([1900, 1800])
    RankReward.objects.update(item=Item.objects.get(slug="champion"))
    if is_frozen:
        seasons.close_early(season_of("rivals"), actor_id=None, reason="Test")

    delete_account(deleted.id, actor_id=None)
    workers.wait_and_sweep(seconds_left() + 1)
    rewards.pay_due_rewards()

    assert balances([deleted, other]) == [0, 1250 if is_frozen else 2250]
    assert [each.player_id for each in Ownership.objects.all()] == [other.id]


def test_the_reset_is_a_line_of_the_history(ada, bob, workers):
    play(ada, bob)
    workers.wait_and_sweep(seconds_left() + 1)
    shown = standing(ada)["rating"]

    play(ada, bob)

    _, reset, game = history(ada)
    assert (reset["reason"], reset["before"]["rating"]) == ("reset", 1566)
    assert reset["after"]["rating"] == game["before"]["rating"] == shown == 1549


@pytest.mark.parametrize("rollover_first", [True, False])
def test_a_game_counts_in_the_season_in_which_it_ends(four, workers, rollover_first):
    workers.wait(seconds_left() - 30)
    finish(*four[:2])
    straddling = deal(*four[2:])
    workers.wait(31)
    four[3].resign(straddling)

    if rollover_first:
        workers.sweep("roll_seasons_over")
    workers.sweep("settle_games")

    assert [[line["season"] for line in history(p)] for p in four] == [[1], [1], [2], [2]]


def test_a_payout_that_dies_half_way_is_finished_by_the_next(api, monkeypatch):
    players = fill_board(RATINGS)
    monkeypatch.setattr(rewards, "PAID_AT_ONCE", 3)
    seasons.close_early(season_of("rivals"), actor_id=None, reason="Test")
    pay = rewards._payment

    with monkeypatch.context() as broken:
        broken.setattr(rewards, "_payment", lambda s, e: 1 / 0 if e.rank == 5 else pay(s, e))
        rewards.pay_due_rewards()
    assert balances(players) == [*REWARDS[:3], *[0] * 10]
    RankReward.objects.update(reward=1)
    rewards.pay_due_rewards()
    rewards.pay_due_rewards()

    assert balances(players) == REWARDS
    assert season_of("rivals", 1).coins_paid == sum(REWARDS)
    call_command("check_books")


def test_a_tier_is_paid_though_the_one_above_it_is_not(api, monkeypatch):
    players = fill_board([1900, 1800, 1500, 1300])
    RankReward.objects.all().delete()
    Tier.objects.update(reward=0)
    Tier.objects.filter(name="Silver").update(reward=7)
    monkeypatch.setattr(rewards, "PAID_AT_ONCE", 1)

    seasons.close_early(season_of("rivals"), actor_id=None, reason="Test")
    rewards.pay_due_rewards()

    assert balances(players) == [0, 0, 7, 0]


def test_closing_early_twice_closes_one_season_after_its_last_game(ada, bob, workers):
    season, game_id = season_of("rivals"), finish(ada, bob)

    for _ in range(2):
        seasons.close_early(season, actor_id=None, reason="Test")
    settlement.settle(UUID(game_id))
    workers.sweep()
    seasons.close_early(season, actor_id=None, reason="Test")

    assert (season_of("rivals").number, history(ada)[0]["season"]) == (2, 1)
    assert AuditEntry.objects.filter(action="close_season").count() == 1


def test_a_server_that_was_off_for_a_year_starts_one_whole_season(ada, workers):
    workers.wait_and_sweep(365 * 24 * 3600)
    workers.sweep()

    ladder = ada.get("/ladders/rivals")
    assert (datetime.fromisoformat(ladder["season_ends_at"]) - clock.now()).days == 89
    assert Season.objects.filter(ladder__slug="rivals").count() == 2


def test_items_are_paid_for_a_rank_and_for_a_tier_even_with_no_coins(api, monkeypatch):
    players = fill_board(RATINGS)
    monkeypatch.setattr(rewards, "PAID_AT_ONCE", 3)
    RankReward.objects.filter(down_to_rank=1).update(item=Item.objects.get(slug="champion"))
    Tier.objects.filter(name="Bronze").update(item=Item.objects.get(slug="claret"))
    seasons.close_early(season_of("rivals"), actor_id=None, reason="Test")

    rewards.pay_due_rewards()

    won = set(Ownership.objects.values_list("player", "item__slug"))
    assert won == {(players[0].id, "champion"), (players[-1].id, "claret")}
    (told,) = news(api.client_for(players[-1]), "season_reward")
    assert (told["coins"], told["items"]) == (0, ["claret"])
