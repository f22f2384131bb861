import pytest

from accounts.push.models import Push
from operations.announcements import pushing, sending
from operations.announcements.models import Announcement, Receipt
from tests.accounts.push.conftest import fcm  # noqa: F401
from tests.economy.promotions.offers import in_hours
from tests.games.ladders import ranked
from tests.games.play.small_games import invite
from tests.operations.announcements.mail import announce, claim, messages, titles

DAY = 24 * 3600
FRENCH = {"fr": {"title": "Bonjour", "body": "Des nouvelles."}}
embedded_only = pytest.mark.embedded_only


@embedded_only
def test_everyone_has_it_and_only_a_reader_gets_a_row(api, support, ada):
    first, second = announce(support, "First"), announce(support, "Second")
    guest = api.guest()
    assert (titles(guest), Receipt.objects.count()) == (["Second", "First"], 0)

    for _ in range(2):
        guest.post(f"/me/messages/{first['id']}/read", expect=204)

    assert [[each["read"] for each in messages(p)] for p in (guest, ada)] == [
        [False, True],
        [False, False],
    ]
    page = ada.get("/me/messages?limit=1")
    assert [each["results"][0]["id"] for each in (page, ada.get(page["next"]))] == [
        second["id"],
        first["id"],
    ]
    support.post(f"/announcements/{second['id']}/withdraw", {"reason": "A slip"})
    assert (titles(ada), Receipt.objects.count()) == (["First"], 1)


@embedded_only
def test_a_scheduled_one_comes_and_goes_with_no_worker(workers, support, ada):
    made = announce(support, starts_at=in_hours(1), ends_at=in_hours(2))
    ada.post(f"/me/messages/{made['id']}/read", expect=404)

    seen = []
    for seconds in (3590, 20, 3600):
        workers.wait(seconds)
        seen.append(titles(ada))

    assert seen == [[], ["Hello"], []]


def test_each_segment_has_its_own(api, workers, support, ada, bob):
    gone, director = api.player(), api.staff()
    workers.wait(20 * DAY)
    ranked.play(ada, bob)
    gone.request("POST", f"/games/{invite(ada, gone)['id']}/decline").raise_for_status()
    workers.sweep()
    newcomer = api.guest()
    terms = {"name": "Cup", "ruleset": "rivals", "format": "swiss", "min_rated_games": 0}
    cup = director.post("/tournaments", terms, expect=201)["id"]
    for player in (ada, bob):
        player.post(f"/tournaments/{cup}/entry", expect=201)
    bob.request("DELETE", f"/tournaments/{cup}/entry").raise_for_status()
    workers.wait(1)

    announce(support, "new", audience="new")
    announce(support, "lapsed", audience="lapsed", gift={"coins": 5})
    announce(support, "rivals", ladder="rivals")
    announce(support, "classic", ladder="classic")
    announce(support, "cup", tournament=cup)
    private = announce(support, "bob", player=bob.id)
    workers.wait(1)
    gone.start_game("classic", "easy")

    assert [titles(each) for each in (newcomer, gone, ada, bob)] == [
        ["new"],
        ["lapsed"],
        ["cup", "rivals"],
        ["bob", "rivals"],
    ]
    assert claim(gone, messages(gone)[0])["balance"] == 505
    assert [each["message"] for each in ranked.news(bob, "message")] == [private["id"]]
    ada.post(f"/me/messages/{private['id']}/read", expect=404)


@embedded_only
def test_it_is_read_in_the_nearest_language(support, ada):
    portuguese = {tag: {"title": tag, "body": "Novidades."} for tag in ("pt-PT", "pt-BR")}
    announce(support, translations=FRENCH | portuguese)

    for wanted, title in [
        ("fr-CA, en;q=0.5", "Bonjour"),
        ("de, fr;q=0.2, en-GB;q=0.9", "Hello"),
        ("pt-br", "pt-BR"),
        ("de, fr;q=0", "Hello"),
        (";;;", "Hello"),
    ]:
        assert messages(ada, headers={"Accept-Language": wanted})[0]["title"] == title


