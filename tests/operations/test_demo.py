import pytest
from django.core.management import CommandError, call_command

from accounts.models import Player
from common import clock
from economy import books
from economy.models import Transfer
from economy.promotions.models import Promotion
from games import rules
from games.fairplay.models import Flag
from games.ladders.models import Season
from games.play import store
from games.play.models import Game
from games.play.selectors import record_of
from games.tournaments.models import Tournament
from operations.demo import story
from operations.overview.models import Day
from tests.games.statistics.recount import assert_statistics_equal_a_recount
from tests.operations.reports import recount
from tests.stack import LONG


def test_it_refuses_a_database_that_has_a_player(api):
    api.guest()
    with pytest.raises(CommandError, match="already has players"):
        call_command("demo")
    assert Player.objects.count() == 1


def test_stopping_it_leaves_nothing_behind(db, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(story.Town, "claim_daily_rewards", interrupt)
    with pytest.raises(KeyboardInterrupt):
        call_command("demo")
    assert not Player.objects.exists()


@pytest.mark.postgresql_only  # The browser's stories run it on the embedded stack.
def test_it_really_plays(db):
    call_command("demo", small=not LONG)

    finished = Game.objects.filter(status="finished").values_list("pk", flat=True)
    assert len(finished) > 50
    for game in store.load_games(list(finished)):
        rules.verify(record_of(game))
    assert assert_statistics_equal_a_recount() > len(finished)
    assert not list(books.find_faults())
    assert Season.objects.filter(status="closed").exists()
    assert set(Tournament.objects.values_list("status", flat=True)) == {
        "open",
        "running",
        "finished",
    }
    assert set(Flag.objects.values_list("kind", flat=True)) == set(Flag.Kind)
    assert {each.status_at(clock.now()) for each in Promotion.objects.all()} == {
        "ended",
        "running",
        "coming",
    }
    assert Transfer.objects.exclude(promotion=None).exists()
    assert Transfer.objects.filter(kind="gift").exists()
    recount.check_every_report()
    recount.check_the_forecast()
    assert Day.objects.filter(active_players__gt=0).count() >= 3
