"""One box for a name, an email or any id. Every look-up is by index."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.apps import apps
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from accounts.models import Device, Player
from accounts.staff.finding import matching_player_ids, more_may_match
from common.admin import ANY_STAFF, AdminPage, Banner, Grid, link, page, url_of

LONGEST_TERM = 254


@page
class Search(AdminPage):
    name = "search"
    path = "search/"
    title = "Search"
    permission = ANY_STAFF
    template_name = "overview/search.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.term = request.GET.get("q", "").strip()[:LONGEST_TERM]
        self.players = self._players() if self.term else []
        self.others = list(self._rows_with_id()) if self.term else []
        if len(found := [*self.players, *self.others]) == 1:
            return redirect(url_of(found[0]))
        return super().get(request, *args, **kwargs)

    def blocks(self) -> Iterator[object]:
        if self.players:
            grid = admin.site.get_model_admin(Player).grid_of(self.request, self.players)  # type: ignore[attr-defined]
            grid.title = "Players"
            yield grid
        yield from more_may_match(self.players)
        if self.others:
            rows = [[capfirst(r._meta.verbose_name), link(r, url_of(r))] for r in self.others]
            yield Grid(["Kind", "Match"], rows, title="By id")
        if self.term and not self.players and not self.others:
            yield Banner("Nothing that your role may see has this name, email or id.", "plain")

    def _players(self) -> list[Player]:
        if not self.staff.has_perm("accounts.view_player"):
            return []
        ids = matching_player_ids(self.term)
        with suppress(ValueError):
            ids += Device.objects.filter(pk=UUID(self.term)).values_list("player", flat=True)
        found = Player.objects.in_bulk(ids)
        return [found[pk] for pk in dict.fromkeys(ids)]

    def _rows_with_id(self) -> Iterator[Model]:
        for model in filter(admin.site.is_registered, apps.get_models()):
            model_admin = admin.site.get_model_admin(model)
            is_player = model._meta.concrete_model is Player
            if is_player or not model_admin.has_view_permission(self.request):
                continue
            rows = model_admin.get_queryset(self.request)
            # A row that shares its player's id, as a wallet does, is no second match.
            if model._meta.pk.related_model is Player:
                rows = rows.exclude(pk__in=[player.id for player in self.players])
            with suppress(ValidationError, ValueError, TypeError):
                yield from rows.filter(pk=self.term)
