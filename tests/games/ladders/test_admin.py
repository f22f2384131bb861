import pytest

from accounts import players as accounts
from common.admin import url_of
from common.models import AuditEntry
from games.ladders import activity
from games.ladders.admin.activity import LadderActivity
from games.ladders.admin.seasons import CloseSeason
from games.ladders.boards import rewards
from games.ladders.models import Ladder, Season
from games.ladders.selectors import ladder_named, season_of
from tests.games.ladders.boards.test_seasons import RATINGS, REWARDS, balances
from tests.games.ladders.ranked import check_tallies, fill_board, match, play, queue, standing

pytestmark = pytest.mark.embedded_only

FORM = {
    "name": "Threes",
    "slug": "classic-3",
    "ruleset": "classic",
    "seats": 3,
    "turn_seconds": 20,
    "placement_games": 1,
    "season_days": 7,
    "cpu_ceiling": 1550,
    "is_open": "on",
    "tiers-TOTAL_FORMS": 0,
    "tiers-INITIAL_FORMS": 0,
    "rank_rewards-TOTAL_FORMS": 1,
    "rank_rewards-INITIAL_FORMS": 0,
    "rank_rewards-0-down_to_rank": 2,
    "rank_rewards-0-reward": 77,
}


@pytest.fixture
def administrator(admin_as):
    return admin_as("administrator")


def test_a_new_ladder_can_be_played_at_once(administrator, four):
    assert administrator.post(f"{url_of(Ladder)}add/", FORM).status_code == 302

    play(*four[:3], slug="classic-3")

    shown = [standing(player, "classic-3") for player in four[:3]]
    assert [(s["rank"], s["rating"], s["tier"]) for s in shown] == [
        (1, 1632, None),
        (2, 1500, None),
        (3, 1368, None),
    ]
    assert "77" in AuditEntry.objects.get(action="add_ladder").details["to"]["rank_rewards"]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"ruleset": "rivals"}, "Rivals is for 2 players"),
        ({"seats": ""}, "This field is required"),
        ({"slug": "rivals"}, "already exists"),
        ({"season_days": 0}, "greater than or equal to 1"),
        ({"rank_rewards-0-reward": 10**7}, "less than or equal to 50000"),
    ],
)
def test_an_impossible_ladder_is_refused(administrator, wrong, message):
    assert message in administrator.post(f"{url_of(Ladder)}add/", FORM | wrong).text
    assert Ladder.objects.count() == 3


def test_an_edit_places_players_at_once_and_cannot_change_the_game(admin_as, ada, bob):
    play(ada, bob)
    page = url_of(ladder_named("rivals"))
    assert admin_as("support").post(page, FORM).status_code == 403

    assert admin_as("economist").post(page, FORM).status_code == 302

    ladder = ada.get("/ladders/rivals")
    assert (ladder["ruleset"], ladder["seats"], ladder["turn_seconds"]) == ("rivals", 2, 20)
    assert standing(bob)["rank"] == 2
    check_tallies()


def test_the_activity_page_shows_the_queue_the_waits_and_the_ratings(api, admin_as, ada, bob):
    fill_board([1420, 1449, 1560])
    match(ada, bob)
    queue(api.player("cyd"))
    Ladder.objects.update(name="<script>")

    html = admin_as("support").read(LadderActivity.url(ladder_named("rivals")))

    summary = activity.queue_summaries()[0]
    assert (summary.searching, summary.median_gap) == (1, 0)
    assert activity.rating_distribution(season_of("rivals")) == {1400: 2, 1450: 0, 1500: 0, 1550: 1}
    assert list(activity.tier_distribution(season_of("rivals")).values()) == [0, 2, 1, 0, 0]
    assert ">cyd<" in html
    assert "&lt;script&gt;" in html
    assert CloseSeason.title not in html


def test_the_quick_play_page_shows_the_waiting_tables(admin_as, ada):
    ada.post("/quick-play", {"ruleset": "classic", "seats": 3, "turn_seconds": 86_400}, expect=201)

    html = admin_as("support").read("/admin/quick-play/")

    assert all(text in html for text in ("1 of 3", "1 day", "Never"))


def test_closing_a_season_shows_what_it_will_pay_and_pays_that(administrator, admin_as):
    players, season = fill_board(RATINGS), season_of("rivals")
    accounts.rename(players[0].id, "the best", is_forced=False)
    url = CloseSeason.url(season)
    assert admin_as("economist").act(url, reason="Early").status_code == 403

    assert f"{sum(REWARDS):,}" in administrator.post(url, {"reason": "Early"}).text
    assert season_of("rivals") == season
    assert administrator.act(url, reason="Early").status_code == 302
    rewards.pay_due_rewards()

    assert balances(players) == REWARDS
    assert "the best" in administrator.read(url_of(season))
    assert "Rivals, season 2" in administrator.read(url_of(Season))
