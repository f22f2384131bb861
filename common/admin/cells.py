"""Single values as the admin shows them. Text is always escaped."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString

Tone = Literal["plain", "good", "warning", "bad", "info"]


def show(value: object) -> SafeString:
    match value:
        case None | "":
            value = "—"
        case bool():
            value = "Yes" if value else "No"
        case int():
            return format_html('<span class="mh-number">{}</span>', f"{value:,}")
        case datetime():
            shown = f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
            return format_html(
                '<time datetime="{}" title="UTC">{}</time>', value.isoformat(), shown
            )
    return conditional_escape(str(value))


def link(text: object, url: str) -> SafeString:
    return format_html('<a class="mh-link" href="{}">{}</a>', url, text)


def badge(text: object, tone: Tone = "plain") -> SafeString:
    return format_html('<span class="mh-badge mh-{}">{}</span>', tone, text)


def signed(amount: int) -> SafeString:
    tone = "gain" if amount > 0 else "loss" if amount else "plain"
    return format_html('<span class="mh-number mh-{}">{}</span>', tone, f"{amount:+,}")


def capped_count(rows: QuerySet[Any], cap: int) -> int | str:
    count = rows.order_by()[: cap + 1].count()
    return count if count <= cap else f"{cap:,}+"


def in_seconds(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:,.0f} s"


def joined(parts: Iterable[object], separator: str = ", ") -> SafeString:
    return format_html_join(separator, "{}", ([part] for part in parts))


def url_of(model: Model | type[Model], pk: Any = None) -> str:
    """The page of a row, given as itself or by model and key; or a model's list."""
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
    pk = model.pk if isinstance(model, Model) else pk
    return reverse(f"{name}_changelist") if pk is None else reverse(f"{name}_change", args=[pk])


def link_to(
    request: HttpRequest,
    model: Model | type[Model] | None,
    pk: Any = None,
    text: object = None,
    *,
    at: str = "",
) -> SafeString:
    """A link to a row's page, or to a place `at` it. Plain text for staff who may not open it."""
    if model is None:
        return show(None)
    kind = type(model) if isinstance(model, Model) else model
    if text is None:
        text = model if isinstance(model, Model) else pk
    may_open = admin.site.is_registered(kind) and admin.site.get_model_admin(
        kind
    ).has_view_permission(request)
    return link(text, url_of(model, pk) + at) if may_open else show(text)
