"""No admin form overwrites or confirms what its user has not seen."""

import io
from functools import partial
from html.parser import HTMLParser

import pytest
from django.contrib import admin

from accounts.clients.models import ClientApp
from accounts.models import Player
from accounts.staff import members
from common.admin import ReadOnlyAdmin, url_of
from economy.admin import bulk
from economy.models import BulkGrant
from economy.policy import change_policy, current_policy
from economy.purchases.models import Pack
from games.ladders.models import Ladder
from games.tournaments.models import Tournament
from games.tournaments.services import setup
from operations import maintenance
from tests.fixtures.staff import appoint

POLICY = "/admin/change-policy/"
CUP = {"name": "Cup", "ruleset": "classic", "format": "swiss"}


class Tab(HTMLParser):
    """A page left open, which sends its form back as a browser would."""

    def __init__(self, staff, url):
        super().__init__()
        self.staff, self.url = staff, url
        self._load(staff.read(url))

    def send(self, **typed):
        """Says whether it was done."""
        answer = self.staff.post(self.url, self.fields | typed)
        if answer.status_code != 302:
            self._load(answer.text)
        return answer.status_code == 302

    def _load(self, text):
        self.text, self.fields, self._open = text, {}, None
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in ("select", "textarea"):
            self._open = (tag, attrs.get("name"))
        elif tag == "option" and ("selected" in attrs or self._open[1] not in self.fields):
            self.fields[self._open[1]] = [attrs["value"]]
        elif tag == "input" and "name" in attrs and attrs.get("type") not in ("submit", "file"):
            is_box = attrs.get("type") in ("checkbox", "radio")
            if "checked" in attrs or not is_box:
                value = attrs.get("value", "on" if is_box else "")
                self.fields.setdefault(attrs["name"], []).append(value)

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


@pytest.fixture
def boss(admin_as):
    return admin_as("administrator")


def test_no_edit_page_saves_over_a_colleagues_change(boss):
    Pack.objects.create(app_id="built-in", product_id="small", coins=5)
    request = boss.get("/admin/").wsgi_request
    editable = [a for a in admin.site._registry.values() if not isinstance(a, ReadOnlyAdmin)]
    assert len(editable) >= 3

    for model_admin in editable:
        check_edit_page(boss, model_admin.get_queryset(request).first())


def check_edit_page(boss, row):
    tab = Tab(boss, url_of(row))
    name = next(
        field.name
        for field in row._meta.fields
        if field.name in tab.fields and type(getattr(row, field.name)) in (str, int)
    )
    was = getattr(row, name)
    theirs = was + ("x" if isinstance(was, str) else 1)
    assert Tab(boss, url_of(row)).send(**{name: theirs})

    assert not tab.send()

    assert "Someone changed this meanwhile" in tab.text
    assert tab.send()
    row.refresh_from_db()
    assert getattr(row, name) == theirs


def test_an_older_tab_gives_back_no_scope_and_keeps_what_was_typed(boss):
    app = ClientApp.objects.get(pk="built-in")
    older = Tab(boss, url_of(app))
    assert Tab(boss, url_of(app)).send(scopes=["read"])

    assert not older.send(name="Renamed")
    assert older.send()

    app.refresh_from_db()
    assert (app.name, app.scopes) == ("Renamed", "read")


def test_saving_twice_is_no_conflict(boss):
    tab = Tab(boss, url_of(ClientApp, "built-in"))

    assert [tab.send(name="Renamed") for _ in range(2)] == [True, True]


@pytest.mark.parametrize("change", [lambda tiers: tiers.update(reward=7), lambda t: t.delete()])
def test_nor_are_the_rows_inside_a_page_saved_over(boss, change):
    ladder = Ladder.objects.first()
    tab = Tab(boss, url_of(ladder))
    change(ladder.tiers.filter(pk=ladder.tiers.last().pk))
    theirs = list(ladder.tiers.values_list())

    assert not tab.send(name="Renamed")
    assert tab.send()

    ladder.refresh_from_db()
    assert (ladder.name, list(ladder.tiers.values_list())) == ("Renamed", theirs)


@pytest.mark.parametrize("previews_first", [True, False])
def test_rewards_and_prices_keep_a_colleagues_change(boss, previews_first):
    tab = Tab(boss, POLICY)
    tab.fields |= {"daily_reward": 70, "reason": "Spring"}
    if previews_first:
        tab.send()
    change_policy(staff=appoint("economist"), amounts={"summon_price": 150}, reason="Dearer")

    assert [tab.send() for _ in range(3)] == [False, False, True]

    assert (current_policy().daily_reward, current_policy().summon_price) == (70, 150)


@pytest.mark.postgresql_only
def test_of_forms_sent_together_one_is_saved(committing_db, admin_as, at_once):
    pack = Pack.objects.create(app_id="built-in", product_id="small", coins=5)
    member = appoint("support")
    roles = f"/admin/staff/staffmember/{member.pk}/change-roles/"
    staff = [admin_as("administrator") for _ in range(3)]
    edits = [partial(Tab(s, url_of(pack)).send, coins=n) for n, s in enumerate(staff, 10)]
    actions = [
        partial(Tab(each, roles).send, roles=[role], reason="Moved")
        for each, role in zip(staff, ["moderator", "director", "economist"], strict=True)
    ]

    assert [sum(at_once(edits)), sum(at_once(actions))] == [1, 1]


def test_a_role_just_taken_away_is_not_given_back(boss):
    member = appoint("support", "economist")
    tab = Tab(boss, f"/admin/staff/staffmember/{member.pk}/change-roles/")
    members.set_roles(member, ["support"], by=None)

    assert not tab.send(roles=["support", "economist", "director"], reason="Helps out")

    assert tab.fields["roles"] == members.roles_of(Player.objects.get(pk=member.pk)) == ["support"]


def test_a_tournaments_terms_keep_a_colleagues_change(boss):
    event = setup.create(boss.player, CUP)
    tab = Tab(boss, f"{url_of(Tournament)}{event.pk}/edit-tournament/")
    setup.edit(boss.player, event.pk, {"entry_fee": 30})

    assert not tab.send(name="Plate")
    assert tab.send()

    event.refresh_from_db()
    assert (event.name, event.entry_fee) == ("Plate", 30)


def test_a_colleagues_maintenance_notice_is_seen_first(boss):
    tab = Tab(boss, "/admin/begin-maintenance/")
    maintenance.begin("Back at six", actor_id=None)

    assert not tab.send(notice="Back at five")

    assert maintenance.current().notice == "Back at six"


def test_what_a_page_said_about_its_subject_must_still_be_so(boss):
    event = setup.create(boss.player, CUP)
    tab = Tab(boss, f"{url_of(Tournament)}{event.pk}/cancel-tournament/")
    Tournament.objects.filter(pk=event.pk).update(entrants=40)

    assert [tab.send(reason="Nobody came") for _ in range(2)] == [False, True]


def test_a_grant_is_previewed_again_if_a_name_now_means_someone_else(api, boss, monkeypatch):
    monkeypatch.setattr(bulk, "RECIPIENTS_SHOWN", 1)
    api.player("ada")
    bob, tab = api.player("bob"), Tab(boss, "/admin/grant-from-file/")
    tab.send(file=io.BytesIO(b"player\nada\nbob"), amount=5, reason="Outage")
    Player.objects.filter(pk=bob.id).update(name="robert", name_key="robert")
    api.player("bob")

    assert not tab.send()

    assert "changed since your preview" in tab.text
    assert not BulkGrant.objects.exists()
    assert tab.send()
