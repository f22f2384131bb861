from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Annotated, Any, Self
from uuid import UUID

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import staff_of
from accounts.models import Player
from common.api import ApiView, Input, Page, PageQuery, no_content, operation, paginate, reply
from common.api.parsing import Moment, within_reach
from operations.feed.api import STAFF_ONLY
from operations.feed.events import EventType
from operations.webhooks import services
from operations.webhooks.models import Attempt, Webhook
from operations.webhooks.services import MAY_CHANGE, MAY_VIEW


class NewWebhook(Input, frozen=True):
    url: Annotated[str, Meta(max_length=services.LONGEST_URL)]
    types: Annotated[list[EventType], Meta(max_length=100, description="By default, all.")] = []


class WebhookReplay(Input, frozen=True):
    since: Moment


class WebhookDetails(msgspec.Struct):
    """With no `types` it gets all of them.

    `missed_until` is the time of the latest event that the feed dropped before it was delivered.
    """

    id: UUID
    url: str
    types: list[str]
    on: bool
    off_because: str | None
    missed_until: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, hook: Webhook) -> Self:
        state = hook.is_on, hook.off_because or None, hook.missed_until
        return cls(hook.id, hook.url, hook.types, *state, hook.created_at)


class WebhookWithSecret(WebhookDetails):
    secret: str


class WebhookAttempt(msgspec.Struct):
    """`answer` is the start of the receiver's body. With no `status`, it says what went wrong."""

    event: UUID
    type: str
    number: int
    at: datetime
    milliseconds: int
    delivered: bool
    status: int | None
    answer: str

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        return msgspec.convert(attempt, cls, from_attributes=True)


def _find(request: Request, webhook_id: UUID, permission: str) -> tuple[Player, Webhook]:
    staff = staff_of(request, permission)
    if webhook := services.visible_to(staff).filter(pk=webhook_id).first():
        return staff, webhook
    raise services.no_such_webhook()


def _as_it_now_is(webhook: Webhook) -> HttpResponse:
    return reply(WebhookDetails.of(Webhook.objects.filter(pk=webhook.pk).first() or webhook))


def adding_the_secret(handler: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Outside `@operation`, so that a retry is safe and yet no kept answer holds the secret."""

    @wraps(handler)
    def adding(view: ApiView, request: Request, **arguments: Any) -> HttpResponse:
        answer = handler(view, request, **arguments)
        shown = msgspec.json.decode(answer.content)
        _, webhook = _find(request, shown["id"], MAY_CHANGE)
        return reply(shown | {"secret": services.secret_of(webhook)}, answer.status_code)

    return adding


class WebhooksView(ApiView):
    @operation("list_webhooks", answers={200: Page[WebhookDetails]}, refusals=STAFF_ONLY)
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """Newest first. A key sees only those that it made."""
        rows = services.visible_to(staff_of(request, MAY_VIEW))
        return reply(paginate(request, query, rows, order=["-id"], show=WebhookDetails.of))

    @adding_the_secret
    @operation(
        "create_webhook",
        answers={201: WebhookWithSecret},
        refusals={**STAFF_ONLY, 409: ["too_many_webhooks"]},
    )
    def post(self, request: Request, body: NewWebhook) -> HttpResponse:
        """Each event from now on is posted there. Keep the `secret`: it is not shown again."""
        made = services.create(staff_of(request, MAY_CHANGE), url=body.url, types=body.types)
        return reply(WebhookDetails.of(made), 201)


class WebhookView(ApiView):
    @operation("get_webhook", answers={200: WebhookDetails}, refusals=STAFF_ONLY)
    def get(self, request: Request, webhook_id: UUID) -> HttpResponse:
        _, webhook = _find(request, webhook_id, MAY_VIEW)
        return reply(WebhookDetails.of(webhook))

    @operation("delete_webhook", answers={204: None}, refusals=STAFF_ONLY)
    def delete(self, request: Request, webhook_id: UUID) -> HttpResponse:
        services.delete(*_find(request, webhook_id, MAY_CHANGE))
        return no_content()


class AttemptsView(ApiView):
    @operation("list_webhook_attempts", answers={200: Page[WebhookAttempt]}, refusals=STAFF_ONLY)
    def get(self, request: Request, webhook_id: UUID, query: PageQuery) -> HttpResponse:
        """Newest first."""
        _, webhook = _find(request, webhook_id, MAY_VIEW)
        rows = webhook.attempts.all()
        return reply(paginate(request, query, rows, order=["-id"], show=WebhookAttempt.of))


class RotateSecretView(ApiView):
    @adding_the_secret
    @operation(
        "rotate_webhook_secret",
        answers={200: WebhookWithSecret},
        refusals={**STAFF_ONLY, 409: ["too_many_secrets"]},
    )
    def post(self, request: Request, webhook_id: UUID) -> HttpResponse:
        """For a day, requests are signed with the old secret as well as the new one."""
        staff, webhook = _find(request, webhook_id, MAY_CHANGE)
        services.rotate_secret(staff, webhook)
        return reply(WebhookDetails.of(webhook))


class SendTestView(ApiView):
    @operation("test_webhook", answers={202: WebhookDetails}, refusals=STAFF_ONLY)
    def post(self, request: Request, webhook_id: UUID) -> HttpResponse:
        """Has one `webhook.test` event sent. Its outcome appears among the attempts."""
        staff, webhook = _find(request, webhook_id, MAY_CHANGE)
        services.send_test(staff, webhook)
        return reply(WebhookDetails.of(webhook), 202)


class ReplayView(ApiView):
    @operation("replay_webhook", answers={202: WebhookDetails}, refusals=STAFF_ONLY)
    def post(self, request: Request, webhook_id: UUID, body: WebhookReplay) -> HttpResponse:
        """Has the kept events from that time on sent again, with the ids that they had."""
        staff, webhook = _find(request, webhook_id, MAY_CHANGE)
        services.replay(staff, webhook, within_reach(body.since))
        return reply(WebhookDetails.of(webhook), 202)


class SwitchOnView(ApiView):
    @operation("switch_webhook_on", answers={200: WebhookDetails}, refusals=STAFF_ONLY)
    def post(self, request: Request, webhook_id: UUID) -> HttpResponse:
        """It goes on from where it stopped. `missed_until` says if some events are gone."""
        staff, webhook = _find(request, webhook_id, MAY_CHANGE)
        services.switch_on(staff, webhook)
        return _as_it_now_is(webhook)


class SwitchOffView(ApiView):
    @operation("switch_webhook_off", answers={200: WebhookDetails}, refusals=STAFF_ONLY)
    def post(self, request: Request, webhook_id: UUID) -> HttpResponse:
        """Its events wait in the feed."""
        staff, webhook = _find(request, webhook_id, MAY_CHANGE)
        services.switch_off(staff, webhook, "It was switched off through the API.")
        return _as_it_now_is(webhook)
