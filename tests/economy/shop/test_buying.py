from collections import Counter
from datetime import timedelta
from uuid import UUID

import pytest

from accounts.models import Player
from accounts.sanctions.services import impose
from common import clock
from common.refusals import NotAuthenticated
from economy import ledger
from economy.books import find_faults
from economy.shop import buying
from economy.shop.models import Item, Ownership, Slot
from tests.economy.promotions.offers import promote
from tests.economy.shop.wardrobe import buy, owned, wear
from tests.fixtures.staff import appoint
from tests.games.play.small_games import DRAW, POSITION

WHY = {"reason": "They asked."}


def on_sale(player):
    return {item["slug"]: item for item in player.get("/shop")["results"]}


def test_a_new_server_sells_something_affordable_in_every_slot(ada):
    items = on_sale(ada).values()

    assert {item["slot"] for item in items if 0 < item["price"] <= ada.balance()} == set(Slot)
    assert Counter(item["slot"] for item in items if item["owned"]) == {"avatar": 12}


def test_twenty_copies_of_a_purchase_charge_once(committing_db, ada, at_once):
    def purchase():
        return ada.request("POST", "/shop/harlequin/purchase", {"price": 150}).status_code

    assert Counter(at_once([purchase] * 20)) == {201: 1, 200: 19}
    assert (ada.balance(), owned(ada), Ownership.objects.count()) == (350, ["harlequin"], 1)
    assert (ledger.balance_of(ledger.SHOP), list(find_faults())) == (150, [])


@pytest.mark.embedded_only
@pytest.mark.parametrize("now", [100, 200])
def test_a_price_that_changed_meanwhile_charges_nothing(ada, admin_as, now):
    seen, item = on_sale(ada)["harlequin"]["price"], Item.objects.get(slug="harlequin")
    admin_as("economist").act(f"/admin/shop/item/{item.pk}/change-item-price/", price=now, **WHY)

    refusal = buy(ada, price=seen, expect=409)

    assert (refusal["code"], refusal["price"]) == ("price_changed", now)
    assert (ada.balance(), owned(ada)) == (500, [])


def test_whoever_cannot_pay_gets_nothing(api, ada, bob):
    impose(
        staff=appoint("moderator"),
        player=Player.objects.get(pk=bob.id),
        scope="wallet",
        reason="Fraud",
        length=None,
    )

    assert buy(ada, "gilded", 2000, expect=402)["code"] == "insufficient_funds"
    buy(api.guest(), expect=402)
    assert buy(bob, expect=403)["code"] == "sanctioned"
    assert not Ownership.objects.exists()


def test_an_item_is_sold_only_between_its_dates(ada, bob, workers):
    starts = clock.now() + timedelta(hours=1)
    dates = {"sale_starts_at": starts, "sale_ends_at": starts + timedelta(hours=1)}
    Item.objects.filter(slug="harlequin").update(**dates)

    for buyer, status in ((ada, 409), (ada, 201), (bob, 409)):
        assert ("harlequin" in on_sale(buyer)) == (status == 201)
        buy(buyer, expect=status)
        workers.wait(3601)

    assert owned(ada) == ["harlequin"]
    assert buy(ada, "champion", 2500, expect=409)["code"] == "not_on_sale"


def test_a_refund_is_at_the_price_paid_and_takes_the_item_off(api, ada):
    staff = api.staff()
    sale = promote(staff, item_discount=50)
    buy(ada, price=75)
    wear(ada, card_back="harlequin", avatar="fox")
    staff.post(f"/promotions/{sale['id']}/stop", WHY)
    refund = f"/entries/{ada.get('/me/wallet/entries')['results'][0]['id']}/reversal"

    staff.post(refund, WHY, expect=201)

    assert (ada.balance(), owned(ada)) == (500, [])
    assert ada.get("/me")["wearing"] == {"avatar": "fox", "card_back": None, "table": None}
    buy(ada)
    staff.post(refund, WHY, expect=409)
    assert (ada.balance(), owned(ada)) == (350, ["harlequin"])


@pytest.mark.embedded_only
def test_a_grant_above_the_threshold_waits_for_a_second_person(api, ada, staff_with):
    api.staff().call("PATCH", "/economy/policy", {"approval_threshold": 1000, **WHY})
    support, path = staff_with("support"), f"/players/{ada.id}/items"

    support.post(path, {"item": "claret", **WHY}, expect=201)
    support.post(path, {"item": "claret", **WHY}, expect=409)
    asked = support.post(path, {"item": "champion", **WHY}, expect=202)

    assert owned(ada) == ["claret"]
    staff_with("economist").post(f"/adjustments/{asked['id']}/approve")
    assert (owned(ada), ada.balance()) == (["champion", "claret"], 500)
    assert [each["item"] for each in ada.get("/me/events")["events"]] == ["claret", "champion"]


@pytest.mark.embedded_only
def test_staff_take_back_what_was_given(api, ada, admin_as):
    support, item = admin_as("support"), Item.objects.get(slug="claret")
    page = f"/admin/accounts/player/{ada.id}"
    support.act(f"{page}/grant-item/", item=item.pk, **WHY)
    wear(ada, table="claret")
    assert "Claret" in support.read(f"{page}/change/")

    support.act(f"{page}/take-item-back/", item=item.pk, **WHY)

    assert (owned(ada), ada.get("/me")["wearing"]["table"]) == ([], None)


@pytest.mark.embedded_only
def test_only_what_is_owned_and_fits_can_be_worn(ada):
    assert wear(ada, 403, avatar="fox", table="claret")["code"] == "not_owned"
    assert wear(ada, 400, table="fox")["field"] == "/wearing/table"
    wear(ada, 400, avatar="nothing")
    assert ada.get("/me")["avatar"] is None

    wear(ada, avatar="fox")
    Item.objects.filter(slug="fox").update(price=100)
    assert owned(ada) == ["fox"]
    assert wear(ada, avatar=None)["avatar"] == "fox"
    assert wear(ada, avatar="")["avatar"] is None


def test_the_opponent_sees_what_is_worn_and_no_move_goes_stale(ada, bob):
    wear(bob, avatar="owl")
    buy(bob)
    game = ada.start_game("classic", bob, position=POSITION)

    wear(bob, card_back="harlequin")

    shown = {"id": bob.id, "name": "bob", "avatar": "owl", "card_back": "harlequin"}
    assert ada.move(game, DRAW)["game"]["seats"][1]["player"] == shown
    assert ada.get(f"/players/{bob.id}")["avatar"] == "owl"
    assert {item["slug"] for item in bob.get("/me/export")["items"]} == {"owl", "harlequin"}
    bob.call("DELETE", "/me", expect=204)
    assert ada.view(game["id"])["seats"][1]["player"].keys() == {"id", "name"}
    assert not Ownership.objects.exists()


@pytest.mark.embedded_only
def test_a_purchase_that_a_deletion_overtook_leaves_no_item(ada):
    ada.call("DELETE", "/me", expect=204)

    with pytest.raises(NotAuthenticated):
        buying.buy(UUID(ada.id), "harlequin", price=150)
