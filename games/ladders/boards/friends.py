"""A season's board, cut down to one player and their friends."""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from accounts.friends.selectors import FRIEND, list_of
from accounts.models import Player
from common import clock
from common.db.reads import Read
from games.ladders.boards.standings import ORDER
from games.ladders.models import Season, Standing

Place = tuple[int, int]  # A standing's values of `ORDER`.


def places_among_friends(season: Season, player_id: UUID) -> list[Place]:
    """Those with no rank are included only while the season runs, as on their profiles."""
    listings = [True, False] if season.status == Season.Status.RUNNING else [True]
    return _places(season.pk, player_id, listings, clock.now())


def standings_at(places: Sequence[Place]) -> list[Standing]:
    return _standings([standing_id for _, standing_id in places])


@Read
def _places(
    season_id: UUID, player_id: UUID, listings: Collection[bool], now: datetime
) -> QuerySet[Standing, Place]:
    friends = list_of(player_id, now).filter(status=FRIEND).values("other")
    # With an OR in place of the union, the whole board would be read.
    circle = friends.union(Player.objects.filter(pk=player_id).values("pk"), all=True)
    rows = Standing.objects.filter(season=season_id, player__in=circle, is_listed__in=listings)
    return rows.values_list("sort_key", "id")


@Read
def _standings(ids: Collection[int]) -> QuerySet[Standing]:
    rows = Standing.objects.filter(pk__in=ids, player__is_active=True)
    return rows.select_related("player").order_by(*ORDER)
