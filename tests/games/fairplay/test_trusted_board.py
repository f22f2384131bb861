"""What a place on the board takes, with accounts that are as new as they really are."""

from datetime import timedelta
from importlib import import_module
from itertools import combinations
from uuid import UUID

import pytest
from django.apps import apps
from django.core.management import call_command

from common.admin import url_of
from games.fairplay import verdicts
from games.fairplay.admin.cases import CloseFlag
from games.fairplay.models import Flag
from games.ladders.boards import board, rewards, seasons
from games.ladders.models import Season, Standing
from games.ladders.queueing import matchmaking
from games.ladders.rating import voiding
from games.ladders.selectors import ladder_named, season_of
from games.play import interventions
from games.play.workers import settlement
from tests.fixtures.staff import appoint
from tests.games.ladders import ranked
from tests.games.ladders.ranked import news, standing

DAY = timedelta(days=1).total_seconds()


@pytest.fixture
def established():
    """Overrides the fixture by which no account is new."""


@pytest.fixture
def play_out(monkeypatch):
    """`play_out(winner, loser)` is a game that nobody leaves."""

    def play(winner, loser):
        game_id = ranked.deal(winner, loser, slug="classic")
        best = sorted(winner.view(game_id)["hand"])
        score = "games.rules.rulesets.RuleSet.hand_score"
        monkeypatch.setattr(score, lambda _, hand: 1 if sorted(hand) == best else 50)
        interventions.end_now([UUID(game_id)])
        settlement.settle(UUID(game_id))
        return UUID(game_id)

    return play


@pytest.fixture(autouse=True)
def rewards_wait_for_no_review(monkeypatch):
    monkeypatch.setattr("games.fairplay.screening.screenings.LONGEST_WAIT_FOR_REWARDS", timedelta())


def close_season(slug="rivals"):
    seasons.close_early(season_of(slug), actor_id=None, reason="Test")
    rewards.pay_due_rewards()


def flag(*players, kind="stalling"):
    made = Flag.objects.create(kind=kind)
    made.players.add(*(player.id for player in players))
    return made


def test_five_instant_resignations_by_a_second_account_earn_nothing(ada, bob, workers):
    for _ in range(5):
        ranked.play(ada, bob)
    workers.sweep("examine_evidence")

    mine = standing(ada)
    assert (mine["rating"], mine["games"], mine["wins"]) == (1713, 5, 5)
    assert (mine["rank"], mine["tier"], mine["provisional"]) == (None, None, True)
    assert (mine["placement_games_left"], mine["opponents_needed"]) == (5, 3)
    assert all(line["handed_over"] for line in ranked.history(ada) + news(ada, "game_rated"))
    assert ada.get("/ladders/rivals/standings")["results"] == []
    assert Flag.objects.filter(players=ada.id).exists()
    close_season()
    assert (ada.balance(), bob.balance()) == (500, 500)


@pytest.mark.embedded_only
def test_an_account_is_new_until_it_is_a_week_old_and_has_won(api, ada, bob, workers):
    idle = api.player()
    ranked.play(bob, api.player(), slug="classic")
    ranked.play(ada, bob)
    workers.wait(7 * DAY)
    ranked.play(ada, idle)
    ranked.play(ada, bob)

    assert [line["handed_over"] for line in ranked.history(ada)] == [True, True, False]
    assert (ada.balance(), standing(ada)["placement_games_left"]) == (520, 4)


@pytest.mark.embedded_only
def test_a_new_account_that_leaves_a_larger_table_spoils_it_for_nobody_else(api):
    players = [api.player() for _ in range(4)]
    game_id = UUID(ranked.deal(*players))
    players[3].resign(game_id)
    interventions.end_now([game_id])
    settlement.settle(game_id)

    assert [standing(p, "classic-4")["opponents_needed"] for p in players] == [1, 1, 1, 3]


def test_a_rank_takes_three_opponents_whose_games_still_stand(api, ada, bob, play_out):
    def shown():
        ranked.check_tallies()
        mine = standing(ada, "classic")
        board.relist(ladder_named("classic").pk)
        assert standing(ada, "classic") == mine
        return mine["rank"], mine["provisional"], mine["placement_games_left"]

    for pair in [(ada, bob), (bob, ada)] * 2 + [(ada, api.player())]:
        play_out(*pair)
    assert shown() == (None, True, 1)
    last = play_out(ada, api.player())
    assert shown() == (1, False, 0)
    voiding.void_game(last)
    assert shown() == (None, True, 1)


@pytest.mark.embedded_only
def test_six_friends_get_a_board_and_its_rewards_on_their_first_evening(api, play_out):
    friends = [api.player() for _ in range(6)]
    for pair in combinations(friends, 2):
        play_out(*pair)
    close_season("classic")

    final = friends[0].get("/ladders/classic/standings?season=1")["results"]
    assert len(final) == 6
    assert all(line["reward"] and not line["provisional"] for line in final)


@pytest.mark.embedded_only
def test_losing_on_purpose_in_a_seasons_last_moment_is_caught_before_the_payout(api, ada, play_out):
    for _ in range(5):
        play_out(ada, api.player())
    before = ada.balance()

    close_season("classic")

    assert [n["coins"] for n in news(ada, "season_reward_held")] == [2250]
    assert (ada.balance(), Flag.objects.get().kind) == (before, "feeding")


