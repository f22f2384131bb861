from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import Player
from accounts.service_keys.models import ServiceKey
from accounts.staff.finding import ListsPlayers, as_id, matching_player_ids
from common.admin import Menu, ReadOnlyAdmin, badge, url_of

import django.contrib.auth.admin  # noqa: F401  # isort: skip

admin.site.unregister(Group)  # Roles are declared in code, so that nobody can widen their own.


@admin.register(Player)
class PlayerAdmin(ListsPlayers, ReadOnlyAdmin):
    menu = Menu("Players", "group", order=10)
    list_display = ["name", "account", "email", "joined"]
    fields = ["name", "account", "email", "joined", "id"]
    search_fields = ["name"]
    search_help_text = "The start of a name, an email or an id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return Player.objects.filter(service_key=None)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """Other pages link to a key's account as they do to a member of staff."""
        if key := ServiceKey.objects.filter(pk=as_id(object_id)).first():
            return redirect(url_of(key))
        return super().change_view(request, object_id)

    def search(self, term: str) -> Q:
        return Q(pk__in=matching_player_ids(term))

    def account(self, player: Player) -> str:
        if not player.is_active:
            return badge("Inactive", "bad")
        if player.is_staff:
            return badge("Staff", "info")
        return badge("Guest") if player.is_guest else badge("Registered", "good")

    def joined(self, player: Player) -> object:
        return player.created_at
