"""Events are written with their causes, and numbered once they have committed.

A number given in the cause's own transaction could commit after a later one that a reader had
already passed. Giving numbers in order there would make every writer queue for one lock.
"""

import heapq
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Exists, Min, QuerySet

from common import clock
from common.db import lists
from common.db.pruning import ROWS_AT_ONCE
from common.db.reads import Read
from common.ids import new_id
from operations.feed.events import ENVELOPES, Data
from operations.feed.models import Event, Head, Pending
from operations.feed.signals import events_expiring

KEPT_FOR = timedelta(days=30)
NUMBERED_AT_ONCE = 1000
# An event is numbered after a later one only if its transaction was open all the while.
LONGEST_TRANSACTION = timedelta(minutes=5)


class Stretch(NamedTuple):
    """Every event that was asked for, up to the position `reached`."""

    events: list[Event]
    reached: int


def write(happenings: Iterable[Data]) -> None:
    """Call this inside the transaction of their cause. It is one insert, and takes no lock."""
    now = clock.now()
    lists.insert([as_row(ENVELOPES[type(data)](new_id(), now, data)) for data in happenings])


def as_row(event: Any) -> Pending:
    json = msgspec.json.encode(event).decode()
    return Pending(uuid=event.id, type=event.__struct_config__.tag, at=event.at, json=json)


def number_pending() -> Head:
    """Every event that committed before this call is then at or before the head."""
    (head,) = _head()
    has_more = vars(head)["has_pending"]
    while has_more:
        with transaction.atomic():
            (head,) = _lock_head()
            batch = _oldest_pending()
            lists.insert(
                [
                    Event(position=position, uuid=uuid, type=kind, at=at, json=json)
                    for position, (_, uuid, kind, at, json) in enumerate(batch, head.position + 1)
                ]
            )
            Pending.objects.filter(pk__in=[row[0] for row in batch]).delete()
            head.position += len(batch)
            lists.upsert([head], fields=["position"])
        has_more = len(batch) == NUMBERED_AT_ONCE
    return head


def latest_position() -> int:
    """It counts all the pending events as one, so it rises whenever there is news."""
    (head,) = _head()
    return head.position + int(vars(head)["has_pending"])


def read(after: int, head: Head, types: Collection[str], limit: int) -> Stretch:
    """With no `types`, all of them. Each type is read by its own index, however rare it is."""
    rows = Event.objects.filter(position__gt=after, position__lte=head.position).order_by("pk")
    sources = [rows.filter(type=kind)[:limit] for kind in set(types)] or [rows[:limit]]
    events = list(islice(heapq.merge(*sources, key=attrgetter("position")), limit))
    return Stretch(events, events[-1].position if len(events) == limit else head.position)


def position_before(moment: datetime) -> int:
    """Every event from that moment on comes after this position."""
    head, since = number_pending(), Event.objects.filter(at__gte=moment)
    if (first_at := since.aggregate(at=Min("at"))["at"]) is None:
        return head.position
    # Not `Min`, which PostgreSQL might answer by walking the positions from the oldest.
    soon_after = since.filter(at__lte=first_at + LONGEST_TRANSACTION)
    return min(soon_after.values_list("pk", flat=True)) - 1


def pruned_through(head: Head) -> int:
    oldest = Event.objects.order_by("pk").values_list("pk", flat=True).first()
    return head.position if oldest is None else oldest - 1


def forget_old() -> None:
    """By position, so that what is kept has no gap."""
    last = position_before(clock.now() - KEPT_FOR)
    events_expiring.send(Event, through=last)
    for start in range(pruned_through(number_pending()), last, ROWS_AT_ONCE):
        Event.objects.filter(position__lte=min(start + ROWS_AT_ONCE, last)).only("pk").delete()


@Read
def _head() -> QuerySet[Head]:
    return Head.objects.annotate(has_pending=Exists(Pending.objects.all()))


@Read
def _lock_head() -> QuerySet[Head]:
    return Head.objects.select_for_update()


@Read
def _oldest_pending() -> QuerySet[Pending, tuple[Any, ...]]:
    oldest = Pending.objects.order_by("pk")
    return oldest.values_list("pk", "uuid", "type", "at", "json")[:NUMBERED_AT_ONCE]
