from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.apps import apps
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from accounts.clients import services, verdicts
from accounts.clients.forms import ClientAppForm, CredentialsForm
from accounts.clients.models import BUILT_IN, OPERATOR, AppCredentials, ClientApp
from accounts.clients.outside import Misconfigured
from common.admin import (
    AdminPage,
    Banner,
    Button,
    EditableAdmin,
    Grid,
    Menu,
    StaffAction,
    badge,
    link,
    page,
    section,
    url_of,
)
from common.admin.cells import Tone

TONES: dict[str, Tone] = {"pending": "warning", "approved": "good", "suspended": "bad"}


@admin.register(ClientApp)
class ClientAppAdmin(EditableAdmin):
    menu = Menu("Service", "devices", order=20)
    form = ClientAppForm
    ordering = ["name", "client_id"]
    list_display = ["name", "standing", "publisher", "client_id", "scopes", "minimum_version"]
    list_filter = ["status"]
    search_fields = ["client_id", "name"]
    search_help_text = "A whole name or client ID"
    readonly_fields = ["client_id", "standing"]

    def get_fields(self, request: HttpRequest, app: ClientApp | None = None) -> list[Any]:
        return [
            *([("client_id", "standing")] if app else []),
            ("name", "publisher"),
            "contact_email",
            "scopes",
            "signs_in_directly",
            "redirect_uris",
            ("requests_per_minute", "minimum_version"),
            "localises_pushes",
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ClientApp]:
        return ClientApp.objects.exclude(pk=OPERATOR)

    def save_model(self, request: HttpRequest, app: ClientApp, form: Any, change: bool) -> None:
        if change:
            services.change(app, form.changed_data)
        else:
            app.save()

    @admin.display(description="Status")
    def standing(self, app: ClientApp) -> str:
        return badge(app.get_status_display(), TONES[app.status])


class AppAction(StaffAction):
    model = ClientApp
    permission = "clients.change_clientapp"


@page
class ApproveApp(AppAction):
    name = "approve_app"
    title = "Approve"
    tone = "primary"
    explanation = "Players can then sign in through it. Sign-ins from before work again."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: ClientApp) -> bool:
        return not subject.is_approved

    def perform(self, data: dict[str, Any]) -> str:
        services.approve(self.subject, actor_id=self.staff.pk, reason=data["reason"])
        return f"{self.subject} is approved."


@page
class SuspendApp(AppAction):
    name = "suspend_app"
    title = "Suspend"
    tone = "danger"

    @property
    def explanation(self) -> str:  # type: ignore[override]
        text = "Its requests and streams stop at once. Its players' clocks keep running."
        if self.subject.pk == BUILT_IN:
            text += " This is the built-in app, which the web table uses too."
        return text

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: ClientApp) -> bool:
        return subject.status != ClientApp.Status.SUSPENDED

    def perform(self, data: dict[str, Any]) -> str:
        services.suspend(self.subject, actor_id=self.staff.pk, reason=data["reason"])
        return f"{self.subject} is suspended."


class EditCredentials(AppAction):
    """One subclass is made for each kind of credentials that any app of the project declares."""

    kind: ClassVar[type[AppCredentials]]
    submit_label = "Save"
    explanation = "Secrets are stored encrypted, and are never shown again."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: ClientApp) -> bool:
        return False  # They are linked from the table of credentials.

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        stored = self.kind.objects.filter(app=self.subject).first()
        form_class = forms.modelform_factory(self.kind, form=CredentialsForm, exclude=["app"])
        self.form = form_class(instance=stored or self.kind(app=self.subject), **kwargs)
        return self.form

    def perform(self, data: dict[str, Any]) -> str:
        credentials, staff_id = self.form.instance, self.staff.pk
        if data.get("remove"):
            services.remove_credentials(credentials, actor_id=staff_id)
            return f"{self.title} is off for {self.subject}."
        services.save_credentials(credentials, actor_id=staff_id, changed=self.form.changed_data)
        return f"{self.title} is set up for {self.subject}."


def _page_for(kind: type[AppCredentials]) -> type[EditCredentials]:
    name, title = f"edit_{kind._meta.model_name}", capfirst(kind._meta.verbose_name)
    attributes = {"kind": kind, "name": name, "title": title}
    return page(type(f"Edit{kind.__name__}", (EditCredentials,), attributes))


CREDENTIALS_PAGES = [
    _page_for(model) for model in apps.get_models() if issubclass(model, AppCredentials)
]


def _kept_by(app: ClientApp) -> list[AppCredentials]:
    return [kept for found in CREDENTIALS_PAGES if (kept := found.kind.find(app.pk))]


@page
class TryCredentials(AdminPage):
    """Not an action, which would hold a transaction open while the services answer."""

    template_name = "staff/action.html"
    model = AppAction.model
    permission = AppAction.permission
    name = "test_credentials"
    title = "Test credentials"
    explanation = "Each service is asked whether it accepts them. No player is sent anything."
    calls_outside = "credentials_test"

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: ClientApp) -> bool:
        return False  # Its button is with the table of credentials.

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(form=forms.Form(), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        kept = _kept_by(self.subject)
        faults = verdicts.test(kept)
        for credentials, fault in faults.items():
            outcome = "is set up wrongly" if isinstance(fault, Misconfigured) else "was not tested"
            messages.error(request, f"{credentials} {outcome}. {fault}")
        if passed := [str(credentials) for credentials in kept if credentials not in faults]:
            messages.success(request, f"No fault was found in: {', '.join(passed)}.")
        return redirect(url_of(self.subject))


def _standing_of(kept: AppCredentials | None) -> list[object]:
    if kept is None:
        return [badge("Off"), ""]
    if (verdict := verdicts.of(kept).first()) is None:
        return [badge("Set up", "info"), ""]
    return [badge("Fault", "bad") if verdict.fault else badge("Works", "good"), verdict.at]


@section(ClientApp, permission="clients.view_clientapp")
def credentials(request: HttpRequest, app: ClientApp) -> Iterator[Banner | Grid]:
    kept = {type(each): each for each in _kept_by(app)}
    for each in kept.values():
        for verdict in verdicts.of(each).exclude(fault=""):
            yield Banner(f"{each}: {verdict.fault}", "bad")
    rows = [
        [
            link(found.title, found.url(app)) if found.admits(request) else found.title,
            *_standing_of(kept.get(found.kind)),
        ]
        for found in CREDENTIALS_PAGES
    ]
    test = Button(TryCredentials.title, TryCredentials.url(app))
    buttons = [test] if kept and TryCredentials.admits(request) else []
    yield Grid(["Service", "Status", "As of"], rows, title="Credentials", buttons=buttons)
