"""Model admins that cost the same whatever the size of their table."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from typing import Any, ClassVar

from django.contrib.admin.options import IncorrectLookupParameters, ShowFacets
from django.contrib.admin.utils import (
    flatten_fieldsets,
    get_fields_from_path,
    label_for_field,
    lookup_field,
    unquote,
)
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.http import urlencode
from django.utils.text import capfirst
from unfold.admin import ModelAdmin

from common import audit
from common.admin.blocks import Facts, Grid
from common.admin.cells import link, link_to, show, url_of
from common.admin.pages import buttons_for, list_title, page_context
from common.admin.registry import Menu, sections_for
from common.admin.seen import Seen, refuse_unseen, stored_values
from common.api import PageQuery, paginate
from common.db.turns import take_turns_at
from common.models import AuditEntry
from common.refusals import InvalidRequest

CURSOR = "cursor"


class CursorList(ChangeList):
    """Paged as the API's lists are: nothing is counted, and a deep page costs no more."""

    model_admin: "ListAdmin"

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        filters = super().get_filters_params(params)
        filters.pop(CURSOR, None)
        return filters

    def get_query_string(self, new_params: Any = None, remove: Any = None) -> str:
        return super().get_query_string(new_params, [*(remove or ()), CURSOR])

    def get_results(self, request: Any) -> None:
        self.filter_params.pop(CURSOR, None)
        self.cursor = request.GET.get(CURSOR, "")
        query = PageQuery(cursor=self.cursor, limit=self.list_per_page)
        order = self.model_admin.get_ordering(request)
        try:
            page = paginate(request, query, self.queryset, order=order, show=lambda row: row)
        except (InvalidRequest, OverflowError):
            raise IncorrectLookupParameters from None
        self.result_list, self.next_url = page.results, page.next
        self.result_count = self.full_result_count = len(page.results)
        self.show_admin_actions = self.can_show_all = self.multi_page = False
        self.grid = self.model_admin.grid_of(request, page.results)
        self.filters = [(spec.title, list(spec.choices(self))) for spec in self.filter_specs]


class ListAdmin(ModelAdmin):  # type: ignore[misc]
    """`ordering` names an index's non-null columns, together unique. `search_fields` are indexed
    columns, matched exactly. Only `list_filter` and `list_lookups` may filter by query string."""

    menu: ClassVar[Menu | None] = None
    list_lookups: ClassVar[list[str]] = []

    ordering = ["-pk"]
    actions = None
    list_per_page = 50
    show_full_result_count = False
    show_facets = ShowFacets.NEVER
    change_list_template = "staff/list.html"

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[CursorList]:
        return CursorList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        title = list_title(self.model)
        buttons = buttons_for(request, self.model)
        context = {"title": title, "buttons": buttons, **(extra_context or {})}
        return super().changelist_view(request, context)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would allow any column: a scan, or a guess at a password's hash.
        allowed = set(self.list_lookups)
        for offered in self.list_filter:
            offered = offered[0] if isinstance(offered, tuple) else offered
            if isinstance(offered, str):
                suffixes = ["", "__exact", "__isnull", "__id__exact", "__gte", "__lt"]
                allowed.update(offered + suffix for suffix in suffixes)
            else:
                allowed.add(offered.parameter_name)
        return lookup in allowed

    def search(self, term: str) -> Q:
        matches = Q(pk__in=[])
        for path in self.search_fields:
            name = self.opts.pk.name if path == "pk" else path
            field: Any = get_fields_from_path(self.model, name)[-1]
            with suppress(ValidationError):
                matches |= Q(**{path: field.to_python(term)})
        return matches

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = search_term.strip()
        return (queryset.filter(self.search(term)) if term else queryset), False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        return redirect(f"{url_of(AuditEntry)}?{urlencode({'subject_id': unquote(object_id)})}")

    def label_of(self, name: str) -> str:
        return capfirst(str(label_for_field(name, self.model, self)))

    def value_of(self, request: HttpRequest, row: Model, name: str) -> object:
        """A column is a field, or a method. That may return a row, or a function of the request."""
        field, _, value = lookup_field(name, row, self)
        if field is not None and getattr(field, "choices", None):
            return dict(field.flatchoices).get(value, value)
        if isinstance(value, Model):
            return link_to(request, value)
        return value(request) if callable(value) else value

    def grid_of(self, request: HttpRequest, rows: Iterable[Model]) -> Grid:
        first, *others = columns = self.get_list_display(request)

        def cells(row: Model) -> list[object]:
            label = lookup_field(first, row, self)[2]
            if not isinstance(label, Model):
                label = show(self.value_of(request, row, first))
            return [link(label, url_of(row)), *(self.value_of(request, row, n) for n in others)]

        return Grid([self.label_of(name) for name in columns], map(cells, rows))


