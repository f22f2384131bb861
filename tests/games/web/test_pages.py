"""The screens around the table: accounts, ladders and tournaments."""

import json

import pytest
from playwright.sync_api import expect

from harness.client import PASSWORD
from harness.processes import wait_until
from tests.fixtures.browser import SMALL_PHONE
from tests.games.web.seat import Seat

pytestmark = pytest.mark.embedded_only

LONG_NAME = "Wilhelmina Featherstonehaugh"
END_THE_SEASON_AND_CLOSE = """
from games.ladders.boards import seasons
from games.ladders.selectors import season_of
season = season_of("rivals")
seasons.close_early(season, actor_id=None, reason="A test")
season.ladder.is_open = False
season.ladder.save()
"""


@pytest.fixture(scope="module")
def server(new_server):
    """Not the shared one, because these tests close a ladder and end its season."""
    with new_server() as running:
        yield running
        assert "Traceback" not in running.process.output(), running.process.output()


@pytest.fixture(scope="module")
def director(server):
    return server.staff()


@pytest.fixture
def seat(new_page, server):
    return Seat(new_page(server, SMALL_PHONE), server)


@pytest.fixture
def looks(axe):
    """Waits for the text, and then checks the whole screen."""

    def check(seat, text):
        seat.shows(text, "main")
        assert seat.fits_the_screen()
        axe(seat.page)

    return check


def submit(seat, title, button, **fields):
    panel = seat.page.locator("section", has=seat.page.get_by_role("heading", name=title))
    for name, value in fields.items():
        panel.locator(f"[name={name}]").fill(value)
    panel.get_by_role("button", name=button).click()


def new_event(director, *entrants, **terms):
    usual = {"name": "Desk Drill", "ruleset": "rivals", "format": "swiss", "min_rated_games": 0}
    event = director.post("/tournaments", usual | {"entry_fee": 40} | terms, expect=201)
    path = f"/tournaments/{event['id']}"
    for player in entrants:
        player.post(f"{path}/entry", expect=201)
    return path


def test_a_registration_whose_answer_is_lost_is_found_after_a_reload(seat, looks):
    looks(seat.open(), "Pull up a chair")
    looks(seat.open("lessons"), "Draw and discard")
    looks(seat.open("account"), "playing as the guest")
    expect(seat.page.get_by_text("forgotten")).to_have_count(0)
    seat.page.route("**/auth/register", lambda route: route.fetch())
    submit(seat, "New here", "Create an account", name="Lost Answer", password=PASSWORD)
    wait_until(lambda: not seat.client.get("/me")["guest"], seconds=60, what="the account")
    assert seat.session["guest"]

    seat.page.route("**/auth/password-reset", lambda route: route.fulfill(json={"available": True}))
    seat.page.reload()

    seat.shows("Lost Answer", ".who")
    seat.shows("500", ".purse")
    seat.press("Sign out")
    seat.shows("Forgotten your password?")


def test_an_account_is_managed_and_other_tabs_follow(seat, server, looks):
    phone, rival = server.player(), server.player(LONG_NAME)
    game_id = phone.start_game("classic", rival)["id"]
    rival.resign(game_id)
    phone.resign(phone.start_game("classic", "easy", mode="demo")["id"])
    seat.open("account")
    submit(seat, "Welcome back", "Sign in", name=phone.name, password=PASSWORD)
    seat.shows("Pull up a chair")

    looks(seat.open("games"), "exhibition · score")
    expect(seat.page.locator(".row")).to_have_count(1)
    seat.shows(phone.view(game_id)["now"][:4], ".row")
    seat.press("Report or block")
    seat.press("Send report")
    looks(seat, "The moderators have your report.")
    seat.press("Block")
    seat.press("Block", "dialog")
    seat.press("Your blocks")
    looks(seat, "Cheating ·")
    seat.press("Unblock")
    seat.shows("You have blocked nobody.")
    seat.open("practice").shows("Easy CPU")

    looks(seat.open("account/devices"), "On 2 devices")
    seat.press("Sign out")
    seat.shows("On 1 device.")
    phone.get("/me", expect=401)

    looks(seat.open("account"), "This server sends no mail")
    submit(seat, "Password", "Change password", password=PASSWORD, new_password=PASSWORD[::-1])
    seat.shows("Your password is changed")
    expect(seat.page.locator("[name=new_password]")).to_have_value("")
    submit(seat, "Email", "Save email", email="ada@example.com", password=PASSWORD[::-1])
    seat.shows("Your email address is saved")
    with seat.page.expect_download() as download:
        seat.press("Download my data")
    assert json.loads(download.value.path().read_bytes())["email"] == "ada@example.com"

    other = Seat(seat.page.context.new_page(), server)
    looks(other.open("wallet"), "Claim")
    seat.open("wallet").page.get_by_role("button", name="Claim").click()
    other.shows("Claimed for today")
    other.shows(f"{seat.client.balance():,}", ".purse")

    client = seat.client
    seat.open("account").press("Delete my account")
    seat.shows(f"You lose {client.balance():,} calicoins", "dialog")
    seat.press("Delete for good")
    other.shows("Welcome back")
    client.get("/me", expect=401)
    looks(seat.open("ranked"), "You are signed out")
    assert seat.session is None
    seat.press("Go on as a guest")
    seat.shows("Standings")


