"""Everything at the web table that is not a move."""

import secrets

import pytest
from playwright.sync_api import expect

from harness.client import PASSWORD
from harness.processes import wait_until

pytestmark = pytest.mark.embedded_only


def resign(seat):
    seat.press("Resign", ".notes")
    seat.press("Resign", "dialog")


def test_serve_prints_the_tables_address_first(server):
    wait_until(lambda: "API docs" in server.process.output(), seconds=60, what="the greeting")
    addresses = [line for line in server.process.output().splitlines() if server.url in line]
    page = server.http.get("/")

    assert addresses[0].split() == ["Play", f"{server.url}/"]
    assert "default-src 'self'" in page.headers.get_list("content-security-policy")


def test_a_guest_registers_keeps_their_game_claims_a_reward_and_signs_in_again(new_seat):
    seat, name = new_seat("phone").open(), f"ada-{secrets.token_hex(3)}"
    seat.press("Play now")
    game_id = seat.game_id()

    def submit(title, password):
        form = seat.page.locator("section", has_text=title)
        form.get_by_label("Name").fill(name)
        form.get_by_label("Password", exact=True).fill(password)
        form.get_by_role("button").click()

    seat.open("account")
    submit("New here", PASSWORD)
    expect(seat.page.locator(f'a[href="#/games/{game_id}"]')).to_be_visible()

    seat.tap(".purse:has(.amount)")
    seat.page.get_by_role("button", name="Claim").click()
    seat.shows("Claimed for today")
    assert seat.client.balance() > 500
    seat.shows(f"{seat.client.balance():,}", ".purse")

    seat.open("account").press("Sign out")
    submit("Welcome back", "not the password")
    expect(seat.page.locator("form .problem:not(:empty)")).to_be_visible()
    submit("Welcome back", PASSWORD)
    seat.shows(name, ".who")


def test_a_dead_access_token_is_refreshed_and_a_dead_sign_in_asks_for_another(new_seat):
    seat = new_seat().open("lessons")
    seat.shows("Draw and discard")
    before = seat.session

    seat.session = before | {"access_token": "mh_expired"}
    seat.open("games").shows("You have not finished a game yet.")
    assert seat.session["refresh_token"] != before["refresh_token"]
    assert seat.client.get("/me")["id"] == before["player"]["id"]

    seat.client.post("/auth/logout", expect=204)
    seat.shows("Welcome back")


def test_an_invitation_arrives_and_its_senders_name_stays_text(new_seat, server):
    name = f"<img src=x onerror={secrets.token_hex(2)}>"
    host, seat = server.player(name), new_seat(has_socket=False)
    with seat.page.expect_request("**/me/events?*wait=*"):
        seat.become(server.player()).open()
    terms = {"ruleset": "rivals", "opponents": [{"player": seat.client.name}]}
    game_id = host.post("/games", terms, expect=201)["id"]

    seat.shows(f"{name} invites you", ".toasts")
    seat.press("Answer", "main")
    seat.press("Join the game")
    seat.shows(name, ".opponents")
    host.resign(game_id)

    seat.shows(name, ".result")
    expect(seat.page.locator("main img")).to_have_count(0)


def test_a_link_with_a_code_seats_a_newcomer_and_a_wrong_one_says_so(new_seat, server):
    terms = {"ruleset": "classic", "opponents": [{"open": True}]}
    view = server.guest().post("/games", terms, expect=201)
    seat = new_seat("phone")

    seat.open("join/NOSUCH22").shows("No game has that code.")
    seat.open(f"join/{view['code']}").shows("13 cards")


def test_the_ranked_queue_leads_to_a_game_that_anyone_may_watch(new_seat, server):
    rival, seat = server.player(), new_seat().become(server.player()).open("ranked/classic")
    seat.press("Find a game")
    seat.press("Stop looking")
    seat.press("Find a game")
    seat.shows("Looking for a game")
    rival.post("/ladders/classic/queue")

    seat.shows("This game is rated")
    seat.press("Join the game")
    game_id = seat.game_id()
    rival.post(f"/games/{game_id}/join")
    watcher = new_seat("phone").open("watch")
    watcher.page.get_by_role("textbox").fill(seat.page.url)
    watcher.page.keyboard.press("Enter")
    watcher.shows("Watching")
    wait_until(
        lambda: (
            (game_id, 1) in [(g["id"], g["spectators"]) for g in rival.get("/watch")["results"]]
        ),
        seconds=60,
        what="the spectator to be counted",
        every=0.2,
    )
    assert watcher.hand() == []

    resign(seat)
    watcher.shows(f"{rival.name} wins")
    seat.shows("Your rating is", ".toasts")
    seat.press("Back to the ladder")
    seat.shows("0, 0, 1", ".facts")
    seat.shows("provisional", ".figure")


def test_a_tournament_is_entered_for_a_confirmed_fee_played_and_won(new_seat, server):
    director, rival, player = server.staff(), server.player(), server.player()
    name = f"<b>Cup</b> {secrets.token_hex(2)}"
    terms = {"ruleset": "rivals", "format": "single_elimination", "min_rated_games": 0}
    event = director.post("/tournaments", terms | {"name": name, "entry_fee": 50}, expect=201)
    path = f"/tournaments/{event['id']}"
    rival.post(f"{path}/entry", expect=201)
    seat = new_seat("phone").become(player).open("tournaments")

    seat.page.get_by_text(name).click()
    seat.press("Enter")
    seat.shows("This costs 50 calicoins", "dialog")
    assert player.balance() == 500
    seat.press("Pay 50 calicoins")
    seat.shows("450", ".purse")
    director.post(f"{path}/start")

    seat.press("Play", "main")
    seat.press("Join the game")
    game_id = seat.game_id()
    rival.post(f"/games/{game_id}/join")
    watcher = new_seat().open("watch")
    watcher.tap(f'a[href="#/games/{game_id}"]')
    watcher.shows("Watching")
    rival.resign(game_id)

    seat.shows("you won 100 calicoins", ".toasts")
    seat.open(path.lstrip("/"))
    expect(seat.page.locator(".standings .mine td").first).to_have_text("1")
    assert seat.fits_the_screen()
