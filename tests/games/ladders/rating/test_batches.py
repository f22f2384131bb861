"""Games that are settled together come out just as they would one at a time."""

import re
from contextlib import contextmanager
from functools import partial
from uuid import UUID

import psycopg
import pytest
from django.core.management import call_command
from django.db import transaction

from accounts.models import Inbox
from economy.models import Wallet
from games.fairplay.evidence import examination
from games.ladders.models import Career, Meeting, RatingChange, Season, Standing, Ticket
from games.ladders.selectors import season_of
from games.play.models import Game, Seat
from games.play.workers import settlement
from tests.games.ladders.ranked import check_tallies, finish, match, news, place_after, play


def everything():
    record = ["mu", "sigma", "games", "wins", "draws"]
    line = ["player", "season__number", "match", "reason", "place", "mu_before", "mu_after"]
    board = Standing.objects.order_by("season__ladder", "season__number", "sort_key", "player")
    return [
        list(RatingChange.objects.order_by("id").values_list(*line)),
        list(board.values_list("player", "rating", "sort_key", "is_listed", *record)),
        set(Career.objects.values_list("player", "ladder", "season_number", *record)),
        set(Season.objects.values_list("ladder", "number", "status")),
        set(Meeting.objects.values_list("first", "second", "at")),
        set(Seat.objects.values_list("game", "player", "is_settled", "place", "score")),
        set(Ticket.objects.values_list("player", "match", "goes_first")),
        set(Wallet.objects.values_list("player", "balance")),
        set(Inbox.objects.values_list("player", "last_seq")),
    ]


def settle_both_ways(game_ids):
    with transaction.atomic():
        for game_id in game_ids:
            settlement.settle(UUID(game_id))
        apart = everything()
        transaction.set_rollback(True)
    settlement.settle(*map(UUID, game_ids))
    assert everything() == apart
    check_tallies()


@contextmanager
def counting(monkeypatch):
    """Prepared statements pass Django by, so this counts at psycopg's cursor."""
    statements, execute = [], psycopg.Cursor.execute

    def counted(cursor, sql, *args, **kwargs):
        statements.append(sql)
        return execute(cursor, sql, *args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Cursor, "execute", counted)
        yield statements


def test_ladders_repeats_and_failed_ready_checks_share_a_batch(ada, bob, four):
    place_after(1)
    play(ada, bob)
    games = [finish(bob, ada, slug=slug) for slug in ["rivals", "classic"] * 3]
    games += [finish(*four), finish(four[0], ada), match(four[1], four[2])]
    four[1].post(f"/games/{games[-1]}/decline")

    settle_both_ways(games)

    assert [n["rated"] for n in news(bob, "game_rated")] == [True] * 5 + [False] * 2
    assert [news(player, "match_cancelled")[0]["requeued"] for player in four[1:3]] == [False, True]


def test_a_season_ends_in_the_middle_of_a_batch(ada, bob):
    place_after(1)
    games = [finish(ada, bob), finish(ada, bob), finish(bob, ada)]
    first = season_of("rivals")
    Season.objects.filter(pk=first.pk).update(ends_at=Game.objects.get(pk=games[2]).due_at)

    settle_both_ways(games)

    played = Standing.objects.filter(player=ada.id).values_list("season__number", "games")
    assert dict(played) == {1: 2, 2: 1}


RECORDS = r'"(statistics|feed|watching)_\w+"'


@pytest.mark.postgresql_only
def test_many_games_take_no_more_statements_than_one(api, monkeypatch):
    def statements_for(games):
        for _ in range(games):
            finish(api.player(), api.player())
        with counting(monkeypatch) as statements:
            settlement.settle_due_games()
            examination.examine_new_games()
        for_the_record = [sql for sql in statements if re.search(RECORDS, str(sql))]
        return len(statements) - len(for_the_record), len(for_the_record)

    place_after(1)

    settling, recording = statements_for(1)
    assert statements_for(4) == (settling, recording)
    assert settling in range(20, 41)
    assert recording in range(1, 10)
    assert RatingChange.objects.count() == 10


def test_more_games_than_fit_in_a_batch_are_settled_in_one_sweep(ada, bob, monkeypatch):
    games = [finish(ada, bob) for _ in range(3)]
    oldest_due = settlement._oldest_due
    monkeypatch.setattr(settlement, "BATCH_SIZE", 2)
    monkeypatch.setattr(settlement, "_oldest_due", lambda by: oldest_due(by)[:2])

    settlement.settle_due_games()

    assert [notice["game"] for notice in news(ada, "game_rated")] == games


@pytest.mark.postgresql_only
def test_overlapping_batches_settle_each_game_once(committing_db, four, at_once):
    place_after(1)
    games = [UUID(finish(four[n % 4], four[(n + 1) % 4])) for n in range(8)]
    batches = [games, games[::-1], games[::2], games[1::2], games[3:6]]

    assert at_once(partial(settlement.settle, *batch) for batch in batches) == [None] * 5

    assert [len(news(player, "game_rated")) for player in four] == [4] * 4
    assert [player.balance() for player in four] == [540] * 4
    check_tallies()
    call_command("check_books")
