"""What each role reaches. It must be refused all else, new pages included, until listed here."""

import re
from uuid import UUID

import msgspec
import pytest
from django.contrib import admin
from django.test import RequestFactory

from accounts.staff.models import Role
from common.admin import registry, url_of
from config.urls import api_patterns
from tests.fixtures.staff import appoint

pytestmark = pytest.mark.embedded_only

S, M, D, E = "support", "moderator", "director", "economist"

LISTS = {
    "tournaments.tournament ladders.ladder ladders.season": {S, M, D, E},
    "accounts.player": {S, M, E},
    "play.game": {S, M, D},
    "economy.wallet economy.posting economy.transfer economy.adjustment economy.bulkgrant": {S, E},
    "purchases.purchase purchases.pack shop.item": {S, E},
    "promotions.promotion announcements.announcement": {S, E},
    "emotes.emote": {M, E},
    "accounts.barredname": {M},
    "sanctions.sanction": {S, M},
    "clients.clientapp": {S},
    "fairplay.report fairplay.flag": {M},
}
EDITS = {"ladders.ladder purchases.pack shop.item": {E}, "emotes.emote": {M, E}}
ADDS = {"shop.item": {E}, "emotes.emote": {M, E}}
PAGES = {
    """index search own_access password_change make_staff_token revoke_staff_token
    tournaments_tournament_desk export_tournament_standings export_pairings
    ladder_activity quick_play""": {S, M, D, E},
    """adjust_coins reverse_entry grant_by_filter grant_from_file reverse_bulk_grant
    export_recipients economy_policy add_house_money withdraw_adjustment
    withdraw_bulk_request""": {S, E},
    """approvals approve_adjustment reject_adjustment approve_bulk_grant reject_bulk_grant
    approve_bulk_reversal reject_bulk_reversal change_policy books check_books economy_report
    export_flows export_entries export_holders""": {E},
    "promotion_calendar announce announce_promotion message_player withdraw_announcement": {S, E},
    "player_reports coin_reports export_report": {E},
    "schedule_promotion stop_promotion approve_announcement": {E},
    "grant_item take_item_back add_prize_item": {S, E},
    "change_item_price": {E},
    "add_note sign_player_out": {S, M},
    "bar_name unbar_name": {M},
    """sanction_player lift_sanction force_rename close_report close_flag void_game
    see_live_hands""": {M},
    """new_tournament edit_tournament clone_tournament start_tournament pause_tournament
    resume_tournament cancel_tournament hand_over_tournament hold_next_round release_next_round
    new_arena new_sit_and_go stop_sit_and_gos
    add_tournament_time add_table_time sign_off_prizes add_entrants check_in_entrant
    withdraw_entrant disqualify_entrant reinstate_entrant override_result replay_table""": {D},
}
# Patterns of a method and a route.
ENDPOINTS = {
    r"get:adjustments get:economy/policy get:players/.*/wallet/entries": {S, E},
    r"post:players/.*/adjustments post:entries/.*/reversal post:tournaments/.*/house-money": {S, E},
    r"post:players/.*/items post:tournaments/.*/prize-items": {S, E},
    r"post:adjustments/.*/withdraw": {S, E},
    r"post:adjustments/.* patch:economy/policy": {E},
    r"get:promotions (get|post):announcements post:announcements/.*/withdraw": {S, E},
    r"post:promotions.* post:announcements/.*/approve": {E},
    r"post:players/.*/sanctions post:sanctions/.* post:games/.*/void": {M},
    r"(post|patch):tournaments(?!.*(house-money|prize-items)).*": {D},
}

NOBODY = UUID(int=1)
SAMPLES = {
    "reason": "Because",
    "notice": "Back soon",
    "amount": 5,
    "item": "jester",
    "seconds": 60,
    "scope": "ranked",
    "name": "Saturday",
    "ruleset": "classic",
    "format": "swiss",
    "director": "nobody",
    "players": ["nobody"],
    "places": [1, 2],
    "url": "https://hook.invalid/",
    "since": "2027-01-01T00:00:00Z",
    "title": "Hello",
    "body": "Welcome",
    "starts_at": "2999-01-01T00:00:00Z",
    "ends_at": "2999-01-02T00:00:00Z",
}


def allowed(table, role, names):
    if role == Role.ADMINISTRATOR:
        return set(names)
    patterns = [p for listed, roles in table.items() if role in roles for p in listed.split()]
    return {name for name in names if any(re.fullmatch(pattern, name) for pattern in patterns)}


def staff_endpoints():
    """Each one's method, path and smallest valid body, by its method and route."""
    found = {}
    for entry in api_patterns:
        path = re.sub(r"<uuid:\w+>", str(NOBODY), re.sub(r"<int:\w+>", "1", str(entry.pattern)))
        for method in entry.callback.cls.http_method_names:
            declared = getattr(getattr(entry.callback.cls, method, None), "operation", None)
            if declared and "staff_only" in declared.refusals.get(403, ()):
                fields = msgspec.structs.fields(declared.body) if declared.body else ()
                wanted = [f.name for f in fields if f.required or f.name == "players"]
                body = {name: SAMPLES[name] for name in wanted}
                found[f"{method}:{entry.pattern}"] = method, f"/{path}", body or None
    return found


def endpoints_reached(client):
    answers = {name: client.request(*request) for name, request in staff_endpoints().items()}
    assert not [name for name, answer in answers.items() if answer.status_code in (400, 500)]
    return {name for name, answer in answers.items() if "staff_only" not in answer.text}


@pytest.mark.parametrize("role", Role.values)
def test_lists(admin_as, role):
    member = admin_as(role)
    models = {model._meta.label_lower: model for model in admin.site._registry}
    request = RequestFactory().get("/")
    request.user = member.player

    statuses = {name: member.get(url_of(model)).status_code for name, model in models.items()}

    assert set(statuses.values()) <= {200, 302, 403}
    assert {name for name in models if statuses[name] != 403} == allowed(LISTS, role, models)
    for name, model in models.items():
        model_admin = admin.site.get_model_admin(model)
        assert not model_admin.has_delete_permission(request)
        if role != Role.ADMINISTRATOR:
            assert model_admin.has_add_permission(request) == bool(allowed(ADDS, role, [name]))
            assert model_admin.has_change_permission(request) == bool(allowed(EDITS, role, [name]))


@pytest.mark.parametrize("role", Role.values)
def test_pages_and_actions(admin_as, role):
    member = admin_as(role)
    urls = {p.name: "/admin/" + re.sub("<.*?>", str(NOBODY), p.route()) for p in registry.pages}
    expected = allowed(PAGES, role, urls)

    # What a role may not do is tried in earnest, with a POST.
    send = {name: member.get if name in expected else member.post for name in urls}
    statuses = {name: send[name](url).status_code for name, url in urls.items()}

    assert {name for name in urls if statuses[name] != 403} == expected


@pytest.mark.parametrize("role", Role.values)
def test_endpoints(api, role):
    client = api.client_for(appoint(role), staff_rights=True)

    assert endpoints_reached(client) == allowed(ENDPOINTS, role, staff_endpoints())


def test_an_administrators_ordinary_token_reaches_no_staff_endpoint(api):
    assert endpoints_reached(api.client_for(appoint("administrator"))) == set()


def test_a_player_reaches_no_page(admin_as):
    player = admin_as()
    urls = [url_of(model) for model in admin.site._registry]
    urls += ["/admin/" + re.sub("<.*?>", str(NOBODY), found.route()) for found in registry.pages]

    assert {player.post(url).url.partition("?")[0] for url in urls} == {"/admin/login/"}
