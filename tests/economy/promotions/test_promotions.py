from datetime import UTC, datetime
from uuid import UUID

import pytest
from django.db.models import Sum

from common import clock
from common.models import AuditEntry
from economy import rewards
from economy.models import Transfer
from economy.promotions import services
from economy.promotions.models import Promotion
from economy.promotions.terms import terms_at
from economy.shop.models import Item
from economy.shop.prices import present_prices
from tests.economy.promotions.offers import in_hours, promote
from tests.games.play.small_games import SUMMON, ready_to_summon

embedded_only = pytest.mark.embedded_only


@pytest.fixture
def economist(staff_with):
    return staff_with("economist")


def in_force(api, name="daily_reward"):
    return api.anonymous.get("/config")["rewards"][name]


def latest_entry(player):
    return player.get("/me/wallet/entries")["results"][0]


def test_it_starts_and_ends_on_time_across_daylight_saving_with_no_worker(api, workers, economist):
    # New York's clocks go back on 7 November 2060, so this weekend has 49 hours.
    weekend = {"starts_at": "2060-11-06T00:00:00", "ends_at": "2060-11-08T00:00:00"}
    made = promote(economist, **weekend, time_zone="America/New_York", policy={"daily_reward": 100})
    starts, ends = "2060-11-06T04:00:00Z", "2060-11-08T05:00:00Z"
    assert (made["starts_at"], made["ends_at"]) == (starts, ends)

    seen = []
    for edge in (starts, ends):
        for seconds in (-5, 0):
            workers.wait((datetime.fromisoformat(edge) - clock.now()).total_seconds() + seconds)
            config = api.anonymous.get("/config")
            statuses = [each["status"] for each in config["promotions"]]
            seen.append((config["rewards"]["daily_reward"], statuses, config["changes_at"]))

    assert seen == [
        (50, ["coming"], starts),
        (100, ["running"], ends),
        (100, ["running"], ends),
        (50, [], None),
    ]
    assert terms_at(datetime(2060, 11, 7, tzinfo=UTC)).policy.daily_reward == 100


@embedded_only
def test_bad_terms_are_refused_by_field(economist):
    new_york = {"time_zone": "America/New_York", "ends_at": "2061-01-01T00:00:00"}
    for terms, field, words in [
        (new_york | {"starts_at": "2060-03-14T02:30:00"}, "/starts_at", "skip"),
        (new_york | {"starts_at": "2060-11-07T01:30:00"}, "/starts_at", "twice"),
        ({"time_zone": "Mars/Olympus"}, "/time_zone", "IANA"),
        ({"ends_at": "9999-12-31T23:59:59-12:00"}, "/ends_at", "years"),
        ({"starts": 2, "ends": 1}, "/ends_at", "after it starts"),
        ({"starts": -2, "ends": -1}, "/ends_at", "passed"),
        ({"policy": {"approval_threshold": 1}}, "/policy/approval_threshold", "unknown"),
        ({"policy": {"summon_price": 0}}, "/policy/summon_price", "from 1"),
        ({"item_discount": 100}, "/item_discount", "90"),
        ({"item_discount": 10, "items": ["nothing"]}, "/items/0", "no such item"),
    ]:
        refusal = promote(economist, **terms, expect=400)
        assert (refusal["field"], words in refusal["detail"]) == (field, True)
    assert not Promotion.objects.exists()


def test_the_ledger_says_which_promotion_paid_what(api, economist):
    amounts = {"welcome_grant": 800, "daily_reward": 120, "ranked_win_reward": 25}
    made = promote(economist, policy=amounts)
    ada = api.player()
    ada.post("/me/daily-reward", expect=201)
    rewards.grant_ranked_wins([(UUID(ada.id), UUID(int=1))])

    entries = ada.get("/me/wallet/entries")["results"][::-1]

    assert [(each["amount"], each["promotion"], each["reason"]) for each in entries] == [
        (800, {"id": made["id"], "coins": 300}, "Weekend"),
        (120, {"id": made["id"], "coins": 70}, "Day 1 in a row (Weekend)"),
        (25, {"id": made["id"], "coins": 5}, "Weekend"),
    ]
    economist.post(f"/entries/{entries[0]['id']}/reversal", {"reason": "Twin"}, expect=201)
    its = Transfer.objects.filter(promotion=made["id"])
    assert its.aggregate(gain=Sum("promotion_coins")) == {"gain": 75}


