import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.fixtures.browser import PHONE, SMALL_PHONE
from tests.fixtures.staff import sign_in_as
from tests.games.tournaments.driver import ApiTournament
from tests.games.web.seat import Seat

pytestmark = pytest.mark.embedded_only

PATIENCE = {"timeout": 60_000}


def expect_standings(page, *rows):
    """Each row is a player and their prize, best first."""
    table = page.locator("#standings tbody")
    expect(table.locator("td:nth-child(2)")).to_have_text([p.name for p, _ in rows], **PATIENCE)
    expect(table.locator(".t-prize")).to_have_text([prize for _, prize in rows], **PATIENCE)


def test_a_director_creates_a_tournament_starts_it_and_corrects_its_result(server, new_page):
    page = new_page(server)
    sign_in_as(page, server, "director")
    page.goto("/admin/tournaments/tournament/")
    page.get_by_role("link", name="New tournament").click()
    page.get_by_label("Name").fill("Saturday knockout")
    page.get_by_label("Format").select_option("single_elimination")
    page.get_by_label("Entry fee").fill("100")
    page.get_by_label("Prize shares").fill("70, 30")
    page.get_by_text("Who may enter").click()
    page.get_by_label("Min rated games").fill("0")
    page.get_by_role("button", name="Open for entry").click()
    page.wait_for_url("**/desk/")

    path = f"/tournaments/{re.search('[0-9a-f-]{36}', page.url)[0]}"
    ada, bo = server.player(), server.player()
    for player in (ada, bo):
        player.post(f"{path}/entry", expect=201)
    page.get_by_role("link", name="Start").click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("not here yet")).to_have_count(2, **PATIENCE)
    expect(page.locator("#tables")).to_contain_text(re.compile(r"\d:\d\d in the round"))

    (game,) = ada.get(f"{path}/pairings")["results"][0]["games"]
    for player in (ada, bo):
        player.post(f"/games/{game}/join")
    bo.resign(game)
    expect_standings(page, (ada, "140"), (bo, "60"))  # With no reload: the desk is live.

    page.get_by_role("link", name="Override").click()
    page.get_by_label(bo.name).select_option("1")
    page.get_by_label(ada.name).select_option("2")
    page.get_by_label("Reason").fill("The resignation was a slip of the finger.")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text(f"prize of {bo.name} goes from 60 to 140")).to_be_visible(**PATIENCE)
    assert bo.balance() == 460
    page.get_by_role("button", name="Confirm").click()

    expect_standings(page, (bo, "140"), (ada, "60"))
    assert (ada.balance(), bo.balance()) == (460, 540)

    public = new_page(server, PHONE)
    public.goto(path)
    expect_standings(public, (bo, "140"), (ada, "60"))
    expect(public.locator("#bracket .t-first")).to_contain_text(bo.name)
    assert public.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_an_entrant_who_was_away_learns_of_a_change_at_the_web_table(server, new_page):
    director, player = server.staff(), server.player()
    start = (datetime.now(UTC) + timedelta(days=7)).replace(hour=13, minute=30).isoformat()
    tournament = ApiTournament(director, starts_at=start, time_zone="Asia/Kolkata")
    tournament.enter(player)
    director.call("PATCH", tournament.path, {"prize_shares": [60, 40]}, expect=200)

    seat = Seat(new_page(server, PHONE), server).become(player).open()
    seat.shows("Prizes: 60%, 40% (was 100%)", ".toasts")
    seat.open(tournament.path.lstrip("/"))
    seat.shows("Prizes: 60%, 40% (was 100%)", "main")
    director.call("PATCH", tournament.path, {"check_in_minutes": 15}, expect=200)
    seat.shows("Check-in: Required", "main")
    assert seat.fits_the_screen()

    seat.page.goto(tournament.path)
    expect(seat.page.locator("time")).to_contain_text(re.compile("19:00 Asia/Kolkata.* your time"))


def test_a_player_enters_an_arena_is_taken_to_the_table_and_pauses(server, new_page, axe):
    director, player, rival = server.staff(), server.player(), server.player()
    arena = ApiTournament(director, name="Hourly", format="arena", entry_fee=20, house_cut=10)
    limited = ApiTournament(director, entry_fee=20, min_rated_games=5)
    arena.direct("start")
    seat = Seat(new_page(server, SMALL_PHONE), server).become(player)

    seat.open(limited.path.lstrip("/")).shows("asks for 5 rated games", "main")
    expect(seat.page.get_by_role("button", name="Enter")).to_have_count(0)

    seat.open("tournaments").page.locator(seat.key(arena.id)).click()
    seat.press("Enter")
    seat.shows("The house keeps 10% of the fees", "dialog")
    seat.press("Pay 20 calicoins")
    seat.shows("Waiting for an opponent", "main")
    axe(seat.page)

    arena.enter(rival)
    game = seat.game_id()
    seat.press("Join the game")
    rival.post(f"/games/{game}/join")
    seat.press("Pause after this game")
    seat.shows("You are paused", ".toasts")
    rival.resign(game)
    seat.open(arena.path.lstrip("/"))
    expect(seat.page.locator(".standings .mine")).to_contain_text("Paused1")
    assert seat.fits_the_screen()
    arena.direct("cancel")
