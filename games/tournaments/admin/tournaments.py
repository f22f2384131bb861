"""The list of tournaments, and a player's part in them."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import Player
from accounts.names.spelling import search_key
from common.admin import Banner, Grid, Menu, ReadOnlyAdmin, badge, link_to, section
from common.admin.cells import Tone
from games.tournaments import selectors
from games.tournaments.admin.base import visible_to
from games.tournaments.models import Tournament
from games.tournaments.services import access
from games.tournaments.wording import time_in_words

SEARCHED_BY_NAME = 1000
ENTRIES_SHOWN = 20

STATUS_TONES: dict[str, Tone] = {"open": "info", "running": "good", "paused": "warning"}


@admin.register(Tournament)
class TournamentAdmin(ReadOnlyAdmin):
    """A tournament's own page is its desk."""

    menu = Menu("Tournaments", "trophy", order=10)
    list_display = ["name", "state", "format", "ruleset", "entrants", "pool", "start", "director"]
    list_filter = ["status", "format", "starts_when_full"]
    search_fields = ["pk"]
    search_help_text = "An id, or part of a name"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return visible_to(request.user).order_by(*self.ordering)

    def search(self, term: str) -> Q:
        recent = Tournament.objects.order_by("-id").values_list("pk", "name")[:SEARCHED_BY_NAME]
        key = search_key(term)
        named = [pk for pk, name in recent if key in search_key(name)]
        return super().search(term) | Q(pk__in=named)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        older = Tournament.objects.order_by("-id")[SEARCHED_BY_NAME:]
        text = f"Only the latest {SEARCHED_BY_NAME:,} tournaments are searched by name."
        blocks = [Banner(text)] if request.GET.get("q") and older.exists() else []
        return super().changelist_view(request, {"blocks": blocks})

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        return redirect("admin:new_tournament")

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        return redirect("admin:tournaments_tournament_desk", object_id.replace("/", ""))

    @admin.display(description="status")
    def state(self, tournament: Tournament) -> str:
        if tournament.awaits_sign_off:
            return badge("Awaits sign-off", "warning")
        return badge(tournament.get_status_display(), STATUS_TONES.get(tournament.status, "plain"))

    def start(self, tournament: Tournament) -> object:
        start = tournament.started_at or tournament.starts_at
        if start is None:
            return "When full" if tournament.starts_when_full else None
        return time_in_words(start, tournament)


@section(Player, permission=access.MAY_VIEW_ALL, order=35)
def tournaments_of_player(request: HttpRequest, player: Player) -> Iterator[Grid]:
    entries = selectors.entries_of(player.id).select_related("standing").order_by("-id")
    rows = [
        [
            link_to(request, entry.tournament),
            entry.get_status_display(),
            entry.standing.rank if hasattr(entry, "standing") else None,
            entry.prize,
            entry.entered_at,
        ]
        for entry in entries[: ENTRIES_SHOWN + 1]
    ]
    if rows:
        yield Grid(
            ["Tournament", "Status", "Rank", "Prize", "Entered"],
            rows,
            "Tournaments",
            most=ENTRIES_SHOWN,
        )
