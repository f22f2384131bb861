"""Pushes commit with their cause, and a worker sends them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from accounts.push import targets
from accounts.push.alerts import Alert, AlertType
from accounts.push.models import Push, Target
from common import clock
from common.db import lists
from common.db.reads import Read
from common.scheduling.sweeps import hurry_on_commit

Delivery = tuple[UUID, Alert]


def post(deliveries: Sequence[Delivery]) -> None:
    """Queues each alert for each of its player's devices."""
    _queue(_drafts(deliveries))


def post_to_devices(deliveries: Sequence[Delivery]) -> None:
    """As `post`, but each alert comes with the id of one device."""
    _queue([_draft(device_id, alert) for device_id, alert in deliveries])


def keep_only(
    alert_type: AlertType, deliveries: Sequence[Delivery], *, deadlines: tuple[datetime, datetime]
) -> None:
    """These are all the alerts of a type that hold now, among those with such `deadlines`.

    Others still unsent are withdrawn.
    """
    drafts = {_identity(push): push for push in _drafts(deliveries)}
    of_type = Push.objects.filter(type=alert_type).only("game", "device", "occasion")
    unsent = of_type.filter(due_at__isnull=False, deadline__range=deadlines)
    if stale := [push.pk for push in unsent if _identity(push) not in drafts]:
        Push.objects.filter(pk__in=stale).delete()
    known = set(map(_identity, of_type.filter(game__in={push.game for push in drafts.values()})))
    _queue([push for identity, push in drafts.items() if identity not in known])


def _drafts(deliveries: Sequence[Delivery]) -> list[Push]:
    devices = defaultdict(list)
    for player_id, device_id in _devices({pk for pk, _ in deliveries}, clock.now()):
        devices[player_id].append(device_id)
    return [
        _draft(device_id, alert)
        for player_id, alert in deliveries
        for device_id in devices[player_id]
    ]


def _draft(device_id: UUID, alert: Alert) -> Push:
    return Push(device_id=device_id, **msgspec.structs.asdict(alert))


@Read
def _devices(player_ids: set[UUID], at: datetime) -> QuerySet[Target, tuple[UUID, UUID]]:
    theirs = targets.reachable(at).filter(device__player__in=player_ids)
    return theirs.values_list("device__player", "device")


def _identity(push: Push) -> tuple[UUID, UUID, str]:
    return push.game, push.device_id, push.occasion


def _queue(pushes: list[Push]) -> None:
    if pushes:
        lists.insert_new(pushes)
        hurry_on_commit("accounts.push.tasks.send_pushes")
