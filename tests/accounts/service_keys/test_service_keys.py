import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Player
from accounts.service_keys.admin import MakeKey, RevokeKey, SetBudget
from accounts.service_keys.models import ServiceKey
from accounts.service_keys.scopes import OPERATIONS, KeyScope
from common.admin import url_of
from common.models import AuditEntry
from config.urls import api_patterns
from economy.shop.models import Item
from harness.client import Client
from tests.accounts.staff.test_roles import NOBODY, staff_endpoints
from tests.games.ladders import ranked
from tests.games.tournaments.driver import SWISS, ApiTournament

DAY = 24 * 3600
# Patterns of a method and a route. A staff endpoint that is not here must refuse every key.
REACHED = {
    "feed": r"get:feed|\w+:webhooks.*",
    "read": r"get:games/finished|get:players/.*/studio-accounts",
    "grant": r"post:players/.*/(adjustments|items)|post:tournaments/.*/(house-money|prize-items)",
    "tournaments": r"(post|patch):tournaments(?!.*(house-money|prize-items)).*",
}


def grant(key, player, amount, expect=201, **options):
    body = {"amount": amount, "reason": "A quest"}
    return key.post(f"/players/{player.id}/adjustments", body, expect=expect, **options)


@pytest.mark.embedded_only
@pytest.mark.parametrize("scope", KeyScope.values)
def test_every_staff_endpoint_against_every_scope(key_with, scope):
    key, endpoints = key_with(scope), staff_endpoints()

    answers = {name: key.request(*request) for name, request in endpoints.items()}

    reached = {name for name, answer in answers.items() if answer.status_code != 403}
    assert reached == {name for name in endpoints if re.fullmatch(REACHED[scope], name)}
    assert {answers[name].status_code for name in reached} <= {200, 201, 404}


@pytest.mark.embedded_only
def test_a_key_is_refused_all_that_is_not_listed_and_never_acts_as_a_player(key_with):
    key, listed, found = key_with(*KeyScope.values), set().union(*OPERATIONS.values()), set()
    for entry in api_patterns:
        view = entry.callback.cls
        path = re.sub(r"<.*?>", "1", re.sub(r"<uuid:\w+>", str(NOBODY), str(entry.pattern)))
        for method in filter(lambda name: hasattr(view, name), view.http_method_names):
            found.add(name := getattr(view, method).operation.name)
            if view.authentication_classes and name not in {*listed, "get_maintenance"}:
                assert key.call(method, f"/{path}", expect=403)["code"] == "not_for_keys"
            elif name in listed and method == "get":
                assert key.request(method, f"/{path}").status_code in (200, 400, 404), name

    assert listed <= found


def test_grants_stay_within_the_days_budget(key_with, ada, workers):
    key, before = key_with("grant"), ada.balance()
    item = Item.objects.filter(price__gt=0).earliest("price")
    ServiceKey.objects.update(daily_budget=1000 + item.price)

    key.post(f"/players/{ada.id}/items", {"item": item.slug, "reason": "A quest"}, expect=201)
    assert grant(key, ada, 600)["requested_by"]["name"] == "quests (key)"
    assert "only 400 more" in grant(key, ada, 401, expect=403)["detail"]
    assert grant(key, ada, -1, expect=403)["code"] == "not_for_keys"
    grant(key, ada, 400)
    workers.wait(DAY)
    grant(key, ada, 1000)

    assert ada.balance() == before + 2000


@pytest.mark.embedded_only
def test_a_grant_is_made_once_for_as_long_as_the_feed_keeps_its_cause(key_with, ada, workers):
    key, once = key_with("grant"), {"headers": {"Idempotency-Key": "quest"}}
    first = grant(key, ada, 100, **once)

    workers.wait(30 * DAY)
    workers.sweep("forget_old_answers")

    assert grant(key, ada, 100, **once) == first


@pytest.mark.embedded_only
def test_a_large_grant_still_awaits_a_person(api, key_with, ada):
    asked = grant(key_with("grant", daily_budget=10**6), ada, 200_000, expect=202)

    assert api.staff().post(f"/adjustments/{asked['id']}/approve")["status"] == "applied"


@pytest.mark.postgresql_only
def test_grants_at_once_cannot_overspend(committing_db, api, key_with, at_once):
    key, players = key_with("grant"), [api.player() for _ in range(6)]
    body = {"amount": 400, "reason": "A quest"}

    answers = at_once(
        lambda to=to: key.request("POST", f"/players/{to.id}/adjustments", body) for to in players
    )

    assert sorted(answer.status_code for answer in answers) == [201] * 2 + [403] * 4


