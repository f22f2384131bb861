"""What the table says and shows: waiting moves, timeouts, endings, and a small screen."""

import re

import pytest
from playwright.sync_api import expect

from harness.processes import wait_until
from tests.games.tournaments.driver import ApiTournament
from tests.games.web.tables import CROWDED, DRAW, POSITION, seated_at
from tests.stack import LONG

pytestmark = pytest.mark.embedded_only

KINGS = POSITION | {"hands": [["KD", "KS", "KH", "2S", "5H", "7C"], ["2C", "9S"]], "phase": "play"}


def event_types(player, view):
    events = player.get(f"/games/{view['id']}/events?after={view['version']}")["events"]
    return [event["type"] for event in events]


def test_moves_made_offline_are_shown_and_then_played_or_reported(new_seat, server, axe):
    seat = new_seat("phone", has_socket=False)
    offline = seat.page.context.set_offline
    player, view = seated_at(seat, server, position=KINGS)
    offline(True)
    seat.shows("No connection", ".status")
    seat.begin({"type": "meld", "cards": ["KD", "KS", "KH"]})
    seat.begin({"type": "discard", "card": "2S"})
    seat.begin({"type": "discard", "card": "5H"})
    seat.shows("Waiting to meld K♥ K♠ K♦, then discard 2♠", ".status")
    expect(seat.page.locator('.hand [aria-pressed="true"]')).to_have_count(0)
    assert sorted(seat.cards_in(".hand button:has(.sent)")) == ["2S", "KD", "KH", "KS"]
    axe(seat.page)
    offline(False)
    seat.shows("discarded 2♠", ".log")
    assert event_types(player, view) == ["meld", "discard"]

    player, view = seated_at(seat, server, position=KINGS)
    offline(True)
    seat.begin({"type": "discard", "card": "2S"})
    seat.open("lessons").shows("Waiting to discard 2♠", "body > .unplayed")
    player.move(view, {"type": "discard", "card": "7C"})  # On another device.
    offline(False)
    lost = "Not played: discard 2♠. The game has moved on."
    seat.shows(lost, "body > .unplayed")
    axe(seat.page)
    seat.page.reload()
    seat.press("Open the game")
    seat.shows(lost, ".dock")
    seat.press("OK")
    expect(seat.page.locator(".report")).to_have_count(0)
    seat.shows(lost, ".log")


def test_a_double_tap_summons_once_and_a_guest_is_not_asked_to_pay(new_seat, server):
    seat, player = new_seat("phone"), server.guest()
    view = player.start_game("rivals", "easy", turn_seconds=600)
    seat.become(player, guest=True).open(f"games/{view['id']}").shows("Your turn")
    seat.play(DRAW)
    view, summon = player.view(view["id"]), seat.page.locator(seat.key("summon"))
    expect(summon.get_by_text("free")).to_be_visible()

    summon.evaluate("button => { button.click(); button.click(); }")
    seat.shows("summoned Misty", ".log")
    expect(summon).to_have_attribute("aria-disabled", "false")
    assert event_types(player, view) == ["summon"]
    assert "Not played" not in seat.page.locator(".log").inner_text()

    seat.begin({"type": "summon"})
    seat.shows("A guest has none", "dialog")
    expect(seat.page.get_by_role("button", name="Pay")).to_have_count(0)


def test_a_timeout_names_its_card_and_warns_and_a_forfeit_says_why(new_seat, server):
    seat = new_seat("phone")
    hands = [["15D", "2S"], ["2C", "3C"]]
    position = {"hands": hands, "stock": ["4C", "5C"], "phase": "play", "timeouts": [1, 0]}
    player, view = seated_at(seat, server, "rivals", position, turn_seconds=2)

    seat.shows("your 15♦ was discarded. One more forfeits the game.", ".warning")
    seat.shows("You ran out of time and had to discard 15♦", ".log")
    seat.shows("You ran out of time three turns in a row, and forfeited.", ".result")
    expect(seat.page.locator(".result h2")).to_be_in_viewport()

    player, view = seated_at(seat, server)
    player.resign(view["id"])
    seat.shows("You resigned.", ".result")
    seat.press("Report or block")
    seat.shows(view["seats"][1]["player"]["name"], ".page")


@pytest.mark.parametrize("ruleset", CROWDED)
def test_a_crowded_table_fits_a_small_phone_or_plainly_scrolls(new_seat, server, axe, ruleset):
    seat = new_seat("phone")
    find = seat.page.locator
    seated_at(seat, server, ruleset, CROWDED[ruleset])
    for needed in (".hand", ".actions", seat.key("stock"), seat.key("discard-1")):
        expect(find(needed)).to_be_in_viewport(ratio=1)
    assert len({button.bounding_box()["y"] for button in find(".actions button").all()}) == 1
    assert seat.fits_the_screen()

    seat.play(DRAW)
    seat.select("5H")
    expect(find(".meld").first).to_be_in_viewport(ratio=0.99)
    while find(".sign.below").is_visible():
        find(".sign.below").click()
        seat.page.evaluate("new Promise(requestAnimationFrame)")
    expect(find(".meld").last).to_be_in_viewport(ratio=0.99)
    expect(find(".sign.above")).to_be_visible()
    axe(seat.page)


