from uuid import UUID

from django.db.models import QuerySet

from accounts.friends.selectors import friend_ids
from accounts.models import Player
from games.ladders.models import Season, Standing


def standings_among_friends(season: Season, player_id: UUID) -> QuerySet[Standing]:
    """The player's and their friends', with or without a rank."""
    # With an OR in place of the union, the whole board would be read.
    circle = friend_ids(player_id).union(Player.objects.filter(pk=player_id).values("pk"), all=True)
    return Standing.objects.filter(season=season, player__in=circle).select_related("player")
