"""Whom a player has met lately."""

from datetime import datetime
from uuid import UUID

import msgspec
from django.db.models import Exists, OuterRef

from accounts.blocking.selectors import blocks_by
from accounts.friends.selectors import is_banned
from accounts.shapes import PlayerRef, shown_columns
from common import clock
from games.play.models import Seat

GAMES_SEARCHED = 200
MOST_SHOWN = 50


class RecentOpponent(msgspec.Struct, frozen=True):
    """`game` is the latest that you played against them, and it ended `at` that time."""

    player: PlayerRef
    guest: bool
    game: UUID
    at: datetime


def recent_opponents(player_id: UUID) -> list[RecentOpponent]:
    """A game that was called off is left out, or it would name a hidden ranked opponent."""
    finished = Seat.objects.filter(player=player_id, place__isnull=False).order_by("-game_id")
    seats = Seat.objects.filter(
        ~is_banned("player", clock.now()),
        ~Exists(blocks_by(player_id).filter(blocked=OuterRef("player"))),
        game__in=finished.values("game")[:GAMES_SEARCHED],
        player__is_active=True,
    ).exclude(player=player_id)
    columns = ["player__is_guest", "game", "game__settled_at", *shown_columns("player__")]
    latest: dict[UUID, RecentOpponent] = {}
    for is_guest, game_id, at, *shown in seats.order_by("-game__settled_at").values_list(*columns):
        player = PlayerRef.of_row(*shown)
        latest.setdefault(player.id, RecentOpponent(player, is_guest, game_id, at))
    return list(latest.values())[:MOST_SHOWN]