def test_a_token_win_does_not_make_a_throwaway_an_opponent(api, ada, bob, play_out):
    throwaways = [api.player() for _ in range(3)]
    for throwaway in throwaways:
        play_out(throwaway, bob)
    for throwaway in throwaways * 2:
        play_out(ada, throwaway)

    close_season("classic")

    assert (len(news(ada, "season_reward_held")), Flag.objects.get().kind) == (1, "feeding")


def test_an_upgrade_keeps_the_ranks_that_were_earned_before_it(api, bob):
    placed, unplaced = map(api.client_for, ranked.fill_board([1700, 1600]))
    Standing.objects.filter(player=unplaced.id).update(games=4)
    upgrade = import_module("games.ladders.migrations.0004_trusted_board")
    upgrade.ask_the_unplaced_for_opponents(apps, None)

    board.relist(ladder_named("rivals").pk)
    voiding.void_game(UUID(ranked.play(placed, bob)))

    shown = [(standing(p)["rank"], standing(p)["provisional"]) for p in (placed, unplaced)]
    assert shown == [(1, False), (None, True)]


def test_the_ready_check_says_whether_the_game_is_rated_and_that_holds(api, ada, bob, workers):
    for _ in range(5):
        game_id = ranked.match(ada, bob)
        assert [p.view(game_id)["rated"] for p in (ada, bob, api.guest())] == [True, True, False]
        for player in (ada, bob):
            player.post(f"/games/{game_id}/join")
        bob.resign(game_id)  # None is settled yet.

    game_id = ranked.match(ada, bob)
    assert (ada.view(game_id)["status"], ada.view(game_id)["rated"]) == ("waiting", False)
    for player in (ada, bob):
        player.post(f"/games/{game_id}/join")
    workers.wait(2 * DAY)
    interventions.end_now([UUID(game_id)])
    settlement.settle_due_games()

    assert [notice["rated"] for notice in news(ada, "game_rated")] == [True] * 5 + [False]
    assert ada.start_game("classic", "easy")["rated"] is False


def test_the_queue_prefers_an_opponent_against_whom_the_game_is_rated(api, ada, bob):
    for _ in range(5):
        ranked.play(ada, bob, slug="classic")
    stranger = api.player()
    for player in (ada, bob):
        ranked.play(stranger, player, slug="classic")
    ranked.play(stranger, api.player())  # Now only the stranger's rating here is not 1500.
    for player in (ada, bob, stranger):
        ranked.queue(player)

    matchmaking.run_pass()

    assert stranger.view(ranked.ticket(stranger)["game"])["rated"]


@pytest.fixture
def held(api, monkeypatch):
    """The best two of three are under one open flag when their season ends."""
    monkeypatch.setattr(rewards, "PAID_AT_ONCE", 1)
    players = [api.client_for(player) for player in ranked.fill_board([1500, 1450, 1450])]
    case = flag(*players[:2])
    close_season()
    return case, players


def balances(players):
    call_command("check_books")
    paid = [player.balance() for player in players]
    assert Season.objects.get(ladder__slug="rivals", number=1).coins_paid == sum(paid)
    return paid


def test_a_held_reward_is_its_players_secret_and_is_paid_after_fourteen_days(held, workers):
    _, players = held
    (notice,) = news(players[0], "season_reward_held")
    assert standing(players[0], query="?season=1")["reward_held_until"] == notice["until"]
    public = players[2].get("/ladders/rivals/standings?season=1")["results"]
    assert {line["reward_held_until"] for line in public} == {None}
    workers.wait_and_sweep(14 * DAY - 60)
    assert balances(players) == [0, 0, 1000]

    workers.wait_and_sweep(61)
    workers.sweep()

    assert balances(players) == [2000, 1000, 1000]
    assert standing(players[0], query="?season=1")["reward_held_until"] is None


def test_a_dismissal_pays_whoever_has_no_other_flag(held):
    case, players = held
    other, moderator = flag(players[1]), appoint("moderator")

    verdicts.close(case, staff=moderator, upheld=False, reason="Chance.")
    assert balances(players) == [2000, 0, 1000]
    verdicts.close(other, staff=moderator, upheld=False, reason="A bad line.")
    assert balances(players) == [2000, 1000, 1000]


def test_an_upheld_flag_costs_the_reward_of_all_but_the_innocent(held, admin_as, workers):
    (case, players), moderator = held, admin_as("moderator")
    assert "Season rewards that are held" in moderator.read(url_of(case))
    assert moderator.read(url_of(Flag))
    assert "2,000 held" in admin_as("economist").read(url_of(season_of("rivals", 1)))

    fields = {"verdict": "upheld", "reason": "Provoked.", "innocent": [players[1].id]}
    assert moderator.act(CloseFlag.url(case), **fields).status_code == 302
    workers.wait_and_sweep(15 * DAY)

    assert balances(players) == [0, 1000, 1000]
    assert [notice["coins"] for notice in news(players[0], "season_reward_withheld")] == [2000]


@pytest.mark.postgresql_only
def test_a_verdict_that_races_the_payout_is_not_missed(committing_db, api, at_once):
    players = [api.client_for(player) for player in ranked.fill_board([1500, 1450])]
    cases, moderator = [flag(*players), flag(*players)], appoint("moderator")
    seasons.close_early(season_of("rivals"), actor_id=None, reason="Test")

    def dismissal(case):
        return lambda: verdicts.close(case, staff=moderator, upheld=False, reason="Chance.")

    assert at_once([rewards.pay_due_rewards, *map(dismissal, cases)] * 2) == [None] * 6
    assert balances(players) == [2000, 1000]
