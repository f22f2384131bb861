from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import players
from accounts.auth import tokens
from accounts.deletion import delete_account
from accounts.models import FormerName, Player, Token
from accounts.sanctions import services
from accounts.sanctions.admin import ForceRename, ImposeSanction, LiftSanction
from accounts.sanctions.models import Sanction
from common import clock
from common.models import AuditEntry
from common.refusals import Forbidden
from harness.client import PASSWORD, Client
from tests.accounts.outside_apps import refresh
from tests.fixtures.staff import appoint

HOUR = timedelta(hours=1)


@pytest.fixture
def moderator(api):
    return appoint("moderator")


def bar(moderator, player_id, scope, length=HOUR):
    player = Player.objects.get(pk=player_id)
    return services.impose(
        staff=moderator, player=player, scope=scope, reason="Colluding.", length=length
    )


def news(client):
    return client.get("/me/events")["events"]


def test_a_sign_in_sanction_stops_tokens_refresh_and_login_and_says_why(api, moderator):
    credentials = {"name": "ada", "password": PASSWORD}
    pair = api.anonymous.post("/auth/register", credentials, expect=201)
    script = api.client_for(Player.objects.named("ada"))

    sanction = bar(moderator, pair["player"]["id"], "sign_in")

    Client(api.http, pair["access_token"]).get("/me", expect=401)
    script.get("/me", expect=401)
    login = api.anonymous.post("/auth/login", credentials, expect=403)
    for refusal in (login, refresh(api, pair, expect=403)):
        assert (refusal["code"], refusal["reason"]) == ("sanctioned", "Colluding.")
        assert datetime.fromisoformat(refusal["ends_at"]) == sanction.ends_at
        assert f"{sanction.ends_at:%Y-%m-%d %H:%M}" in refusal["detail"]
    with pytest.raises(Forbidden):
        api.client_for(sanction.player)


def test_it_lapses_with_no_worker_and_a_guest_keeps_their_account(api, moderator, workers):
    pair = api.anonymous.post("/auth/guest", {}, expect=201)
    bar(moderator, pair["player"]["id"], "sign_in")
    refresh(api, pair, expect=403)

    workers.wait(3601)

    again = Client(api.http, refresh(api, pair, expect=200)["access_token"])
    assert again.get("/me")["id"] == pair["player"]["id"]
    assert [s["in_force"] for s in again.get("/me/sanctions")["results"]] == [False]


@pytest.mark.embedded_only  # On PostgreSQL the check is prepared, and Django does not see it.
def test_the_token_check_never_asks_about_sanctions(api):
    ada = api.player()
    with CaptureQueriesContext(connection) as queries:
        ada.get("/me")
    assert queries
    assert not [query for query in queries if "sanction" in query["sql"]]


def test_a_sanction_covers_its_own_scope_and_sign_in_covers_all(api, moderator):
    ada = api.player()

    def barred():
        found = set()
        for scope in ("sign_in", "ranked", "tournaments", "wallet"):
            try:
                services.require_unsanctioned(ada.id, scope)
            except Forbidden:
                found.add(scope)
        return found

    bar(moderator, ada.id, "ranked")
    assert barred() == {"ranked"}
    assert [(event["type"], event["reason"]) for event in news(ada)] == [("sanction", "Colluding.")]
    bar(moderator, ada.id, "sign_in")
    assert barred() == {"sign_in", "ranked", "tournaments", "wallet"}


def test_of_several_the_player_is_shown_the_one_that_ends_last(api, moderator):
    ada = api.player()
    for length in (HOUR, None, 2 * HOUR):
        bar(moderator, ada.id, "wallet", length)

    with pytest.raises(Forbidden) as refused:
        services.require_unsanctioned(ada.id, "wallet")

    assert refused.value.extra["ends_at"] is None


def test_a_sanction_is_imposed_and_lifted_once_through_the_api(api, moderator):
    ada, staff = api.player(), api.client_for(moderator, staff_rights=True)
    body = {"scope": "ranked", "reason": "Stalling.", "seconds": 600}

    made = [staff.post(f"/players/{ada.id}/sanctions", body, expect=201) for _ in range(2)]
    lifted = [staff.post(f"/sanctions/{made[0]['id']}/lift", {"reason": "Oops."}) for _ in range(2)]

    assert made[0] == made[1]
    assert [answer["in_force"] for answer in lifted] == [False, False]
    acts = AuditEntry.objects.filter(subject_id=ada.id, actor=moderator).order_by("id")
    assert [(act.action, act.reason) for act in acts] == [
        ("sanction", "Stalling."),
        ("lift_sanction", "Oops."),
    ]


