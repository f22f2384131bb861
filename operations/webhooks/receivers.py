from typing import Any

from django.dispatch import receiver

from operations.feed.signals import events_expiring
from operations.webhooks import services


@receiver(events_expiring)
def note_what_was_missed(through: int, **_: Any) -> None:
    services.note_missed(through)
