from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet, Sum

from accounts.presence.models import Crowd, Presence
from common import clock


def presences() -> QuerySet[Presence]:
    return Presence.objects.filter(process__alive_until__gt=clock.now())


def connected_among(player_ids: Collection[UUID]) -> set[UUID]:
    return set(presences().filter(player__in=player_ids).values_list("player", flat=True))


def spectators_of(game_ids: Collection[UUID]) -> dict[UUID, int]:
    """Of those games that have any."""
    crowds = Crowd.objects.filter(game__in=game_ids, process__alive_until__gt=clock.now())
    return dict(crowds.values_list("game").annotate(Sum("spectators")))
