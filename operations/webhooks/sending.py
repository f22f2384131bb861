"""Posts events, signed as Standard Webhooks describes. Nothing here uses the database."""

import hmac
import time
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from uuid import UUID

from accounts.clients.outside import ServiceFault
from common import clock
from operations.feed.models import Written
from operations.webhooks.models import Attempt, Retry, Webhook
from operations.webhooks.services import SECRET_PREFIX

AT_ONCE = 8  # Requests to one webhook.
SECONDS_TO_ANSWER = 10
ANSWER_BYTES = 1024
# No request of a batch begins later than this. The rest are left for the next batch.
SECONDS_TO_BEGIN = 1


@dataclass
class Message:
    event: Written
    retry: Retry | None = None
    attempt: Attempt | None = None  # Once it has been tried.

    @property
    def number(self) -> int:
        return self.retry.attempts + 1 if self.retry else 1


def send(webhook: Webhook, secrets: Sequence[str], messages: Sequence[Message]) -> None:
    """They are begun in order, so those left untried are the last."""
    waiting, until = deque(messages), time.monotonic() + SECONDS_TO_BEGIN
    count = min(len(messages), AT_ONCE)
    with ThreadPoolExecutor(count, thread_name_prefix="webhook") as threads:
        senders = [threads.submit(_send, webhook, secrets, waiting, until) for _ in range(count)]
    for sender in senders:
        sender.result()


def _send(webhook: Webhook, secrets: Sequence[str], waiting: deque[Message], until: float) -> None:
    from accounts.clients import guarded

    client, url = guarded.Client(seconds=SECONDS_TO_ANSWER, most_bytes=ANSWER_BYTES), None
    with closing(client):
        while time.monotonic() < until and (message := _next_of(waiting)):
            event, at, started = message.event, clock.now(), time.monotonic()
            body = event.json.encode()
            try:
                url = url or guarded.check_url(webhook.url)
                headers = _headers(event.uuid, int(at.timestamp()), body, secrets)
                status, answer = client.request("POST", url, headers, body)
                text = answer.decode(errors="replace")
            except ServiceFault as fault:
                status, text = None, str(fault)
            message.attempt = Attempt(
                webhook_id=webhook.pk,
                event=event.uuid,
                type=event.type,
                number=message.number,
                at=at,
                milliseconds=round((time.monotonic() - started) * 1000),
                delivered=status is not None and 200 <= status < 300,
                status=status,
                answer=text[:ANSWER_BYTES].replace("\0", ""),
            )


def _next_of(waiting: deque[Message]) -> Message | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def _headers(event_id: UUID, timestamp: int, body: bytes, secrets: Sequence[str]) -> dict[str, str]:
    signed = f"{event_id}.{timestamp}.".encode() + body
    keys = (b64decode(secret.removeprefix(SECRET_PREFIX)) for secret in secrets)
    signatures = (b64encode(hmac.digest(key, signed, "sha256")).decode() for key in keys)
    return {
        "content-type": "application/json",
        "webhook-id": str(event_id),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }
