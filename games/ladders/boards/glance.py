"""Players' ratings as a home screen shows them, for any number of players in a few statements."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import OuterRef, QuerySet, Sum

from common import clock
from common.db.reads import Read
from games.ladders.boards.awards import Awards, LadderTier
from games.ladders.models import Career, Standing, Tally, Tier
from games.ladders.selectors import running_seasons, skill_of


class OwnRating(msgspec.Struct, frozen=True):
    """In the running season. `name` is the ladder's. Off the board, `rank` and `tier` are null."""

    ladder: str
    name: str
    rating: int
    rank: int | None
    tier: str | None


def ratings_at_a_glance(player_ids: Collection[UUID]) -> dict[UUID, list[OwnRating]]:
    """On each ladder that they have been rated on."""
    ratings: dict[UUID, list[OwnRating]] = {player_id: [] for player_id in player_ids}
    if not (careers := _careers(player_ids)):
        return ratings
    ladder_ids = {career.ladder_id for career in careers}
    seasons = {season.ladder_id: season for season in running_seasons(ladder_ids)}
    rows = _standings(player_ids, [season.pk for season in seasons.values()])
    standings = {(player_id, season_id): rest for player_id, season_id, *rest in rows}
    awards: dict[int, Awards] = defaultdict(lambda: Awards([], []))
    for tier in _tiers(ladder_ids):
        awards[tier.ladder_id].tiers.append(LadderTier(tier.name, tier.from_rating, tier.reward))

    now = clock.now()
    for career in careers:
        season = seasons[career.ladder_id]
        ladder, rank, tier_name = season.ladder, None, None
        if standing := standings.get((career.player_id, season.pk)):
            rating, is_listed, above = standing
            if is_listed:
                rank, tier_name = (above or 0) + 1, awards[ladder.pk].tier_name(rating)
        else:
            rating = skill_of(career, season, now).rating
        own = OwnRating(ladder.slug, ladder.name, rating, rank, tier_name)
        ratings[career.player_id].append(own)
    return ratings


@Read
def _careers(player_ids: Collection[UUID]) -> QuerySet[Career]:
    return Career.objects.filter(player__in=player_ids).order_by("ladder_id")


@Read
def _tiers(ladder_ids: Collection[int]) -> QuerySet[Tier]:
    return Tier.objects.filter(ladder__in=ladder_ids).order_by("from_rating")


@Read
def _standings(
    player_ids: Collection[UUID], season_ids: Collection[UUID]
) -> QuerySet[Standing, Any]:
    higher = Tally.objects.filter(season=OuterRef("season"), rating__gt=OuterRef("rating"))
    above = higher.values("season").annotate(total=Sum("players")).values("total")
    theirs = Standing.objects.filter(player__in=player_ids, season__in=season_ids)
    return theirs.annotate(above=above).values_list(
        "player", "season", "rating", "is_listed", "above"
    )