class ReadOnlyAdmin(ListAdmin):
    """A row's page has its actions, its `fields`, its `blocks`, and other apps' sections."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def when(self, row: Any) -> object:
        """A column for rows that have an `at`."""
        return row.at

    def blocks(self, request: HttpRequest, row: Any) -> Iterable[object]:
        return ()

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if request.method == "POST" or not self.has_view_permission(request):
            raise PermissionDenied
        row = self.get_object(request, unquote(object_id))
        if row is None or not self.has_view_permission(request, row):
            raise Http404
        names = self.fields or self.get_list_display(request)
        blocks = [
            buttons_for(request, row),
            Facts({self.label_of(name): self.value_of(request, row, name) for name in names}),
            *self.blocks(request, row),
            *sections_for(request, row),
        ]
        context = page_context(request, str(row), self.model) | {"blocks": blocks}
        return TemplateResponse(request, "staff/page.html", context)


class EditableAdmin(ListAdmin):
    """Django's own form, with every change in the audit log. Nothing is deleted, and nothing is
    saved over a change that the page did not show."""

    change_form_template = "staff/edit.html"

    def changeform_view(
        self, request: Any, object_id: Any = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        with transaction.atomic() if request.method == "POST" else nullcontext():
            if request.method == "POST" and object_id:
                take_turns_at(unquote(object_id))
            row = self.get_object(request, unquote(object_id)) if object_id else None
            seen = Seen(self._stored_values(request, row) if row else {})
            request.unseen_changes = seen.changed_since(request.POST.get("seen", ""))
            context = {"seen": seen, **(extra_context or {})}
            return super().changeform_view(request, object_id, form_url, context)

    def _stored_values(self, request: HttpRequest, row: Model) -> dict[str, object]:
        fields = flatten_fieldsets(self.get_fieldsets(request, row))
        values = stored_values(self.get_form(request, row, True, fields=fields)(instance=row))
        for formset, _ in self.get_formsets_with_inlines(request, row):
            rows = formset(instance=row).get_queryset().order_by("pk")
            values[formset.get_default_prefix()] = list(rows.values_list())
        return values

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        class Form(super().get_form(request, obj, change, **kwargs)):  # type: ignore[misc]
            def full_clean(self) -> None:
                super().full_clean()
                if self.is_bound:
                    refuse_unseen(self, request.unseen_changes)

        return Form

    def get_formset_kwargs(self, request: Any, obj: Any, inline: Any, prefix: str) -> Any:
        kwargs = super().get_formset_kwargs(request, obj, inline, prefix)
        # Rows that someone else has changed are shown afresh.
        return (
            kwargs | {"data": None, "files": None} if prefix in request.unseen_changes else kwargs
        )

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        if row := context["original"]:
            context.update(buttons=buttons_for(request, row), blocks=sections_for(request, row))
        trail = page_context(request, "", self.model)["trail"]
        context.update(trail=trail, title=str(row or context["title"]), subtitle=None)
        return super().render_change_form(request, context, *args, **kw)

    def construct_change_message(self, request: HttpRequest, form: Any, *_: Any) -> dict[str, str]:
        """As typed, so a player is their id: the log outlives an account, and its name."""
        return {name: str(form[name].data) for name in form.changed_data}

    def log_addition(self, request: HttpRequest, obj: Model, message: dict[str, str]) -> None:
        audit.record(f"add_{self.opts.model_name}", obj, actor_id=request.user.pk, to=message)

    def log_change(self, request: HttpRequest, obj: Model, message: dict[str, str]) -> None:
        audit.record(f"change_{self.opts.model_name}", obj, actor_id=request.user.pk, to=message)
