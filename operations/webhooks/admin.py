from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from common.admin import (
    Banner,
    Grid,
    Menu,
    MomentField,
    ReadOnlyAdmin,
    ReasonForm,
    SecretAction,
    StaffAction,
    badge,
    page,
    url_of,
)
from operations.feed.events import TYPES
from operations.webhooks import services
from operations.webhooks.models import Attempt, Webhook

ATTEMPTS_SHOWN = 25


@admin.register(Webhook)
class WebhookAdmin(ReadOnlyAdmin):
    menu = Menu("Service", "webhook", order=31)
    list_display = ["url", "status", "events", "key", "created_at"]
    list_select_related = ["key"]
    fields = [*list_display, "waiting_to_be_tried_again"]

    def status(self, webhook: Webhook) -> str:
        if not webhook.is_on:
            return badge("Off", "bad" if webhook.needs_attention else "plain")
        return badge("Failing", "warning") if webhook.failures_in_a_row else badge("On", "good")

    def events(self, webhook: Webhook) -> str:
        return ", ".join(webhook.types) or "All"

    def waiting_to_be_tried_again(self, webhook: Webhook) -> int:
        return webhook.retries.count()

    def blocks(self, request: HttpRequest, row: Webhook) -> Iterator[object]:
        if not row.is_on:
            yield Banner(f"It is switched off. {row.off_because}", "warning")
        yield from _missed(row)
        yield _attempts(row.attempts.all(), "Latest attempts")
        yield _attempts(row.attempts.filter(delivered=False), "Latest failures")


def _missed(webhook: Webhook) -> Iterator[Banner]:
    if webhook.missed_until:
        yield Banner(
            f"Some of its events up to {webhook.missed_until:%Y-%m-%d %H:%M} UTC were never "
            "delivered, and the feed no longer has them. Tell whoever runs the receiver.",
            "warning",
        )


def _attempts(attempts: QuerySet[Attempt], title: str) -> Grid:
    rows = [
        [
            each.at,
            badge(each.status or "No answer", "good" if each.delivered else "bad"),
            each.type,
            each.number,
            each.milliseconds,
            Truncator(each.answer).chars(200),
            each.event,
        ]
        for each in attempts.order_by("-id")[:ATTEMPTS_SHOWN]
    ]
    headers = ["When", "Status", "Type", "Try", "Milliseconds", "Answer", "Event"]
    return Grid(headers, rows, title=title, empty="None.")


class WebhookForm(forms.Form):
    url = forms.CharField(label="URL", max_length=services.LONGEST_URL)
    types = forms.MultipleChoiceField(
        label="Events",
        choices=[(name, name) for name in TYPES],
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Tick none to get them all.",
    )


@page
class AddWebhook(SecretAction):
    name = "create_webhook"
    title = "Add a webhook"
    permission = services.MAY_CHANGE
    listed_with = Webhook
    tone = "primary"
    form_class = WebhookForm
    explanation = "Each event from now on is posted there, signed with the secret that comes next."

    def perform(self, data: dict[str, Any]) -> str:
        return services.secret_of(services.create(self.staff, **data))


class WebhookAction(StaffAction):
    model = Webhook
    permission = services.MAY_CHANGE


@page
class SendTest(WebhookAction):
    name = "test_webhook"
    title = "Send a test"
    form_class = forms.Form
    explanation = "One signed event of the type webhook.test is posted, and is not tried again."

    def perform(self, data: dict[str, Any]) -> str:
        services.send_test(self.staff, self.subject)
        return "A test is on its way. Reload this page to see the answer among the attempts."


class ReplayForm(ReasonForm):
    since = MomentField(label="From (UTC)")
    field_order = ["since"]


@page
class Replay(WebhookAction):
    name = "replay_webhook"
    title = "Replay"
    form_class = ReplayForm
    explanation = "Its events from that time on are sent again. The feed keeps them for 30 days."

    def perform(self, data: dict[str, Any]) -> str:
        services.replay(self.staff, self.subject, **data)
        when = "now" if self.subject.is_on else "once it is switched on"
        return f"The events since {data['since']:%Y-%m-%d %H:%M} UTC will be sent {when}."


@page
class RotateSecret(WebhookAction, SecretAction):
    name = "rotate_webhook_secret"
    title = "Rotate the secret"
    form_class = forms.Form
    explanation = "For a day, requests are signed with the old secret as well as the new one."

    def perform(self, data: dict[str, Any]) -> str:
        services.rotate_secret(self.staff, self.subject)
        return services.secret_of(self.subject)


@page
class SwitchOn(WebhookAction):
    name = "switch_webhook_on"
    title = "Switch on"
    tone = "primary"
    explanation = "It goes on from where it stopped, even if the key that made it has ended."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Webhook) -> bool:
        return not subject.is_on

    def blocks(self) -> Iterator[object]:
        return _missed(self.subject)

    def perform(self, data: dict[str, Any]) -> str:
        services.switch_on(self.staff, self.subject, data["reason"])
        return "The webhook is on."


@page
class SwitchOff(WebhookAction):
    name = "switch_webhook_off"
    title = "Switch off"
    explanation = "Its events wait in the feed, which keeps them for 30 days."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Webhook) -> bool:
        return subject.is_on

    def perform(self, data: dict[str, Any]) -> str:
        services.switch_off(self.staff, self.subject, data["reason"])
        return "The webhook is off."


@page
class DeleteWebhook(WebhookAction):
    name = "delete_webhook"
    title = "Delete"
    tone = "danger"
    explanation = "Its secret, its attempts and its place in the feed are lost."

    def perform(self, data: dict[str, Any]) -> str:
        services.delete(self.staff, self.subject, data["reason"])
        return "The webhook is deleted."

    def next_url(self) -> str:
        return url_of(Webhook)