@embedded_only
def test_a_game_keeps_a_promotions_price_and_its_misties_count_for_it(workers, economist, ada, bob):
    made = promote(economist, policy={"summon_price": 40})
    workers.wait(1)
    mover, view = ready_to_summon(ada, bob)
    economist.post(f"/promotions/{made['id']}/stop", {"reason": "Enough"})

    mover.move(view, SUMMON, SUMMON)

    entry = latest_entry(mover)
    assert (entry["amount"], entry["promotion"]) == (-40, {"id": made["id"], "coins": 60})


@embedded_only
def test_of_two_that_overlap_the_better_applies_and_nothing_adds_up(api, economist, ada):
    hat, fez = (Item.objects.create(slug=s, slot="avatar", price=199) for s in ("hat", "fez"))
    first = promote(economist, policy={"daily_reward": 200, "summon_price": 80}, item_discount=10)
    second = promote(
        economist, policy={"daily_reward": 70, "summon_price": 60}, item_discount=50, items=["fez"]
    )

    prices = present_prices([hat, fez])

    assert (in_force(api), in_force(api, "summon_price")) == (200, 60)
    assert [(deal.coins, str(deal.perk.promotion_id)) for deal in prices.values()] == [
        (180, first["id"]),
        (100, second["id"]),
    ]
    assert ada.post("/me/daily-reward", expect=201)["amount"] == 200
    assert latest_entry(ada)["promotion"] == {"id": first["id"], "coins": 150}


@embedded_only
def test_tomorrows_reward_is_told_on_tomorrows_terms(economist, ada):
    midnight = ada.post("/me/daily-reward", expect=201)["next_at"]
    promote(economist, starts_at=midnight, policy={"daily_reward": 100})

    assert ada.get("/me/daily-reward")["next_amount"] == 110


@embedded_only
def test_it_passes_the_approval_rules_of_a_policy(api, economist):
    def is_refused(**terms):
        return promote(economist, **terms, expect=403)["code"] == "administrator_only"

    assert is_refused(policy={"welcome_grant": 100_001})
    promote(api.staff(), policy={"welcome_grant": 500_000})
    assert is_refused(policy={"welcome_grant": 400_000}, ends=1000)

    # Neither half is above the threshold, but together they are.
    promote(economist, policy={"streak_bonus": 10_000})
    assert is_refused(policy={"streak_days": 30})
    economist.call("PATCH", "/economy/policy", {"streak_days": 30, "reason": "Long"}, expect=403)
    promote(economist, policy={"streak_days": 30}, starts=49, ends=50)


@embedded_only
def test_stopping_ends_or_cancels(api, economist, monkeypatch):
    monkeypatch.setattr(services, "MOST_UNENDED", 2)
    made = [promote(economist, starts=hours, policy={"daily_reward": 99}) for hours in (-1, 1)]
    assert promote(economist, expect=409)["code"] == "too_many_promotions"
    assert terms_at(datetime.fromisoformat(in_hours(-0.5))).promotions == []

    stops = [f"/promotions/{each['id']}/stop" for each in made]
    statuses = [economist.post(stop, {"reason": "Oops"})["status"] for stop in stops]

    assert (statuses, in_force(api)) == (["ended", "cancelled"], 50)
    assert api.anonymous.get("/config")["promotions"] == []
    assert economist.post(stops[0], {"reason": "Again"}, expect=409)["code"] == "promotion_over"
    assert len(economist.get("/promotions")["results"]) == 2
    assert AuditEntry.objects.filter(action__endswith="_promotion").count() == 4


@embedded_only
def test_the_admin_schedules_it_and_shows_it_on_its_own_days(admin_as):
    staff = admin_as("economist")
    weekend = {"starts_at": "2060-11-06T00:00", "ends_at": "2060-11-08T00:00"}
    form = {"name": "<b>Sale", "time_zone": "Asia/Tokyo", "daily_reward": 0, "reason": "Why not"}

    done = staff.act("/admin/schedule-promotion/", **form, **weekend)

    made = Promotion.objects.get()
    assert (made.starts_at, made.policy) == (
        datetime(2060, 11, 5, 15, tzinfo=UTC),
        {"daily_reward": 0},
    )
    assert "Sat 06 Nov 2060, 00:00 Asia/Tokyo" in staff.read(done.url)
    cells = (
        staff.read("/admin/promotion-calendar/", month="2060-11").split("</table>")[0].split("<td")
    )
    assert [cell.split('datetime="')[1][:10] for cell in cells if "&lt;b&gt;Sale" in cell] == [
        "2060-11-06",
        "2060-11-07",
    ]
    assert "Promotions" in staff.read("/admin/promotion-calendar/", month="9999-12")
    assert staff.act(done.url.replace("change", "stop-promotion"), reason="No").status_code == 302
    assert Promotion.objects.get().is_cancelled
