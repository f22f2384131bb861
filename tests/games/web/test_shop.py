"""Buying an item, wearing it at a table, and emotes."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.embedded_only


def test_what_is_bought_is_seen_by_the_opponent(new_seat, server, axe):
    ada, bob = server.player(), server.player()
    buyer, opponent = new_seat("phone").become(ada), new_seat().become(bob)

    def press(item, label):
        buyer.page.locator(f'[data-item="{item}"]').get_by_role("button", name=label).click()

    buyer.open("shop")
    for item, price in (("harlequin", 150), ("claret", 200)):
        press(item, "Buy")
        buyer.press(f"Pay {price} calicoins")
        press(item, "Wear")
        buyer.shows("Take off", f'[data-item="{item}"]')
    press("fox", "Wear")
    buyer.shows("Take off", '[data-item="fox"]')
    assert ada.balance() == 150
    assert buyer.fits_the_screen()
    axe(buyer.page)

    game = ada.start_game("classic", bob, turn_seconds=600)
    for seat in (buyer, opponent):
        seat.open(f"games/{game['id']}").sees(game["version"])
    theirs = opponent.page.locator(".opponent")
    expect(theirs.locator("img")).to_have_js_property("naturalWidth", 120)
    drawn = "element => getComputedStyle(element).backgroundImage"
    assert "/items/harlequin/picture" in theirs.locator(".card").first.evaluate(drawn)
    assert "/items/claret/picture" in theirs.evaluate(drawn)
    assert "/items/claret/picture" in buyer.page.locator(".felt").evaluate(drawn)

    buyer.page.get_by_role("button", name="Say something").click()
    buyer.page.get_by_role("button", name="Good luck!").click()
    opponent.shows("Good luck!", ".felt")
    opponent.page.get_by_role("button", name="Say something").click()
    with opponent.page.expect_response(f"**/me/mutes/{ada.id}"):
        opponent.page.get_by_label(f"Mute {ada.name}").check()
    axe(opponent.page)
    assert [each["player"]["id"] for each in bob.get("/me/mutes")["results"]] == [ada.id]


def test_a_narrow_second_tab_follows_the_first(new_seat, server):
    ada = server.player()
    grant = {"amount": 100_000, "reason": "A long number"}
    server.staff("shop-desk").post(f"/players/{ada.id}/adjustments", grant, expect=201)
    seat = new_seat("phone").become(ada)
    seat.page.set_viewport_size({"width": 320, "height": 640})
    seat.page.clock.install()
    seat.open("shop").shows("Wear", '[data-item="fox"]')
    seat.shows("100,500", ".purse")

    ada.call("PATCH", "/me", {"wearing": {"avatar": "fox"}})
    seat.page.clock.fast_forward("06")

    seat.shows("Take off", '[data-item="fox"]')
    assert seat.fits_the_screen()


def test_a_frozen_wallet_is_not_asked_to_pay(new_seat, server):
    player = server.player()
    freeze = {"scope": "wallet", "reason": "A chargeback.", "seconds": 3600}
    server.staff().post(f"/players/{player.id}/sanctions", freeze, expect=201)
    seat = new_seat("phone").become(player).open("shop")

    seat.page.locator('[data-item="harlequin"]').get_by_role("button", name="Buy").click()

    seat.shows("A chargeback.", "dialog")
    expect(seat.page.get_by_role("button", name="Pay")).to_have_count(0)
