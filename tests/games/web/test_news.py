"""Promotions and announcements, from the economist's form to the player's table."""

from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from common import clock
from tests.fixtures.staff import sign_in_as

pytestmark = pytest.mark.embedded_only

WHY = {"reason": "Over"}


@pytest.fixture
def house(server):
    """An administrator, who afterwards takes down what would reach other tests."""
    staff = server.staff("news-desk")
    yield staff
    for promotion in staff.get("/config")["promotions"]:
        staff.post(f"/promotions/{promotion['id']}/stop", WHY)
    for announcement in staff.get("/announcements")["results"]:
        staff.post(f"/announcements/{announcement['id']}/withdraw", WHY)


def fill_and_confirm(page, fields):
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Confirm").click()


def schedule_a_weekend(desk):
    today = clock.now()
    desk.goto("/admin/promotion-calendar/")
    desk.get_by_role("link", name="Schedule a promotion").click()
    desk.get_by_label("Time zone").select_option("Europe/Paris")
    weekend = {
        "Name": "Cats' <b>weekend",
        "Description": "Dress up for the table.",
        "Starts": f"{today:%Y-%m-%d}T00:00",
        "Ends": f"{today + timedelta(days=2):%Y-%m-%d}T00:00",
        "Item discount": "25",
        "Reason": "A quiet month",
    }
    fill_and_confirm(desk, weekend)
    desk.get_by_role("link", name="Announce it").click()
    fill_and_confirm(desk, {"Body": "Have some coins on us.", "Gift of calicoins": "40"})
    expect(desk.get_by_text("It is sent.")).to_be_visible()


def test_a_player_sees_a_weekend_buys_an_item_and_wears_it(new_page, new_seat, server, house, axe):
    player, opponent = server.player(), server.player()
    desk = new_page(server)
    sign_in_as(desk, server, "economist")
    schedule_a_weekend(desk)

    seat, calls = new_seat("phone").become(player), []
    seat.page.on("request", lambda request: calls.append(urlsplit(request.url).path))
    seat.open().shows("25% off everything in the shop.", ".promotion")
    seat.shows("Cats' <b>weekend", ".message")
    seat.shows("500", ".purse")
    asked = [path.removeprefix("/api/v1") for path in calls if path.startswith("/api/")]
    assert sorted(path for path in asked if path != "/me/events") == ["/config", "/me/overview"]
    assert seat.fits_the_screen()
    axe(seat.page)

    seat.press("Claim 40 calicoins")
    seat.shows("540", ".purse")
    seat.press("To the shop")
    jester = seat.page.locator('[data-item="jester"]')
    jester.get_by_role("button", name="Buy").click()
    seat.press("Pay 150 calicoins")
    jester.get_by_role("button", name="Wear").click()
    expect(jester).to_contain_text("Take off")

    game = player.start_game("classic", opponent, turn_seconds=600)
    across = new_seat().become(opponent).open(f"games/{game['id']}")
    expect(across.page.locator('.felt img.avatar[src*="/jester/"]')).to_be_visible()
    paid = player.get("/me/wallet/entries")["results"][0]
    assert (paid["amount"], paid["promotion"]["coins"], paid["balance"]) == (-150, 50, 390)
    player.resign(game["id"])


def test_a_promotion_that_is_stopped_leaves_an_open_page(new_seat, house):
    today = clock.now()
    dates = {"starts_at": today.isoformat(), "ends_at": (today + timedelta(days=2)).isoformat()}
    made = house.post("/promotions", {"name": "Weekend", **dates}, expect=201)
    seat = new_seat()
    seat.page.clock.install()
    seat.open().shows("On now", ".promotion")

    house.post(f"/promotions/{made['id']}/stop", WHY)
    seat.page.clock.fast_forward("01:01")

    expect(seat.page.locator(".promotion")).to_have_count(0)
