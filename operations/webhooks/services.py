"""Each change locks the webhook, and so waits only for a worker's short transactions."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet

from accounts.clients.outside import Misconfigured
from accounts.models import Player
from common import audit, clock
from common.db.turns import take_turns_at
from common.refusals import Conflict, InvalidRequest, NotFound
from operations.feed import log
from operations.feed.models import Event
from operations.webhooks.models import Secret, Webhook

MAY_VIEW, MAY_CHANGE = "webhooks.view_webhook", "webhooks.change_webhook"
MOST_WEBHOOKS = 100
LONGEST_URL = 2000
SECRET_PREFIX = "whsec_"
SECRETS_OVERLAP = timedelta(days=1)
MOST_SECRETS = 10
ATTEMPTS_KEPT = 1000


def visible_to(staff: Player) -> QuerySet[Webhook]:
    return Webhook.objects.filter(key=staff.key) if staff.key else Webhook.objects.all()


@transaction.atomic
def create(staff: Player, *, url: str, types: Collection[str]) -> Webhook:
    """It hears of what happens from now on."""
    from accounts.clients import guarded

    try:
        guarded.check_url(url)
    except Misconfigured as fault:
        raise InvalidRequest(str(fault), field="/url") from None
    take_turns_at("new webhook")
    if Webhook.objects.count() >= MOST_WEBHOOKS:
        raise Conflict("too_many_webhooks", f"A server has at most {MOST_WEBHOOKS} webhooks.")
    webhook = Webhook.objects.create(
        url=url, types=sorted(set(types)), key=staff.key, position=log.number_pending().position
    )
    _add_secret(webhook)
    _record("create_webhook", webhook, staff, types=webhook.types)
    return webhook


def secret_of(webhook: Webhook) -> str:
    return webhook.secrets.get(ends_at=None).text


@transaction.atomic
def rotate_secret(staff: Player, webhook: Webhook) -> None:
    """Requests are signed with the old one too, until the receiver has had time to change."""
    webhook, now = _lock(webhook), clock.now()
    webhook.secrets.filter(ends_at__lte=now).delete()
    if webhook.secrets.count() >= MOST_SECRETS:
        detail = f"{MOST_SECRETS} secrets are in use already. Wait for the oldest to end."
        raise Conflict("too_many_secrets", detail)
    webhook.secrets.filter(ends_at=None).update(ends_at=now + SECRETS_OVERLAP)
    _add_secret(webhook)
    _record("rotate_webhook_secret", webhook, staff)


@transaction.atomic
def send_test(staff: Player, webhook: Webhook) -> None:
    """A worker sends it once, even to one that is switched off."""
    _update(_lock(webhook), wants_test=True)
    _record("test_webhook", webhook, staff)


@transaction.atomic
def replay(staff: Player, webhook: Webhook, since: datetime, reason: str = "") -> None:
    """It never moves ahead, so nothing that has yet to be sent is skipped."""
    if since > clock.now():
        raise InvalidRequest("That time has not come yet.", field="/since")
    position = log.position_before(since)
    webhook = _lock(webhook)
    webhook.retries.filter(event__gt=position).delete()
    _start_afresh(webhook, position=min(position, webhook.position))
    _record("replay_webhook", webhook, staff, reason, since=since)


@transaction.atomic
def switch_on(staff: Player, webhook: Webhook, reason: str = "") -> None:
    """It goes on from where it stopped. One whose key has ended becomes the administrators'."""
    if (webhook := _lock(webhook)).is_on:
        return
    now, key = clock.now(), webhook.key if webhook.key and webhook.key.is_live else None
    webhook.retries.update(due_at=now, failing_since=now, attempts=0)
    _start_afresh(webhook, off_because="", needs_attention=False, key=key)
    _record("switch_webhook_on", webhook, staff, reason)


@transaction.atomic
def switch_off(staff: Player | None, webhook: Webhook, reason: str) -> None:
    """`staff` is None if the server gave up on it."""
    if (webhook := _lock(webhook)).is_on:
        _update(webhook, off_because=reason, needs_attention=staff is None)
        _record("switch_webhook_off", webhook, staff, reason)


@transaction.atomic
def delete(staff: Player, webhook: Webhook, reason: str = "") -> None:
    webhook = _lock(webhook)
    _record("delete_webhook", webhook, staff, reason)
    webhook.delete()


def note_missed(through: int) -> None:
    """The feed is about to drop its events up to this position, and their retries with them."""
    for webhook in Webhook.objects.all():
        untried = Event.objects.filter(pk__gt=webhook.position, pk__lte=through)
        if webhook.types:
            untried = untried.filter(type__in=webhook.types)
        failed = webhook.retries.filter(event__lte=through)
        latest = untried.aggregate(at=Max("at")), failed.aggregate(at=Max("event__at"))
        if times := [each["at"] for each in latest if each["at"]]:
            _update(webhook, missed_until=max(times))


def forget_old() -> None:
    """Failures are counted apart, or a busy webhook's deliveries would soon push them out."""
    Secret.objects.filter(ends_at__lte=clock.now()).delete()
    for webhook in Webhook.objects.all():
        for delivered in (True, False):
            alike = webhook.attempts.filter(delivered=delivered).order_by("-id")
            if surplus := alike.values_list("pk", flat=True)[ATTEMPTS_KEPT:].first():
                alike.filter(pk__lte=surplus).delete()


def _add_secret(webhook: Webhook) -> None:
    webhook.secrets.create(text=SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode())


def _lock(webhook: Webhook) -> Webhook:
    if locked := Webhook.objects.select_for_update().filter(pk=webhook.pk).first():
        return locked
    raise no_such_webhook()


def no_such_webhook() -> NotFound:
    return NotFound("There is no such webhook.")


def _start_afresh(webhook: Webhook, **columns: Any) -> None:
    """Ending the lease keeps a worker that is sending now from saving its place over this."""
    now = clock.now()
    _update(webhook, failures_in_a_row=0, rests_until=now, leased_until=now, **columns)


def _update(webhook: Webhook, **columns: Any) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(**columns)


def _record(
    action: str, webhook: Webhook, staff: Player | None, reason: str = "", **details: Any
) -> None:
    actor_id = staff.id if staff else None
    audit.record(action, webhook, actor_id=actor_id, reason=reason, what=str(webhook), **details)
