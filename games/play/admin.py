"""Finding games. The list shows no more of a game than a spectator sees."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from accounts.staff.finding import SearchedByPlayer, matching_player_ids
from common.admin import Grid, Menu, ReadOnlyAdmin, badge
from common.admin.cells import Tone
from common.ids import first_id_at
from economy.bulk.recipients import AUDIENCES, Audience
from games.play import store
from games.play.models import Game, Seat
from games.play.viewing.visibility import players_seen_by

STATUS_TONES: dict[str, Tone] = {"waiting": "warning", "active": "good", "finished": "info"}
# The rows of fair play and of tournaments that can say that a game no longer counts.
UNDOINGS = ["voiding", "match_game"]


@admin.register(Game)
class GameAdmin(SearchedByPlayer, ReadOnlyAdmin):
    menu = Menu("Play", "playing_cards", order=10)
    list_display = ["started", "players", "ruleset", "mode", "state"]
    fields = ["ruleset", "mode", "a_turn", "state", "started", "settled_at", "id"]
    list_select_related = UNDOINGS
    search_fields = ["pk"]
    search_help_text = "A player, or a game's id"

    def search(self, term: str) -> Q:
        if not (players := matching_player_ids(term)):
            return super().search(term)
        return Q(seats__player=players[0]) & ~Q(mode="ranked", status=Game.Status.WAITING)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if game := super().get_object(request, object_id, from_field):
            store.correct_names([game])
        return game

    def grid_of(self, request: HttpRequest, rows: list[Game]) -> Grid:  # type: ignore[override]
        store.correct_names(rows)
        return super().grid_of(request, rows)

    def started(self, game: Game) -> object:
        return game.created_at

    def players(self, game: Game) -> str:
        snapshot = store.decode_game(game.snapshot)
        seats = zip(players_seen_by(snapshot, None), snapshot.seats, strict=True)
        return ", ".join(seen.name if seen else "CPU" if seat.cpu else "?" for seen, seat in seats)

    def a_turn(self, game: Game) -> object:
        seconds = store.decode_game(game.snapshot).turn_seconds
        return seconds and timedelta(seconds=seconds)

    def state(self, game: Game) -> str:
        tone = STATUS_TONES.get(game.status, "plain")
        return undone_badge(game) or badge(game.get_status_display(), tone)


def undone_badge(game: Game) -> str | None:
    """For a game that was played and no longer counts. Select its `UNDOINGS` with it."""
    if hasattr(game, "voiding"):
        return badge("Void", "bad")
    in_match = getattr(game, "match_game", None)
    if in_match and in_match.state == "void" and game.status == Game.Status.FINISHED:
        return badge("Not counted", "warning")
    return None


def _playing_between(since: datetime, until: datetime) -> Q:
    begun, seats = Game.objects.filter(pk__lt=first_id_at(until)), Seat.objects.values("player")
    ended_since, unsettled = begun.filter(settled_at__gte=since), begun.filter(settled_at=None)
    return Q(pk__in=seats.filter(game__in=ended_since)) | Q(pk__in=seats.filter(game__in=unsettled))


AUDIENCES["playing"] = Audience("Players who were in a game", _playing_between)
