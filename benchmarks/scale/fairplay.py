"""Moderation, the evidence, and the pages that read across everything."""

from collections.abc import Iterator
from itertools import count

from accounts.models import FormerName
from accounts.sanctions.models import Sanction
from benchmarks.scale import bulk
from benchmarks.scale.bulk import (
    GAME,
    OWNER,
    bulk_id,
    bulk_name,
)
from benchmarks.scale.site import A_DAYS_ROWS, Probe, Site
from games.analysis.models import GameReview, ReviewedSeat
from games.analysis.selectors import pack
from games.fairplay.evidence import examination
from games.fairplay.models import Appearance, Finding, Flag, Report
from games.review import Findings, Review, SeatReview
from operations.overview import roll_ups
from operations.overview.models import Note

TITLE = "Dashboard, moderation and fair play"

_OTHER = "bulk_id('player', n + 1)"
_STATUS = "CASE WHEN n %% 10 = 0 THEN 'open' ELSE 'dismissed' END"


def fill(size: int) -> None:
    half, tenth = size // 2, size // 10
    at = f"bulk_time(n, {half})"
    bulk.insert(
        Report, half, id="bulk_id('report', n)", reporter=_OTHER, player=OWNER, game=GAME,
        category="'cheating'", text="'They knew my hand.'", status=_STATUS, opened_at=at,
    )  # fmt: skip
    bulk.insert(
        Note, half, id="bulk_id('note', n)", player=OWNER, author=_OTHER, text="'Noted.'", at=at
    )  # fmt: skip
    at = f"bulk_time(n, {tenth})"
    bulk.insert(
        Sanction, tenth, id="bulk_id('sanction', n)", player=_OTHER, scope="'ranked'",
        reason="'Stalling.'", imposed_by=OWNER, imposed_at=at, ends_at=at, is_enforced="true",
    )  # fmt: skip
    was = dict.fromkeys(["name", "search_key", "look_key"], "'was-' || n")
    bulk.insert(FormerName, tenth, player=_OTHER, is_forced="true", at=at, **was)

    flag = "bulk_id('flag', n)"
    bulk.insert(Flag, tenth, id=flag, kind="'shared_tables'", status=_STATUS, opened_at=at)
    bulk.insert(Flag.players.through, tenth, flag=flag, player=_OTHER)
    bulk.insert(
        Finding, tenth, flag=flag, key="n::text", player=_OTHER, text="'{player} met someone.'"
    )
    findings = "(SELECT id, key::bigint AS n FROM fairplay_finding) AS found"
    bulk.insert(Finding.games.through, findings, finding="id", game=GAME)
    for place, player in enumerate((OWNER, _OTHER), 1):
        bulk.insert(
            Appearance, size // 4, game=GAME, player=player, place=str(place), is_examined="true",
            ladder="'classic'", rating="1200 + n %% 600",
        )  # fmt: skip

    reviewed = {"findings": pack(Findings(Review((SeatReview(90, 0, 0),) * 2, (), ()), ()))}
    bulk.insert(
        GameReview, tenth, reviewed, game=GAME, asked_by=OWNER, asked_at=at, place_in_line="0",
        findings="%(findings)s::bytea",
    )  # fmt: skip
    bulk.insert(ReviewedSeat, tenth, game=GAME, player=OWNER, accuracy="90", luck="0", lost="0")


def probes(site: Site) -> Iterator[Probe]:
    yield from _pages(site)
    yield site.get("/games/{id}/review", f"/games/{bulk_id('game', 0)}/review")
    numbers, staff, regular = count(10), site.staff, site.regular
    yield Probe(
        "POST /reports",
        lambda guest: guest.post(
            "/reports", {"category": "name", "player": regular.id}, expect=201
        ),
        prepare=site.house.server.guest,
    )
    yield site.get("/me/reports", "/me/reports", site.player(1))
    yield site.get("/me/sanctions", "/me/sanctions", site.player(1))

    def sanction() -> dict[str, str]:
        body = {"scope": "sign_in", "reason": f"Case {next(numbers)}.", "seconds": 1}
        made: dict[str, str] = staff.post(
            f"/players/{bulk_id('player', 9)}/sanctions", body, expect=201
        )
        return made

    yield Probe("POST /players/{id}/sanctions", sanction)
    yield Probe(
        "POST /sanctions/{id}/lift",
        lambda made: staff.post(f"/sanctions/{made['id']}/lift", {"reason": "Appeal."}),
        prepare=sanction,
    )
    void = {"reason": "Thrown.", "preview": True}
    yield Probe(
        "POST /games/{id}/void, rolled back",
        lambda: staff.post(f"/games/{bulk_id('game', 0)}/void", void),
    )
    yield Probe("sweep: examine a player's games", lambda: site.house.inside(_examine_again))
    yield Probe(
        "sweep: roll up today",
        lambda: site.house.inside(roll_ups.refresh),
        note=A_DAYS_ROWS,
    )


def _pages(site: Site) -> Iterator[Probe]:
    regular = f"accounts/player/{site.regular.id}"
    pages = {
        "home": "",
        "search by name": f"search/?q={bulk_name(1)[:-1]}",
        "search for what is not there": "search/?q=nobody@example.org",
        "search by an unknown id": f"search/?q={bulk_id('nothing', 0)}",
        "a player and their timeline": f"{regular}/change/",
        "a player's games": f"{regular}/change/?show=Games",
        "a player's moderation": f"{regular}/change/?show=Moderation",
        "the sanction form": f"{regular}/sanction-player/",
        "the form to delete an account": f"{regular}/delete-account/",
        "a game and its replay": f"play/game/{bulk_id('game', 0)}/change/",
        "the queue of reports": "fairplay/report/",
        "dismissed reports": "fairplay/report/?status=dismissed",
        "upheld reports, of which there are none": "fairplay/report/?status=upheld",
        "one player's reports": f"fairplay/report/?q={bulk_name(0)}",
        "a report": f"fairplay/report/{bulk_id('report', 0)}/change/",
        "the queue of flags": "fairplay/flag/",
        "a flag": f"fairplay/flag/{bulk_id('flag', 0)}/change/",
        "sanctions": "sanctions/sanction/",
        "a sanction": f"sanctions/sanction/{bulk_id('sanction', 0)}/change/",
    }
    return site.admin_pages(pages)


def _examine_again() -> None:
    Appearance.objects.filter(game=bulk_id("game", 3)).update(is_examined=False)
    examination.examine_new_games()
