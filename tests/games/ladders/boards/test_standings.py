from random import Random
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.deletion import delete_account
from accounts.models import Player
from accounts.sanctions import services as sanctions
from games.play.workers import settlement
from tests.fixtures.staff import appoint
from tests.games.ladders.ranked import (
    check_tallies,
    deal,
    fill_board,
    place_after,
    play,
    standing,
)

BOARD = "/ladders/rivals/standings"


def ranks(page):
    return [(row["rank"], row["player"]["name"]) for row in page["results"]]


def test_paging_through_many_equals_gives_each_once_with_true_ranks(api):
    ratings = Random(1).choices([-20, 1400, 1500, 1501, 1900], k=40)
    fill_board(ratings)
    reader, url, seen = api.guest(), f"{BOARD}?limit=7", []

    while url:
        page = reader.get(url)
        seen, url = seen + ranks(page), page["next"]

    best_first = sorted(range(40), key=lambda n: -ratings[n])
    assert seen == [(1 + sum(r > ratings[n] for r in ratings), f"rivals-{n}") for n in best_first]
    from_1500 = ranks(reader.get(f"{BOARD}?max_rating=1500"))
    assert from_1500 == seen[sum(rating > 1500 for rating in ratings) :]


def test_around_me(api, ada, bob):
    players = [api.client_for(p) for p in fill_board([1900, 1600, 1500, 1500, 1500, 1300])]

    def around(player, span):
        return ranks(player.get(f"{BOARD}/around-me?span={span}"))

    assert around(players[3], 1) == [(3, "rivals-2"), (3, "rivals-3"), (3, "rivals-4")]
    assert around(players[0], 1) == [(1, "rivals-0"), (2, "rivals-1")]
    assert around(players[5], 100) == ranks(ada.get(BOARD))
    assert around(ada, 1) == []
    play(ada, bob)
    assert around(ada, 1) == [(2, "rivals-1"), (None, "ada"), (3, "rivals-2")]
    assert [standing(p)["tier"] for p in players[:3]] == ["Diamond", "Gold", "Silver"]


def test_a_rank_comes_with_the_last_placement_game(api, ada):
    place_after(2)
    play(ada, api.player())
    assert (standing(ada)["rank"], standing(ada)["placement_games_left"]) == (None, 1)

    play(ada, api.player())

    assert (standing(ada)["rank"], standing(ada)["tier"]) == (1, "Gold")
    assert ranks(ada.get(BOARD)) == [(1, "ada")]


@pytest.mark.parametrize("path", ["", "/me", "/around-me"])
def test_no_look_up_counts_standings_or_queries_for_each_row(api, path):
    reader = api.client_for(fill_board(range(1400, 1430))[15])

    with CaptureQueriesContext(connection) as queries:
        reader.get(BOARD + path)

    assert len(queries) <= 9
    assert not [query for query in queries if "COUNT(" in query["sql"]]


@pytest.mark.parametrize(
    ("query", "status"),
    [("season=2", 404), ("season=0", 400), (f"max_rating={10**30}", 400), ("cursor=x", 400)],
)
def test_bad_queries_are_refused(ada, query, status):
    ada.get(f"{BOARD}?{query}", expect=status)


@pytest.mark.parametrize("fate", ["banned", "deleted"])
def test_the_banned_and_the_deleted_leave_the_board_though_a_game_was_on(ada, bob, fate):
    place_after(1)
    play(ada, bob)
    game_id = deal(ada, bob)
    bob.resign(game_id)

    if fate == "deleted":
        delete_account(UUID(ada.id), actor_id=None)
    else:
        player, staff = Player.objects.get(pk=ada.id), appoint("moderator")
        sanctions.impose(staff=staff, player=player, scope="ranked", reason="Bot", length=None)

    assert ranks(bob.get(BOARD)) == [(1, "bob")]
    settlement.settle(UUID(game_id))
    assert ranks(bob.get(BOARD)) == [(1, "bob")]
    check_tallies()


def test_a_profile_shows_ratings_record_and_public_games_only(api, ada, bob, workers):
    games = [play(ada, bob), play(bob, ada), play(ada, bob, slug="classic")]
    ada.resign(ada.start_game("classic", bob)["id"])
    workers.sweep()
    stranger = api.guest()

    profile = stranger.get(f"/players/{ada.id}")
    past = stranger.get(f"/players/{ada.id}/games")["results"]
    lines = stranger.get(f"/players/{ada.id}/rating-history?ladder=rivals")["results"]

    about = {"id", "name", "guest", "created_at", "avatar", "country"}
    assert set(profile) == about | {"ratings", "misties_bought", "reviewed"}
    records = [(r["ladder"], r["wins"], r["losses"]) for r in profile["ratings"]]
    assert records == [("rivals", 1, 1), ("classic", 1, 0)]
    assert profile["ratings"][0]["standing"] == standing(ada)
    assert [game["id"] for game in past] == games[::-1]
    assert [game["result"]["places"][game["seat"]] for game in past] == [1, 2, 1]
    assert (past[0]["ladder"], past[0]["rating_change"]) == ("classic", 66)
    assert [line["game"] for line in lines] == games[1::-1]
    stranger.get(f"/players/{UUID(int=1)}", expect=404)
