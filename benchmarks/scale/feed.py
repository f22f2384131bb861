"""The feed, webhooks and service keys."""

from collections.abc import Iterator
from datetime import timedelta

from benchmarks.scale import bulk
from benchmarks.scale.site import Probe, Site
from common import clock
from operations.feed.models import Event, Head
from operations.webhooks.models import Attempt, Webhook
from operations.webhooks.services import ATTEMPTS_KEPT

TITLE = "The feed and webhooks"

WEBHOOK = bulk.bulk_id("webhook", 0)


def fill(size: int) -> None:
    """Three weeks of events, the last of a rare type, and a webhook that is switched off."""
    bulk.insert(
        Event, size, position="n + 1", uuid="bulk_id('event', n)", json="'{}'",
        type=f"CASE WHEN n = {size - 1} THEN 'season.closed' ELSE 'coins.moved' END",
        at=f"now() - interval '21 days' * (1 - n::float / {size})",
    )  # fmt: skip
    Head.objects.update(position=size)
    Webhook.objects.create(id=WEBHOOK, url="https://hook.invalid/", position=0, off_because="Off.")
    bulk.insert(
        Attempt, ATTEMPTS_KEPT, webhook=f"'{WEBHOOK}'::uuid", event="bulk_id('event', n)",
        type="'coins.moved'", number="1", at="now()", milliseconds="5", delivered="true",
    )  # fmt: skip


def probes(site: Site) -> Iterator[Probe]:
    staff, webhook = site.staff, f"/webhooks/{WEBHOOK}"
    since = f"{clock.now() - timedelta(days=10):%Y-%m-%dT%H:%M:%SZ}"
    latest = staff.get("/feed?after=latest")["cursor"]

    yield site.get("/feed, from the oldest", "/feed?limit=100", staff)
    yield site.get("/feed, of a rare type", "/feed?types=season.closed&limit=1", staff)
    yield site.get("/feed, with no news", f"/feed?after={latest}", staff)
    yield site.get("/games/finished", f"/games/finished?since={since}", staff)
    yield site.get("/webhooks", "/webhooks", staff)
    yield site.get("/webhooks/{id}/attempts", f"{webhook}/attempts", staff)
    yield Probe(
        "POST /webhooks/{id}/replay",
        lambda: staff.post(f"{webhook}/replay", {"since": since}, expect=202),
    )
    yield from site.admin_pages(
        {
            "webhooks": "webhooks/webhook/",
            "a webhook": f"webhooks/webhook/{WEBHOOK}/change/",
            "service keys": "service_keys/servicekey/",
        }
    )
