"""What waits for the member of staff who is looking, and only what they could act on."""

from collections.abc import Iterator

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts.clients.models import ClientApp
from common import clock
from common.admin import Banner, Stat, Stats, capped_count, link, url_of
from common.models import Pulse
from common.uptime.health import SWEPT_LATELY
from common.uptime.heartbeat import last_pulse
from economy import selectors as economy
from games.fairplay.models import Case, Flag, Report
from games.tournaments.models import Tournament
from operations import maintenance
from operations.announcements import sending
from operations.webhooks import services as webhooks
from operations.webhooks.models import Webhook

LONGEST_QUEUE = 999


def visible_tournaments(request: HttpRequest) -> QuerySet[Tournament]:
    if not request.user.has_perm("tournaments.view_tournament"):
        return Tournament.objects.none()
    return admin.site.get_model_admin(Tournament).get_queryset(request)


def blocks(request: HttpRequest) -> Iterator[object]:
    yield from _alarms(request)
    if queues := list(_queues(request)):
        yield Stats(queues)


def _alarms(request: HttpRequest) -> Iterator[Banner]:
    if paused := maintenance.current():
        text = f"The service is paused for maintenance. Players read: {paused.notice}"
        may_end = request.user.has_perm(maintenance.PERMISSION)
        yield Banner(link(text, reverse("admin:maintenance")) if may_end else text, "warning")
    check = economy.latest_check()
    if check and not check.passed:
        text = f"The books did not add up on {check.at:%Y-%m-%d at %H:%M} UTC."
        may_look = request.user.has_perm("economy.view_bookscheck")
        yield Banner(link(text, reverse("admin:books")) if may_look else text, "bad")
    if request.user.has_perm(webhooks.MAY_VIEW):
        for webhook in Webhook.objects.filter(needs_attention=True).order_by("pk"):
            text = f"{webhook} was switched off. {webhook.off_because}"
            yield Banner(link(text, url_of(webhook)), "bad")
    swept_at = last_pulse(Pulse.Part.CLOCKS)
    if swept_at is None or clock.now() - swept_at > SWEPT_LATELY:
        yield Banner("Clocks are standing still: no worker has swept them lately.", "bad")


def _queues(request: HttpRequest) -> Iterator[Stat]:
    may = request.user.has_perm
    if may("fairplay.view_report"):
        reports = Report.objects.seen_by(request.user).filter(status=Case.Status.OPEN)
        yield _queue("Open reports", capped_count(reports, LONGEST_QUEUE), url_of(Report))
    if may("fairplay.view_flag"):
        flags = Flag.objects.seen_by(request.user).filter(status=Case.Status.OPEN)
        yield _queue("Fair-play flags", capped_count(flags, LONGEST_QUEUE), url_of(Flag))
    if may("economy.review_adjustment"):
        waiting = economy.pending_approvals() + sending.pending().count()
        yield _queue("Coin approvals", waiting, reverse("admin:approvals"))
    if may("tournaments.view_tournament"):
        paused = visible_tournaments(request).filter(status=Tournament.Status.PAUSED)
        url = f"{url_of(Tournament)}?status=paused"
        yield _queue("Paused tournaments", capped_count(paused, LONGEST_QUEUE), url)
    if may("clients.change_clientapp"):
        apps = ClientApp.objects.filter(status=ClientApp.Status.PENDING)
        yield _queue("Apps to approve", capped_count(apps, LONGEST_QUEUE), url_of(ClientApp))


def _queue(label: str, count: int | str, url: str) -> Stat:
    if count:
        return Stat(label, count, "Needs attention", url, "warning")
    return Stat(label, count, "Nothing waiting", url)
