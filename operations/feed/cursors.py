"""A cursor names a position, the event that was there, and the epoch.

The event's part shows a database that went back with nobody saying so, as after a failover to a
standby that was behind. Its positions have since been given to other events.
"""

import re

from common.refusals import Conflict, InvalidRequest
from operations.feed import log
from operations.feed.models import Event, Head

LATEST = "latest"
_CURSOR = re.compile(r"(?P<epoch>[0-9a-f]{8})-(?P<position>[0-9]{1,18})-(?P<mark>[0-9a-f]{8})")
_PRUNED = "0" * 8


def read_after(cursor: str, types: list[str], limit: int) -> tuple[log.Stretch, str]:
    """With no cursor, from the oldest that is kept. Also gives the next cursor."""
    head = log.number_pending()
    if cursor in ("", LATEST):
        stretch = log.read(head.position if cursor else 0, head, types, limit)
    else:
        after = _position_of(cursor, head)
        stretch = log.read(after, head, types, limit)
        if after < log.pruned_through(head):  # After the read, in case it was pruned meanwhile.
            detail = "Events past this cursor are no longer kept. Start again with no `after`."
            raise Conflict("cursor_expired", detail)
    return stretch, f"{head.epoch}-{stretch.reached}-{_mark_at(stretch.reached)}"


def _position_of(cursor: str, head: Head) -> int:
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise InvalidRequest("The cursor is not from the feed.", field="/after")
    position = int(parts["position"])
    is_known = position <= head.position and _mark_at(position) in (parts["mark"], _PRUNED)
    if parts["epoch"] != head.epoch or not is_known:
        detail = "This cursor is from before a restore. Start again with no `after`."
        raise Conflict("cursor_restored", detail)
    return position


def _mark_at(position: int) -> str:
    uuid = Event.objects.filter(pk=position).values_list("uuid", flat=True).first()
    return uuid.hex[-8:] if uuid else _PRUNED
