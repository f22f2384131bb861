import html
import re
from uuid import UUID

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player
from accounts.sanctions.services import impose
from common.admin import url_of
from economy import ledger
from economy.models import Kind
from operations.overview import notes
from operations.overview.admin.player_page import AddNote, DeleteAccount
from operations.overview.models import Note
from tests.games.ladders import ranked
from tests.games.ladders.conftest import established  # noqa: F401


def timeline(page):
    """Each line's source and its text."""
    lines = re.findall(r'<li class="(\w+)">\s*<time.*?<p>(.*?)</li>', page, re.DOTALL)
    return [(source, " ".join(re.sub("<[^>]*>", "", text).split())) for source, text in lines]


def grant(player, number):
    about = {"kind": Kind.ADJUSTMENT, "key": f"grant:{number}", "reason": f"item {number}."}
    ledger.transfer(source=ledger.GRANTS, target=UUID(player.id), amount=1, **about)


def test_one_timeline_holds_everything_newest_first(api, admin_as):
    ada, bob = api.player("ada"), api.player("bob")
    staff, player = admin_as("support", "moderator"), Player.objects.get(pk=ada.id)
    ranked.play(ada, bob)
    bob.post("/reports", {"category": "stalling", "player": ada.id}, expect=201)
    impose(staff=staff.player, player=player, scope="wallet", reason="Chargebacks.", length=None)
    assert staff.act(AddNote.url(player), text="Wrote in twice.").status_code == 302

    page = staff.read(url_of(player))
    lines = timeline(page)

    assert [source for source, _ in lines if source != "audit"] == [
        *["notes", "sanctions", "reports", "coins", "ratings", "games"],
        *["devices", "coins", "account"],
    ]
    assert ("games", "Ranked game of rivals With bob 1st") in lines
    assert "Rating on rivals" in page
    assert {source for source, _ in timeline(staff.read(url_of(player), show="Coins"))} == {"coins"}


def test_a_role_sees_only_its_own_kinds_of_line(api, admin_as):
    ada = api.player()
    notes.add_note(staff=admin_as("support").player, player=Player(pk=ada.id), text="Polite.")

    def sources(role, **query):
        return {
            source for source, _ in timeline(admin_as(role).read(url_of(Player, ada.id), **query))
        }

    assert {"notes", "coins"} & sources("moderator", show="Coins") == {"notes"}
    assert {"notes", "coins"} & sources("economist") == {"coins"}


def test_paging_shows_each_line_once_and_an_old_page_costs_no_more(api, admin_as):
    ada, support = api.player(), admin_as("support")
    for number in range(70):
        if number % 3:
            grant(ada, number)
        else:
            notes.add_note(staff=support.player, player=Player(pk=ada.id), text=f"item {number}.")

    seen, costs, query = [], [], ""
    while query is not None:
        with CaptureQueriesContext(connection) as queries:
            page = support.read(url_of(Player, ada.id) + query)
        costs.append(len(queries))
        seen += re.findall(r"item (\d+)\.", str(timeline(page)))
        older = re.search(r'href="([^"#]*)#timeline">Older', page)
        query = older and html.unescape(older[1])

    assert seen == [str(number) for number in reversed(range(70))]
    assert (len(costs), len(set(costs))) == (3, 1)
    assert timeline(support.read(url_of(Player, ada.id), before="forged"))


def test_an_administrator_deletes_an_account_and_its_notes_go(api, admin_as):
    player = Player.objects.get(pk=api.player("ada").id)
    support, administrator = admin_as("support"), admin_as("administrator")
    support.act(AddNote.url(player), text="Ada lives in Leeds.")

    assert support.act(DeleteAccount.url(player), reason="Asked.").status_code == 403
    assert administrator.act(DeleteAccount.url(player), reason="Asked.").status_code == 302

    assert Player.objects.named("ada") is None
    assert "has been deleted" in support.act(AddNote.url(player), text="More.").text
    assert not Note.objects.exists()
