"""Finished events of twenty players, and live ones beside them."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from benchmarks.scale import bulk
from benchmarks.scale.bulk import GAME, bulk_id, bulk_name
from benchmarks.scale.site import Probe, Site
from games.tournaments.models import Entry, MatchGame, Pairing, Standing, Tournament

TITLE = "Tournaments"

FIELD = 20
TABLES_A_ROUND = FIELD // 2
_TERMS = {"name": "Live", "ruleset": "classic", "format": "swiss", "rounds": 3, "top_cut": 4}


def fill(size: int) -> None:
    """Entry n is player n's, except that the regular has the first of every event."""
    events, event = size // FIELD, f"bulk_id('tournament', n / {FIELD})"
    at = f"bulk_time(n, {events})"
    bulk.insert(
        Tournament, events, id="bulk_id('tournament', n)", name="'Event ' || n",
        ruleset="'classic'", format="'swiss'", director="bulk_id('player', 1)",
        status="'finished'", entrants=str(FIELD), swiss_rounds="2", round="2", last_round="2",
        created_at=at, started_at=at, ended_at=at, prizes_paid_at=at,
    )  # fmt: skip
    bulk.insert(
        Entry, size, id="n + 1", tournament=event, status="'finished'", seed=f"1 + n %% {FIELD}",
        player=f"bulk_id('player', CASE WHEN n %% {FIELD} = 0 THEN 0 ELSE n END)",
    )  # fmt: skip
    bulk.insert(
        Standing, size, tournament=event, position=f"1 + n %% {FIELD}", entry="n + 1",
        rank=f"1 + n %% {FIELD}", points="1", tiebreaks="'[]'",
    )  # fmt: skip
    first = f"n / {FIELD} * {FIELD} + n %% {TABLES_A_ROUND} * 2 + 1"
    bulk.insert(
        Pairing, size, id="n + 1", tournament=event, round=f"1 + n %% {FIELD} / {TABLES_A_ROUND}",
        number=f"1 + n %% {TABLES_A_ROUND}", players=f"jsonb_build_array({first}, {first} + 1)",
        places="'[1, 2]'",
    )  # fmt: skip
    bulk.insert(
        MatchGame, size, game=GAME, pairing="n + 1", state="'counted'",
        places="'[1, 2]'",
    )  # fmt: skip
    for model in (Entry, Pairing):
        bulk.execute(
            f"SELECT setval(pg_get_serial_sequence('{model._meta.db_table}', 'id'), {size})"
        )


def probes(site: Site) -> Iterator[Probe]:
    old = f"/tournaments/{bulk_id('tournament', 0)}"
    yield site.get("/tournaments", "/tournaments")
    yield site.get("/tournaments?status=open,running", "/tournaments?status=open,running")
    for query in ("format=arena", "starts_when_full=true"):
        yield site.get(f"/tournaments?{query}", f"/tournaments?{query}")
    yield site.get("/me/tournaments", "/me/tournaments")
    for part in (
        "",
        "/entry",
        "/eligibility",
        "/entries",
        "/pairings",
        "/pairings?live=true",
        "/standings",
    ):
        yield site.get(f"/tournaments/{{id}}{part}", old + part)
    yield Probe(
        "GET /tournaments/{id}/standings.csv",
        lambda: site.regular.request("GET", f"{old}/standings.csv").raise_for_status(),
    )
    yield site.page("public: tournaments", "/tournaments")
    yield site.page("public: a tournament", old)
    yield site.page("admin: tournaments", "/admin/tournaments/tournament/")
    yield site.page("admin: export pairings", _admin_page(old, "export-pairings"))
    yield from _live_probes(site)


def _live_probes(site: Site) -> Iterator[Probe]:
    staff, regular = site.staff, site.regular
    field = {"players": [bulk_name(n) for n in range(10, 18)]}  # They have no phone.

    def create() -> str:
        return f"/tournaments/{staff.post('/tournaments', _TERMS, expect=201)['id']}"

    def enter_and_withdraw(path: str) -> None:
        regular.post(f"{path}/entry", expect=201)
        regular.call("DELETE", f"{path}/entry", expect=204)

    def start_and_cancel(path: str) -> None:
        staff.post(f"{path}/entries", field)
        staff.post(f"{path}/start")
        staff.post(f"{path}/cancel")

    yield Probe("POST /tournaments", create)
    yield Probe("POST and DELETE /tournaments/{id}/entry", enter_and_withdraw, create)
    yield Probe("add 8 entrants, start and cancel", start_and_cancel, create)

    def create_sit_and_go() -> str:
        terms = _TERMS | {"starts_when_full": True, "reopens": True}
        return f"/tournaments/{staff.post('/tournaments', terms, expect=201)['id']}"

    yield Probe("stop sit-and-gos", lambda path: staff.post(f"{path}/stop"), create_sit_and_go)

    live, turns = create(), count()
    staff.post(f"{live}/entries", field)
    staff.post(f"{live}/start")

    def override() -> Any:
        body = {"places": [1, 1 + next(turns) % 2], "reason": "A dispute"}
        return staff.post(f"{live}/rounds/1/tables/1/override", body)

    def pause_and_resume() -> None:
        staff.post(f"{live}/pause")
        staff.post(f"{live}/resume")

    yield site.get("/tournaments/{id}/bracket", f"{live}/bracket")
    yield site.page("admin: the desk", _admin_page(live, "desk"))
    yield Probe("pause and resume", pause_and_resume)
    yield Probe("override a result", override)
    staff.post(f"{live}/cancel")


def _admin_page(api_path: str, name: str) -> str:
    return f"/admin/tournaments/tournament/{api_path.rpartition('/')[2]}/{name}/"