def test_who_may_not_sanction_whom(api, moderator):
    body = {"scope": "sign_in", "reason": "Why not.", "seconds": None}
    colleague, ada = appoint("support"), api.player()

    def refusal(by, player):
        return by.post(f"/players/{player.id}/sanctions", body, expect=403)["code"]

    staff = api.client_for(moderator, staff_rights=True)
    assert refusal(api.client_for(colleague, staff_rights=True), ada) == "staff_only"
    assert refusal(api.client_for(moderator), ada) == "staff_only"
    assert refusal(staff, moderator) == "not_for_oneself"
    assert refusal(staff, colleague) == "player_is_staff"
    assert refusal(api.staff(), colleague) == "player_is_staff"
    assert not Sanction.objects.exists()


def test_a_sweep_enforces_a_sanction_whose_process_died(api, moderator, workers):
    ada = api.player()
    Sanction.objects.create(player_id=ada.id, scope="sign_in", reason="x", imposed_by=moderator)
    ada.get("/me")

    workers.sweep("enforce_sanctions")

    ada.get("/me", expect=401)


def test_a_moderator_sanctions_and_lifts_in_the_admin(
    api, admin_as, django_capture_on_commit_callbacks
):
    moderator, ada = admin_as("moderator"), api.player()
    url = ImposeSanction.url(Player(pk=ada.id))

    with django_capture_on_commit_callbacks(execute=True):
        assert moderator.act(url, scope="sign_in", hours=72, reason="Abuse.").status_code == 302

    ada.get("/me", expect=401)
    sanction = Sanction.objects.get()
    assert round((sanction.ends_at - clock.now()) / HOUR) == 72
    assert moderator.act(LiftSanction.url(sanction), reason="Appealed.").status_code == 302
    assert tokens.sign_in(sanction.player).player.name == ada.name


def test_a_forced_rename_reaches_games_tells_the_player_and_is_forgotten_with_them(api, admin_as):
    moderator, rude, bob = admin_as("moderator"), api.player("rude name"), api.player("bob")
    game = bob.start_game("classic", rude)
    url = ForceRename.url(Player(pk=rude.id))

    assert "taken" in moderator.act(url, name="BOB", reason="Rude.").text
    assert moderator.act(url, name="", reason="Rude.").status_code == 302

    name = rude.get("/me")["name"]
    assert name.startswith("Player-")
    assert {seat["player"]["name"] for seat in bob.view(game["id"])["seats"]} == {"bob", name}
    assert [news(rude)[-1][key] for key in ("type", "name")] == ["forced_rename", name]
    assert [former.name for former in FormerName.objects.all()] == ["rude name"]
    delete_account(rude.id, actor_id=None)
    assert not FormerName.objects.exists()


@pytest.mark.postgresql_only
def test_no_sign_in_or_refresh_slips_past_a_sanction(committing_db, at_once):
    moderator = appoint("moderator")
    for number in range(5):
        player = players.register(name=f"racer {number}", password=None)
        pair = tokens.sign_in(player)
        attempts = [
            lambda p=player: tokens.sign_in(p),
            lambda t=pair: tokens.refresh(t.refresh_token),
        ]

        *outcomes, sanction = at_once(
            [*attempts * 3, lambda p=player: bar(moderator, p.id, "sign_in")]
        )

        assert isinstance(sanction, Sanction)
        issued = [pair, *(found for found in outcomes if not isinstance(found, Forbidden))]
        hashes = [tokens.hash_token(found.access_token) for found in issued]
        assert not Token.objects.filter(pk__in=hashes).exists()


def test_a_sanction_closes_an_open_stream_on_a_real_server(server):
    staff, ada = server.staff(), server.guest()
    body = {"scope": "sign_in", "reason": "Abuse.", "seconds": 60}
    headers = ada.headers | {"Accept": "text/event-stream"}

    with server.http.stream("GET", "/api/v1/me/events", headers=headers) as stream:
        assert stream.status_code == 200
        staff.post(f"/players/{ada.id}/sanctions", body, expect=201)
        comments = (line for line in stream.iter_lines() if line.startswith(":"))
        # An open stream would go on sending these for ever.
        assert len(list(zip(range(3), comments, strict=False))) < 3

    ada.get("/me", expect=401)
