from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from accounts.service_keys import services
from accounts.service_keys.models import ServiceKey
from accounts.service_keys.scopes import KeyScope
from common.admin import (
    Button,
    Buttons,
    Menu,
    ReadOnlyAdmin,
    ReasonForm,
    SecretAction,
    StaffAction,
    badge,
    page,
    url_of,
)
from common.models import AuditEntry

PERMISSION = "service_keys.change_servicekey"


@admin.register(ServiceKey)
class ServiceKeyAdmin(ReadOnlyAdmin):
    menu = Menu("Service", "vpn_key", order=30)
    list_display = ["name", "status", "scopes", "daily_budget", "granted_today", "expires_at"]
    fields = [*list_display, "revoked_at"]

    def status(self, key: ServiceKey) -> str:
        if key.is_live:
            return badge("Live", "good")
        return badge("Revoked" if key.revoked_at else "Expired")

    def granted_today(self, key: ServiceKey) -> int:
        return key.spent_today

    def blocks(self, request: HttpRequest, row: ServiceKey) -> Iterator[Buttons]:
        log = url_of(AuditEntry)
        done, changes = f"{log}?actor={row.pk}", f"{log}?subject_id={row.pk}"
        yield Buttons([Button("What it has done", done), Button("Who made or changed it", changes)])


class KeyForm(forms.Form):
    name = forms.CharField(
        max_length=services.LONGEST_NAME,
        help_text="The system that will hold it. Players see it as a tournament's director.",
    )
    scopes = forms.MultipleChoiceField(
        choices=[(scope.value, scope.value) for scope in KeyScope],
        help_text=" ".join(f"“{scope.value}”: {scope.label}." for scope in KeyScope),
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    days = forms.IntegerField(label="Lasts for (days)", initial=services.USUAL_DAYS)
    daily_budget = forms.IntegerField(
        required=False,
        help_text="In calicoins, for a key that grants. An item counts as its price.",
    )


@page
class MakeKey(SecretAction):
    name = "make_service_key"
    title = "Make a key"
    permission = PERMISSION
    listed_with = ServiceKey
    tone = "primary"
    form_class = KeyForm
    explanation = "A key belongs to a system, and goes on working when you leave the staff."

    def perform(self, data: dict[str, Any]) -> str:
        terms: dict[str, Any] = data | {"daily_budget": data["daily_budget"] or 0}
        _, secret = services.issue(**terms, actor_id=self.staff.pk)
        return secret


class BudgetForm(ReasonForm):
    daily_budget = forms.IntegerField()
    field_order = ["daily_budget"]


@page
class SetBudget(StaffAction):
    name = "set_key_budget"
    title = "Change the budget"
    permission = PERMISSION
    model = ServiceKey
    form_class = BudgetForm

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: ServiceKey) -> bool:
        return subject.is_live and bool(subject.daily_budget)

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        return super().get_form(initial={"daily_budget": self.subject.daily_budget}, **kwargs)

    def perform(self, data: dict[str, Any]) -> str:
        services.set_budget(self.subject, **data, actor_id=self.staff.pk)
        return f"{self.subject} may grant {data['daily_budget']:,} calicoins a day."


@page
class RevokeKey(StaffAction):
    name = "revoke_service_key"
    title = "Revoke"
    permission = PERMISSION
    model = ServiceKey
    tone = "danger"
    explanation = "Its requests stop at once, and so do its webhooks. This cannot be undone."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: ServiceKey) -> bool:
        return subject.is_live

    def perform(self, data: dict[str, Any]) -> str:
        services.revoke(self.subject, actor_id=self.staff.pk, reason=data["reason"])
        return f"{self.subject} is revoked."
