"""Finding players from what staff type, by index alone."""

from collections.abc import Sized
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.models import FormerName, Player
from accounts.names.spelling import name_key, search_key
from common.admin import Banner, joined, link
from common.admin.lists import CURSOR, ListAdmin

MOST_MATCHES = 50


def matching_player_ids(term: str) -> list[UUID]:
    """Those with this id, email or name, then with it but for accents, then those who once had it.

    Last come some whose names start so, or once did.
    """
    term, key = term.strip(), search_key(term)
    if not name_key(term):
        return []
    exactly = (
        Q(pk=pk) if (pk := as_id(term)) else Q(name_key=name_key(term)) | Q(email=term.lower())
    )
    # SQLite's LIKE ignores case and so uses no index; PostgreSQL's ranges follow its locale.
    starts = Q(search_key__startswith=key)
    if connection.vendor == "sqlite":
        starts = Q(search_key__range=(key, f"{key}\U0010ffff"))
    present = Player.objects.values_list("pk", flat=True)
    former = FormerName.objects.values_list("player", flat=True)
    ways: list[QuerySet[Any, UUID]] = [present.filter(exactly)]
    if key:
        ways += [
            ids.filter(way) for way in (Q(search_key=key), starts) for ids in (present, former)
        ]
    return list(dict.fromkeys(pk for ids in ways for pk in ids[:MOST_MATCHES]))


def by_player(term: str, *fields: str) -> Q:
    """For a list's `search`: rows in which one of these fields is the player who matches best."""
    ids = matching_player_ids(term)[:1]
    return reduce(or_, (Q((f"{field}__in", ids)) for field in fields), Q())


class ListsPlayers(ListAdmin):
    """A list with a row for each of `matching_player_ids`. It says when there may be more."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        ids = matching_player_ids(request.GET.get("q", ""))
        blocks = [*self.about_matches(request, ids), *more_may_match(ids)]
        return super().changelist_view(request, {"blocks": blocks, **(extra_context or {})})

    def about_matches(self, request: HttpRequest, ids: list[UUID]) -> list[Banner]:
        return []


class SearchedByPlayer(ListsPlayers):
    """A list that is searched with `by_player`. It says whose rows it shows, and who else fits."""

    def about_matches(self, request: HttpRequest, ids: list[UUID]) -> list[Banner]:
        def instead(player: Player) -> str:
            query = request.GET.copy()
            query["q"] = str(player.id)
            query.pop(CURSOR, None)
            return link(player.name, f"?{query.urlencode()}")

        if not ids:
            return []
        shown, *others = map(Player.objects.in_bulk(ids).__getitem__, ids)
        if not others:
            return [Banner(f"Showing {shown.name}.", "plain")]
        text = "{} players match. Showing only {}. Choose another: {}."
        return [Banner(format_html(text, len(ids), shown.name, joined(map(instead, others))))]


def more_may_match(matches: Sized) -> list[Banner]:
    text = "More players may match than are shown. Type more of the name."
    return [Banner(text, "warning")] if len(matches) >= MOST_MATCHES else []


def as_id(term: str) -> UUID | None:
    try:
        return UUID(term)
    except ValueError:
        return None
