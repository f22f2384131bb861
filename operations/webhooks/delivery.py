"""Leases each webhook that has work, has a batch sent on other threads, and saves what came of it.

A webhook's place moves only afterwards. If the worker dies, the lease runs out and the batch is
sent again.
"""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from accounts import retries
from common import clock
from common.db import lists
from common.db.reads import Read
from common.ids import new_id
from common.scheduling.faults import logged_and_skipped
from operations.feed import log
from operations.feed.events import Data, envelope_of
from operations.feed.models import Head, Pending
from operations.webhooks import sending, services
from operations.webhooks.models import Retry, Webhook
from operations.webhooks.sending import Message

BATCH = 500
LEASE = timedelta(seconds=sending.SECONDS_TO_BEGIN + sending.SECONDS_TO_ANSWER + 4)
LOOK_SECONDS = 0.1
PROMPT_TRIES = 3  # Those of an event's first minute.
GIVEN_UP_AFTER = timedelta(days=3)
# After so many failures in a row, a webhook takes one new event after each rest. The others wait
# in the feed, so that a dead receiver does not gather a retry for every event of three days.
FAILURES_BEFORE_RESTING, REST = 500, timedelta(seconds=30)

is_stopping = threading.Event()
_senders = ThreadPoolExecutor(services.MOST_WEBHOOKS, thread_name_prefix="webhooks")


class WebhookTestData(Data, frozen=True):
    """Someone asked for a test. It is sent once, to one webhook, and is not in the feed."""

    webhook: UUID


TestEvent = envelope_of("webhook.test", WebhookTestData)


@dataclass
class Batch:
    webhook: Webhook
    secrets: list[str]
    reached: int  # The webhook's next position, if all of `news` is tried.
    tests: list[Message] = field(default_factory=list)
    retries: list[Message] = field(default_factory=list)
    news: list[Message] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        """Not all may be tried. Events that keep failing go last, so they hold up no news."""
        prompt = [each for each in self.retries if each.number <= PROMPT_TRIES]
        stubborn = [each for each in self.retries if each.number > PROMPT_TRIES]
        return self.tests + prompt + self.news + stubborn


def with_work(now: Any) -> QuerySet[Webhook]:
    is_behind = Q(position__lt=Subquery(Head.objects.values("position")))
    has_news = Q(rests_until__lte=now) & (Exists(Pending.objects.all()) | is_behind)
    has_retry = Exists(Retry.objects.filter(webhook=OuterRef("pk"), due_at__lte=now))
    wanted = Q(wants_test=True) | Q(off_because="") & (has_news | has_retry)
    return Webhook.objects.filter(wanted, leased_until__lte=now)


@Read
def _ids_with_work(now: Any) -> QuerySet[Webhook, UUID]:
    return with_work(now).values_list("pk", flat=True)


def deliver_due() -> None:
    """It returns once nothing is being sent. No webhook's batch waits for another's."""
    under_way: dict[Future[None], Batch] = {}
    while True:
        if not is_stopping.is_set():
            under_way |= _begin_batches()
        if not under_way:
            return
        for sent in wait(under_way, LOOK_SECONDS, FIRST_COMPLETED).done:
            batch = under_way.pop(sent)
            with logged_and_skipped("Delivery", batch.webhook):
                sent.result()
                _save(batch)
        clock.synchronise()


def _begin_batches() -> dict[Future[None], Batch]:
    begun = {}
    if webhook_ids := _ids_with_work(clock.now()):
        head = log.number_pending()
        for webhook_id in webhook_ids:
            with logged_and_skipped("Delivery", webhook_id):
                if batch := _lease(webhook_id, head):
                    job = batch.webhook, batch.secrets, batch.messages
                    begun[_senders.submit(sending.send, *job)] = batch
    return begun


@transaction.atomic
def _lease(webhook_id: UUID, head: Head) -> Batch | None:
    """The lease commits after the events are read, so a standby has all that is then sent."""
    now, row = clock.now(), Webhook.objects.filter(pk=webhook_id)
    webhook = row.filter(leased_until__lte=now).select_for_update(skip_locked=True).first()
    if webhook is None:
        return None
    secrets = [each.text for each in webhook.secrets.exclude(ends_at__lte=now) if each.text]
    if webhook.is_on and (reason := _reason_to_stop(webhook, secrets)):
        services.switch_off(None, webhook, reason)
        return None

    batch = _gather(Batch(webhook, secrets, webhook.position), head)
    if not batch.messages:
        row.update(position=batch.reached)
        return None
    webhook.leased_until = now + LEASE
    row.update(leased_until=webhook.leased_until, wants_test=False)
    return batch


def _reason_to_stop(webhook: Webhook, secrets: list[str]) -> str:
    if webhook.key and not webhook.key.is_live:
        return "Its service key has expired or was revoked."
    return "" if secrets else "Its secret was encrypted under another secret key. Rotate it."


def _gather(batch: Batch, head: Head) -> Batch:
    webhook, now = batch.webhook, clock.now()
    if webhook.wants_test:
        batch.tests = [Message(log.as_row(TestEvent(new_id(), now, WebhookTestData(webhook.pk))))]
    if webhook.is_on:
        due = webhook.retries.filter(due_at__lte=now).select_related("event").order_by("due_at")
        batch.retries = [Message(retry.event, retry) for retry in due[:BATCH]]
    if webhook.is_on and webhook.rests_until <= now and webhook.position < head.position:
        most = BATCH if webhook.failures_in_a_row < FAILURES_BEFORE_RESTING else 1
        events, batch.reached = log.read(webhook.position, head, webhook.types, most)
        batch.news = [Message(event) for event in events]
    return batch


@transaction.atomic
def _save(batch: Batch) -> None:
    webhook = Webhook.objects.select_for_update().filter(pk=batch.webhook.pk).first()
    if webhook is None:
        return
    lists.insert([message.attempt for message in batch.messages if message.attempt])
    if webhook.leased_until != batch.webhook.leased_until:
        return  # It was replayed, or another worker has taken over.

    failed, now = _save_retries(batch), clock.now()
    untried = (message.event.pk - 1 for message in batch.news if not message.attempt)
    webhook.position, webhook.leased_until = next(untried, batch.reached), now
    if any(message.attempt and message.attempt.delivered for message in batch.messages):
        webhook.failures_in_a_row, webhook.rests_until = 0, now
    else:
        webhook.failures_in_a_row += len(failed)
        if batch.news and webhook.failures_in_a_row >= FAILURES_BEFORE_RESTING:
            webhook.rests_until = now + REST
    webhook.save(update_fields=["position", "leased_until", "failures_in_a_row", "rests_until"])
    if any(retry.failing_since <= now - GIVEN_UP_AFTER for retry in failed):
        services.switch_off(None, webhook, "An event could not be delivered for three days.")


def _save_retries(batch: Batch) -> list[Retry]:
    """Gives those that failed."""
    failed, done = [], []
    for message in batch.retries + batch.news:
        attempt, retry = message.attempt, message.retry
        if attempt and not attempt.delivered:
            retry = retry or Retry(
                webhook=batch.webhook, event_id=message.event.pk, failing_since=attempt.at
            )
            retry.due_at = attempt.at + retries.wait_after(Retry, retry.attempts)
            retry.attempts += 1
            failed.append(retry)
        elif attempt and retry:
            done.append(retry.event_id)
    lists.upsert(failed)
    if done:
        batch.webhook.retries.filter(event__in=done).delete()
    return failed