@pytest.mark.embedded_only
def test_a_key_runs_its_own_tournaments(key_with, ada, bob):
    own = ApiTournament(key_with("tournaments"))
    own.enter(ada, bob)

    assert own.direct("start")["director"]["name"] == "quests (key)"
    other = key_with("tournaments", "grant")
    assert other.post(f"{own.path}/pause", {"reason": "No"}, expect=403)["code"] == "not_director"
    funded = SWISS | {"house_money": 600}
    assert own.director.post("/tournaments", funded, expect=403)["code"] == "may_not_grant"
    other.post("/tournaments", funded, expect=201)
    assert other.post("/tournaments", funded, expect=403)["code"] == "over_budget"


def test_a_key_lists_finished_games_by_time_and_reads_their_records(key_with, ada, bob, workers):
    key, rated = key_with("read"), ranked.play(ada, bob)
    private = ada.start_game("classic", bob)["id"]
    for path in (f"/games/{private}", f"/games/{private}/record"):
        key.get(path, expect=404)
    ada.resign(private)
    workers.wait_and_sweep(1)

    page = key.get("/games/finished?limit=1")
    first, second = page["results"] + key.get(page["next"])["results"]

    assert (first["game"], first["ladder"], first["rated"]) == (rated, "rivals", True)
    assert key.get(f"/games/{private}/record")["id"] == second["game"] == private
    assert key.get(f"/games/{private}")["hand"] is None
    for bound, expected in (("since", [second]), ("until", [first])):
        assert (
            key.get("/games/finished", params={bound: second["settled_at"]})["results"] == expected
        )
    ever = {"since": "0001-01-01T00:00:00+23:00", "until": "9999-12-31T23:59:59-23:00"}
    assert key.get("/games/finished", params=ever)["results"] == [first, second]


@pytest.mark.embedded_only
def test_a_finished_game_says_that_it_was_voided(api, key_with, ada, bob):
    first, second = ranked.play(ada, bob), ranked.play(ada, bob)

    api.staff().post(f"/games/{first}/void", {"reason": "Fixed"})

    listed = key_with("read").get("/games/finished")["results"]
    assert {each["game"]: each["voided"] for each in listed} == {first: True, second: False}


@pytest.mark.embedded_only
def test_a_keys_life_in_the_admin(api, admin_as, ada):
    admin = admin_as("administrator")
    terms = {"name": "<b>quests", "scopes": ["grant", "feed"], "days": 30}
    assert "needs a daily budget" in admin.act(MakeKey.url(), **terms).text

    shown = admin.act(MakeKey.url(), **terms, daily_budget=5).text
    key, row = Client(api.http, re.search(r"mh_[\w-]+", shown)[0]), ServiceKey.objects.get()
    admin.act(SetBudget.url(row), daily_budget=50, reason="More")
    grant(key, ada, 50)

    assert "&lt;b&gt;quests (key)" in admin.read(url_of(AuditEntry), actor=row.pk)
    assert "Granted today" in (page := admin.read(url_of(Player, row.pk)))
    assert key.token not in page
    admin.act(RevokeKey.url(row), reason="Leaked")
    key.get("/feed", expect=401)


@pytest.mark.embedded_only
def test_a_key_from_the_command_expires(api, workers):
    call_command("service_key", "bot", "feed", "--days", "2", stdout=(printed := StringIO()))
    key = Client(api.http, printed.getvalue().strip())

    key.get("/feed")
    workers.wait(2 * DAY)

    assert "key has expired" in key.get("/feed", expect=401)["detail"]
    with pytest.raises(CommandError, match="1 to 730 days"):
        call_command("service_key", "bot", "feed", "--days", "0")


@pytest.mark.embedded_only
def test_a_keys_account_is_no_player(api, key_with, ada):
    key, ban = key_with("feed"), {"scope": "sign_in", "reason": "No", "seconds": 60}

    ada.get(f"/players/{key.id}", expect=404)
    assert ada.get("/players?name=quests")["results"] == []
    api.staff().post(f"/players/{key.id}/sanctions", ban, expect=404)
    for name in (key.name, " "):
        invitation = {"ruleset": "classic", "opponents": [{"player": name}]}
        assert ada.post("/games", invitation, expect=422)["code"] == "no_such_player"