@embedded_only
def test_bad_ones_are_refused_by_field(support, ada, monkeypatch):
    for fields, at_fault in [
        ({"title": " "}, "/title"),
        ({"translations": {"French!": FRENCH["fr"]}}, "/translations"),
        ({"language": "FR", "translations": FRENCH}, "/translations"),
        ({"audience": "ladder"}, "/ladder"),
        ({"ladder": "snakes"}, "/ladder"),
        ({"audience": "everyone", "player": ada.id}, "/player"),
        ({"days": 3}, "/days"),
        ({"ends_at": in_hours(-1)}, "/ends_at"),
        ({"ends_at": in_hours(24 * 366)}, "/ends_at"),
        ({"gift": {"item": "nothing"}}, "/gift/item"),
    ]:
        assert announce(support, **fields, expect=400)["field"] == at_fault
    monkeypatch.setattr(sending, "MOST_UNENDED", 1)
    announce(support)
    assert announce(support, expect=409)["code"] == "too_many_announcements"


def test_pushes_go_in_batches_in_each_phones_language(fcm, api, workers, support, monkeypatch):  # noqa: F811
    monkeypatch.setattr(pushing, "DEVICES_AT_ONCE", 2)
    phones = {language: api.guest() for language in ("en", "fr", "de", "muted")}
    for language, player in phones.items():
        target = {"service": "fcm", "token": language}
        player.call("PUT", "/me/push", target, headers={"Accept-Language": language})
    phones["muted"].call("PUT", "/me/message-settings", {"push": False})
    announce(support, "Quiet")
    made = announce(support, translations=FRENCH, push=True)
    assert not Push.objects.exists()

    for _ in range(2):
        workers.sweep("send_announcements")
    assert Push.objects.count() == 2
    for _ in range(3):
        workers.sweep()

    sent = fcm.take()
    assert sorted((each["token"], each["notification"]["title"]) for each in sent) == [
        ("de", "Hello"),
        ("en", "Hello"),
        ("fr", "Bonjour"),
    ]
    assert {each["data"]["message"] for each in sent} == {made["id"]}
    assert phones["muted"].get("/me/message-settings") == {"push": False}
    assert not Announcement.objects.filter(due_at__isnull=False).exists()


@embedded_only
def test_it_is_exported_and_erased_with_the_account(support, ada):
    made = announce(support, "About your refund", player=ada.id, gift={"coins": 5})
    announce(support, "Not yet", player=ada.id, starts_at=in_hours(1))
    claim(ada, made)
    export = ada.get("/me/export")
    assert [each["title"] for each in export["messages"]] == ["About your refund"]
    assert [each["is_claimed"] for each in export["messages_read"]] == [True]
    assert "refund" not in str(export["wallet_entries"])

    ada.call("DELETE", "/me", expect=204)

    assert set(Announcement.objects.values_list("title", "body")) == {("Erased", "")}
    assert not Receipt.objects.exists()


@embedded_only
def test_staff_write_them_in_the_admin(admin_as, ada):
    staff = admin_as("support")
    text = {"title": "<b>Hi", "body": "News", "language": "en"}
    form = text | {"audience": "new", "time_zone": "UTC", "language_1": "fr", "title_1": "Salut"}

    assert "needs all three" in staff.act("/admin/announce/", **form).text
    assert staff.act("/admin/announce/", **form, body_1="Du neuf").status_code == 302
    staff.act(f"/admin/accounts/player/{ada.id}/message-player/", **text, coins=7)

    shown = messages(ada, headers={"Accept-Language": "fr"})
    assert [(each["title"], each["gift"]) for each in shown] == [
        ("<b>Hi", {"coins": 7, "item": None, "claimed": False}),
        ("Salut", None),
    ]
    listed = "/admin/announcements/announcement/"
    for url in (listed, f"{listed}{shown[0]['id']}/", f"/admin/accounts/player/{ada.id}/"):
        assert "&lt;b&gt;Hi" in staff.read(url)
