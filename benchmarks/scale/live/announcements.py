"""Promotions and announcements."""

from collections.abc import Iterator
from datetime import timedelta

from benchmarks.scale import bulk
from benchmarks.scale.bulk import PLAYER
from benchmarks.scale.site import Probe, Site
from common import clock
from operations.announcements.models import Announcement, Receipt

TITLE = "Promotions and announcements"

TEXT = {"title": "Timing", "body": "Some news."}
WHY = {"reason": "Timing"}
COUNTS_PLAYERS = "It counts the players who may claim the gift."


def fill(size: int) -> None:
    """Support has written to everyone once, and each has read it."""
    message, at = "bulk_id('message', n)", f"bulk_time(n, {size})"
    bulk.insert(
        Announcement, size, id=message, title="'Hello'", body="'Hello'", audience="'player'",
        player=PLAYER, sender="bulk_id('player', 1)", status="'sent'",
        starts_at=at, ends_at=f"{at} + interval '30 days'",
    )  # fmt: skip
    bulk.insert(Receipt, size, player=PLAYER, announcement=message, at=at)


def probes(site: Site) -> Iterator[Probe]:
    staff, regular, now = site.staff, site.regular, clock.now()
    dates = {"starts_at": now.isoformat(), "ends_at": (now + timedelta(days=2)).isoformat()}
    offer = {"name": "Timing", "policy": {"daily_reward": 100}} | dates

    def promote_and_stop() -> None:
        made = staff.post("/promotions", offer, expect=201)
        staff.post(f"/promotions/{made['id']}/stop", WHY)

    def announce(**more: object) -> str:
        return str(staff.request("POST", "/announcements", TEXT | more).json()["id"])

    def withdraw(announcement_id: str) -> None:
        staff.post(f"/announcements/{announcement_id}/withdraw", WHY)

    def claim_and_withdraw(message_id: str) -> None:
        regular.post(f"/me/messages/{message_id}/claim", expect=201)
        withdraw(message_id)

    yield Probe("POST /promotions, and stop", promote_and_stop)
    yield Probe("POST /announcements to everyone, and withdraw", lambda: withdraw(announce()))
    yield Probe(
        "POST /announcements with a gift for everyone",
        lambda: withdraw(announce(gift={"coins": 1})),
        is_slow=True,
        note=COUNTS_PLAYERS,
    )
    yield Probe(
        "POST /me/messages/{id}/claim, and withdraw",
        claim_and_withdraw,
        prepare=lambda: announce(player=regular.id, gift={"coins": 1}),
    )
    shown = [announce(), announce(audience="lapsed"), announce(ladder="rivals")]
    yield site.get("/config", "/config")
    yield site.get("/me/messages, with segments", "/me/messages")
    yield site.counted_get("/me/overview, with segments", "/me/overview")
    yield Probe(
        "POST /me/messages/{id}/read",
        lambda: regular.post(f"/me/messages/{shown[0]}/read", expect=204),
    )
    yield site.get("/announcements", "/announcements?limit=3", staff)
    yield from site.admin_pages(
        {
            "promotions' calendar": "promotion-calendar/",
            "announcements": "announcements/announcement/",
            "an announcement": f"announcements/announcement/{shown[0]}/change/",
        }
    )
    for announcement_id in shown:
        withdraw(announcement_id)
