from collections.abc import Callable, Iterator
from contextlib import suppress

from django.apps import apps
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator, capfirst

from accounts.models import Player
from accounts.staff.finding import SearchedByPlayer, matching_player_ids
from common.admin import Facts, Grid, Menu, ReadOnlyAdmin, link_to
from common.models import AuditEntry
from games.fairplay.models import Flag, Report
from operations.overview.admin.audit_log_search import entries_concerning


@admin.register(AuditEntry)
class AuditAdmin(SearchedByPlayer, ReadOnlyAdmin):
    menu = Menu("Service", "history", order=20, title="Audit log")
    list_display = ["when", "who", "what", "subject", "reason", "summary"]
    fields = ["when", "who", "what", "subject", "subject_id", "reason"]
    list_select_related = ["actor"]
    list_lookups = ["subject_id", "actor"]
    search_fields = ["subject_id"]
    search_help_text = "A member of staff, a player, or any subject's id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        """Without the verdicts on cases about the reader."""
        hidden = [str(pk) for kind in (Report, Flag) for pk in kind.objects.ids_about(request.user)]
        return AuditEntry.objects.exclude(subject_id__in=hidden)

    def search(self, term: str) -> Q:
        players = matching_player_ids(term)
        if not players:
            return super().search(term)
        player = players[0]
        return Q(actor=player) | Q(subject_id=str(player)) | Q(pk__in=entries_concerning(player))

    def grid_of(self, request: HttpRequest, rows: list[AuditEntry]) -> Grid:  # type: ignore[override]
        ids = [row.subject_id for row in rows if row.subject_type == Player._meta.label_lower]
        players = {str(player.id): player for player in Player.objects.filter(pk__in=ids)}
        for row in rows:
            vars(row)["player"] = players.get(row.subject_id)
        return super().grid_of(request, rows)

    def who(self, entry: AuditEntry) -> object:
        return entry.actor or "The server"

    def what(self, entry: AuditEntry) -> str:
        return entry.action.replace("_", " ").capitalize()

    def subject(self, entry: AuditEntry) -> Callable[[HttpRequest], str] | object:
        with suppress(LookupError):
            model = apps.get_model(entry.subject_type)
            text = vars(entry).get("player") or capfirst(model._meta.verbose_name)
            return lambda request: link_to(request, model, entry.subject_id, text)
        return f"{entry.subject_type} {entry.subject_id}"

    @admin.display(description="details")
    def summary(self, entry: AuditEntry) -> str:
        return Truncator(_in_words(entry.details)).chars(120)

    def blocks(self, request: HttpRequest, row: AuditEntry) -> Iterator[object]:
        if row.details:
            yield Facts({name: _in_words(value) for name, value in row.details.items()}, "Details")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_in_words(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "none"
    return "none" if value is None else str(value)
