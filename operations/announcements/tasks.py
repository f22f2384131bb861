from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet

from common import clock
from common.db.pruning import delete_older
from common.scheduling.due import due
from common.scheduling.faults import logged_and_skipped
from common.scheduling.sweeps import sweep
from operations.announcements import pushing, sending
from operations.announcements.models import Announcement, Receipt

# By then its announcement has ended.
RECEIPTS_KEPT_FOR = sending.LONGEST_LIFE + timedelta(days=1)


def _row(announcement_id: UUID) -> list[QuerySet[Announcement]]:
    return [Announcement.objects.filter(pk=announcement_id)]


@sweep(every=1, when=[due(Announcement)])
def send_announcements() -> None:
    for announcement in Announcement.objects.filter(due_at__lte=clock.now()).order_by("due_at"):
        with logged_and_skipped("Sending the announcement", announcement.id, postpone=_row):
            if announcement.status == Announcement.Status.SCHEDULED:
                sending.send_scheduled(announcement)
            else:
                pushing.queue_more(announcement)


@sweep(every=3600)
def forget_old_receipts() -> None:
    delete_older(Receipt.objects.all(), clock.now() - RECEIPTS_KEPT_FOR)