def test_a_ladder_tells_of_ratings_cooldowns_seasons_and_closing(seat, server, looks):
    player, rival, queue = server.player(), server.player(), "/ladders/rivals/queue"

    def match():
        player.post(queue)
        rival.post(queue)
        return wait_until(lambda: player.get(queue)["game"], seconds=60, what="a match")

    seat.become(player).open("ranked/chess").shows("There is no such ladder.")
    looks(seat.open("ranked/rivals"), "Tiers and rewards")
    seat.open("notices")
    game_id = match()
    player.post(f"/games/{game_id}/join")
    rival.post(f"/games/{game_id}/join")
    seat.open("ranked/rivals").shows("You have played no ranked game here.")
    rival.resign(game_id)
    seat.shows("1st place: ")
    seat.shows("1, 0, 0", ".facts")
    history = f"/players/{player.id}/rating-history?game="
    assert len(player.get(history + game_id)["results"]) == 1

    seat.open("notices")
    declined = match()
    player.post(f"/games/{declined}/decline")
    seat.shows("You can look for another at", ".toasts")
    looks(seat, "Your rating is")
    assert player.get(history + declined)["results"] == []
    looks(seat.open("ranked/rivals"), "You did not join your last match")
    assert rival.get("/me/cooldown") == {"until": None}

    server.run("shell", "-c", END_THE_SEASON_AND_CLOSE)
    seat.shows("is closed")
    seat.page.reload()
    looks(seat, "Season 2 took you from")
    expect(seat.page.get_by_role("img", name="Your rating, from")).to_be_visible()
    expect(seat.page.get_by_text("Find a game")).to_have_count(0)
    seat.press("Final standings")
    looks(seat, "Your season")


def test_an_entrant_is_told_the_true_price_and_all_the_news(seat, server, director, looks):
    first, second = server.player(), server.player()
    terms = {"capacity": 2, "waiting_list": True, "check_in_minutes": 1, "round_minutes": 1}
    terms |= {"join_seconds": 60}
    path = new_event(director, first, second, prize_shares=[70, 30], max_rating=2000, **terms)
    looks(seat.open(path[1:]), "2, then a waiting list")
    for fact in ("2nd prize30% of the pool", "up to 2000", "a round1 minuteDirector", "required"):
        seat.shows(fact)
    seat.press("Create an account")
    submit(seat, "New here", "Create an account", name="Third Comer", password=PASSWORD)

    seat.press("Enter")
    seat.shows("You pay 40 calicoins only if one comes free.", "dialog")
    seat.press("Join the waiting list")
    seat.shows("You are on the waiting list.")
    player_id = seat.client.id
    director.post(f"{path}/entries/{player_id}/withdraw", {"reason": "Wrong event."})
    seat.shows("Wrong event.", ".news")
    director.post(f"{path}/entries/{player_id}/disqualify", {"reason": "Rude"})
    seat.shows("You are disqualified.")
    expect(seat.page.get_by_role("button", name="Enter")).to_have_count(0)

    path = new_event(director, seat.client)
    seat.open(path[1:]).shows("You have a place.")
    director.call("PATCH", path, {"check_in_minutes": 5})
    looks(seat, "Check in now")
    seat.press("Check in")
    seat.shows("You are checked in.")
    director.post(f"{path}/cancel", {"reason": "The hall is flooded."})
    looks(seat, "The hall is flooded.")
    looks(seat.open("tournaments"), "Every fee was refunded.")


def test_one_outside_the_limits_is_told_so_and_offered_nothing(seat, server, director):
    path = new_event(director, min_rated_games=3)

    seat.become(server.player()).open(path[1:]).shows("asks for 3 rated games")

    expect(seat.page.get_by_role("button", name="Enter")).to_have_count(0)
    director.post(f"{path}/cancel", {"reason": "It is closing time."})


def test_a_sit_and_go_is_still_listed_once_it_has_started(seat, server, director, looks):
    terms = {"name": "Quick Pair", "format": "single_elimination", "starts_when_full": True}
    path = new_event(director, server.player(), **terms)
    seat.open("tournaments").shows("1 of 2 seats taken", "section:has(h2:text('to enter'))")

    server.player().post(f"{path}/entry", expect=201)

    seat.shows("Quick Pair", "section:has(h2:text('being played'))")
    looks(seat, "No sit-and-go is open")
    director.post(f"{path}/cancel", {"reason": "It is closing time."})


def test_a_round_shows_its_clock_no_shows_and_overrides(seat, server, director, looks):
    player, *others = [server.player(f"{LONG_NAME} {number}") for number in range(6)]
    path = new_event(director, player, *others, late_entry=True, break_seconds=600)
    seat.become(player).open("watch").shows("No tournament is being played")
    director.post(f"{path}/start")
    looks(seat, "Table 3")
    looks(seat.open(path[1:]), "time is up at")
    seat.shows("Go to your table")
    director.post(f"{path}/pause")
    expect(seat.page.locator(".toast span", has_text="paused")).to_have_text(
        "Desk Drill is paused."
    )
    director.post(f"{path}/resume")

    for table in director.get(f"{path}/pairings")["results"]:
        ids = [each["id"] for each in table["players"]]
        places = [None if each == player.id else 1 + ids.index(each) for each in ids]
        ruling = {"places": [place and 1 for place in places] if None in places else places}
        override = f"{path}/rounds/1/tables/{table['table']}/override"
        director.post(override, ruling | {"reason": "Seen on paper"})

    seat.shows(f"{player.name} (no-show)")
    seat.shows("No-show", ".standings")
    seat.shows("Next round")
    looks(seat, "the director set this result")
    seat.press("Enter")
    seat.shows("Returning costs nothing.", "dialog")
    seat.press("Return")
    seat.shows("You are playing.")
    assert player.balance() == 460