def test_the_shortest_phone_shows_what_marlene_points_at(new_seat):
    seat = new_seat("phone")
    seat.page.set_viewport_size({"width": 375, "height": 553})
    seat.open("lessons").page.get_by_text("Taking a joker back").click()
    seat.play(DRAW)
    seat.select("6S")
    for needed in (".swap.pointed", ".meld:has(.swap)", ".hand"):
        expect(seat.page.locator(needed)).to_be_in_viewport(ratio=0.99)


def test_cards_are_dragged_to_arrange_lay_off_and_discard(new_seat, server):
    seat = new_seat()
    melds = [{"owner": 0, "cards": ["2H", "3H", "4H"]}]
    position = {"hands": [["2S", "5H", "13D"], ["2C"]], "stock": ["9D", "4C"], "melds": melds}
    player, view = seated_at(seat, server, "rivals", position | {"discards": ["7H", "8C"]})

    seat.drag("2S", seat.key("discard-1"))  # Before the draw, this must not draw.
    seat.drag("13D", seat.key("2S/0"))
    assert seat.hand() == ["13D", "2S", "5H"]
    seat.page.locator(seat.key("5H/0")).press("Shift+ArrowLeft")
    seat.page.reload()
    seat.play({"type": "draw", "from": "discards", "depth": 2})
    assert seat.hand() == ["13D", "5H", "2S", "7H", "8C"]
    seat.drag("2S", seat.key("discard-1"))
    seat.shows("Meld or lay off the 7♥ that you picked", ".status")
    seat.play({"type": "undo"})
    seat.play(DRAW)

    seat.drag("5H", seat.key("meld-0"))
    seat.shows("laid off 5♥", ".log")
    seat.drag("2S", seat.key("discard-1"))
    seat.shows("discarded 2♠", ".log")
    assert event_types(player, view) == ["draw", "undo", "draw", "layoff", "discard"]


def test_a_tournaments_table_names_it_and_tells_the_truth_about_it(new_seat, server, axe):
    def sit_down():
        tournament = ApiTournament(director, name="Cup", entry_fee=40, round_minutes=9)
        tournament.enter(player := server.player(), rival := server.player())
        tournament.direct("start")
        (table,) = tournament.tables()
        seat.become(player).open(f"games/{table['games'][0]}").shows("Cup · round 1, table 1")
        return tournament, table, rival

    seat, director = new_seat("phone"), server.staff()
    tournament, table, rival = sit_down()
    seat.press("Give up this game")
    seat.shows("dropped from the tournament. Any entry fee is not refunded.", "dialog")
    seat.press("Give it up")
    seat.shows("You gave up this game")
    expect(seat.page.get_by_text("Join the game")).to_have_count(0)
    axe(seat.page)
    tournament.join(table, [rival])
    seat.shows("You did not come to the table.", ".result")

    tournament, table, _ = sit_down()
    seat.press("Give up this game")
    seat.shows("Give up this game?", "dialog")
    tournament.join(table)
    expect(seat.page.locator(".round-clock")).to_have_text(re.compile(r"stands in [789]:\d\d"))
    assert not seat.page.locator("dialog").count()  # At once: a timeout would close it too.
    expect(seat.page.locator(".hand")).to_be_in_viewport(ratio=1)
    axe(seat.page)
    tournament.direct("cancel")
    expect(seat.page.locator(".result h2")).to_have_text("The tournament was cancelled")
    seat.shows("any fee was refunded", ".result")
    seat.press("Back to the tournament", ".result")
    seat.page.wait_for_url(f"**/tournaments/{tournament.id}")


def test_the_result_gives_the_rating_change_or_why_there_was_none(new_seat, server):
    player, rival = server.player(), server.player()
    # The queue is slow to pair the same two players again.
    games = [ranked_win(player, rival) for _ in range(6 if LONG else 1)]

    seat = new_seat("phone").become(player)
    if LONG:
        seat.open(f"games/{games[-1]}").shows("played these opponents too often", ".result")
    first = player.get(f"/players/{player.id}/rating-history")["results"][-1]
    before, after = first["before"]["rating"], first["after"]["rating"]
    seat.open(f"games/{games[0]}").shows(f"{before} → {after} (+{after - before})", ".result")
    seat.press("Back to the ladder")
    seat.page.wait_for_url("**/ranked/rivals")


def ranked_win(winner, loser):
    path = "/ladders/rivals/queue"
    for player in (winner, loser):
        wait_until(lambda p=player: p.request("POST", path).is_success, seconds=60, what="a ticket")
    game_id = wait_until(lambda: winner.get(path)["game"], seconds=60, what="a match")
    for player in (winner, loser):
        player.post(f"/games/{game_id}/join")
    loser.resign(game_id)
    history = f"/players/{winner.id}/rating-history"
    wait_until(
        lambda: game_id in [change["game"] for change in winner.get(history)["results"]],
        seconds=60,
        what="a rating",
    )
    return game_id
