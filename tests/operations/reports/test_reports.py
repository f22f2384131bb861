import re
from uuid import UUID

import pytest

from accounts import players
from accounts.clients.models import ClientApp
from common import clock
from economy import rewards
from economy.models import Policy
from economy.promotions.models import Promotion
from economy.promotions.terms import Terms
from operations.reports import forecast, roll_ups, tables
from tests.economy.promotions.offers import promote
from tests.games.play.small_games import SUMMON, ready_to_summon
from tests.operations.reports import recount

DAY = 24 * 3600
embedded_only = pytest.mark.embedded_only


def play(player):
    player.resign(player.start_game("classic", "easy")["id"])


def test_counting_day_by_day_equals_a_recount(api, workers, ada, bob):
    late = api.player()
    convert = api.client_for(players.create_guest())
    api.guest()
    for days, active in [(0, [ada, bob, late]), (1, [ada, convert]), (6, [bob]), (23, [ada])]:
        workers.wait(days * DAY)
        for player in active:
            play(player)
            roll_ups.refresh()
    players.register(name="convert", password=None, guest_id=UUID(convert.id))
    promote(api.staff(), policy={"daily_reward": 70})
    ada.post("/me/daily-reward", expect=201)
    workers.wait(2 * DAY)

    roll_ups.refresh(seconds=-1)
    assert roll_ups.progress().open_day < clock.now().date() - recount.DAY
    roll_ups.refresh()

    recount.check_every_report()
    scope = recount.Raw(None).scope
    assert [row[1:] for row in tables.retention(scope).rows if row[1]] == [[5, 40.0, 20.0, 20.0]]
    assert tables.actives(scope).rows[-1][3] == 2


def test_a_forecast_replays_what_players_did(api, workers, ada, bob):
    for _ in range(2):
        workers.wait(DAY)
        ada.post("/me/daily-reward", expect=201)
        roll_ups.refresh()
    rewards.grant_ranked_wins([(UUID(bob.id), UUID(int=1))])
    mover, view = ready_to_summon(ada, bob)
    mover.move(view, SUMMON, SUMMON, SUMMON)
    bob.post("/shop/jester/purchase", {"price": 200}, expect=201)
    amounts = {"welcome_grant": 1, "streak_bonus": 0, "ranked_win_reward": 7, "summon_price": 10}
    usual, other = Terms(Policy()), Terms(Policy(**amounts), [Promotion(item_discount=50)])

    lines = {line.kind: (line.happened, line.forecast) for line in forecast.forecast(usual, other)}

    assert lines == {
        "welcome": (1000, 2),
        "daily_reward": (110, 100),
        "ranked_win": (20, 7),
        "summon": (300, 30),
        "item": (200, 100),
    }
    # Going back to the terms that did hold replays every kind, and must give what happened.
    assert all(line.forecast == line.happened for line in forecast.forecast(other, usual))
    recount.check_the_forecast()


@embedded_only
def test_previews_show_the_forecast_and_its_assumption(admin_as, ada):
    staff = admin_as("economist")
    weekend = {"name": "A", "starts_at": "2060-01-01T00:00", "ends_at": "2060-01-04T00:00"}
    policy = {name: getattr(Policy(), name) for name in ("daily_reward", "streak_bonus")}
    policy |= {"streak_days": 7, "ranked_win_reward": 20, "summon_price": 100}

    for path, form, figures in [
        ("change-policy", policy, ["1,000", "1,200", "+200"]),
        ("schedule-promotion", weekend | {"time_zone": "UTC"}, ["1,000", "1,200", "+200", "+20"]),
    ]:
        text = staff.post(f"/admin/{path}/", form | {"welcome_grant": 600, "reason": "More"}).text
        row = text.partition("All coins issued")[2].partition("</tr>")[0]
        assert re.findall(r">([+\d,]+)<", row) == figures
        assert "It assumes that players do just what they did" in text


@embedded_only
def test_pages_and_exports_keep_text_as_text(api, admin_as, ada):
    staff = admin_as("economist")
    assert "has yet to count" in staff.read("/admin/player-reports/")
    ClientApp.objects.filter(pk="built-in").update(name="=App")
    promote(api.staff(), name="=<b>Sale")
    roll_ups.refresh()

    assert "=&lt;b&gt;Sale" in staff.read("/admin/coin-reports/", app="(none)")
    export = staff.get("/admin/export-report/", {"report": "promotions", "app": "built-in"})
    assert "'=App,'=<b>Sale,During" in export.getvalue().decode().replace('"', "")
    for query in ({"app": "nothing"}, {"report": "nothing"}, {"first": "soon"}):
        assert staff.get("/admin/export-report/", query).status_code in (302, 400)
