"""Queues an announcement's pushes a few at a time, so that "your turn" never waits behind many."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef

from accounts.models import Player
from accounts.push import outbox, targets
from accounts.push.alerts import Alert
from accounts.push.models import Push
from common import clock
from common.wording import verbatim
from operations.announcements import audiences
from operations.announcements.models import Announcement, Muting
from operations.announcements.shapes import text_of

DEVICES_AT_ONCE = 400
# Or an outage of a push service would end with all of them due together.
MOST_AWAITING_RETRY = 2000
WORTH_SHOWING_FOR = timedelta(hours=12)


def queue_more(announcement: Announcement) -> None:
    """The queued pushes commit with the mark of how far it has come, so each device gets one."""
    now = clock.now()
    unsent = Push.objects.filter(due_at__isnull=False, type="announcement")
    if unsent.filter(due_at__lte=now).exists() or unsent[MOST_AWAITING_RETRY:].exists():
        return
    deadline = min(announcement.ends_at, now + WORTH_SHOWING_FOR)
    devices = _next_devices(announcement) if deadline > now else []
    unchanged = Announcement.objects.filter(
        pk=announcement.pk, status=Announcement.Status.SENT, pushed_up_to=announcement.pushed_up_to
    )
    last = devices[-1][0] if devices else announcement.pushed_up_to

    def alert_in(languages: str) -> Alert:
        title, body, _ = text_of(announcement, languages.split())
        return Alert(
            type="announcement",
            game=announcement.id,
            deadline=deadline,
            title=verbatim(title),
            body=verbatim(body),
            names=announcement.player_id,
        )

    with transaction.atomic():
        due_at = now if len(devices) == DEVICES_AT_ONCE else None
        if unchanged.update(pushed_up_to=last, due_at=due_at):
            outbox.post_to_devices([(pk, alert_in(languages)) for pk, languages in devices])


def _next_devices(announcement: Announcement) -> list[tuple[UUID, str]]:
    has_muted = Exists(Muting.objects.filter(player=OuterRef("pk")))
    readers = Player.objects.filter(audiences.readers(announcement), ~has_muted)
    theirs = targets.reachable().filter(device__player__in=readers)
    remaining = theirs.filter(device__gt=announcement.pushed_up_to or UUID(int=0))
    return list(remaining.order_by("device").values_list("device", "languages")[:DEVICES_AT_ONCE])
