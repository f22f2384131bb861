"""Reading a season's board. No query here grows with the number of players on it."""

import math
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet, Sum

from accounts.models import Player
from accounts.shapes import PlayerRef
from common import clock
from common.db.reads import Read
from games.ladders.boards.awards import awards_of
from games.ladders.models import Career, Season, Standing, Tally
from games.ladders.models.ratings import opponents_to_place
from games.ladders.rating import skill
from games.ladders.selectors import skill_of

ORDER = ["sort_key", "id"]


class LadderStanding(msgspec.Struct, frozen=True, kw_only=True):
    """A player's season. Equal ratings share a `rank`.

    `rank` is null during placement, and after a long absence until the next game. `rating` is `mu`
    in points and `deviation` is `sigma` in points. `reward` is null until the season has paid it.
    A rating is `provisional` while it has `opponents_needed`: more different people to play.
    Only the player sees `reward_held_until`, which is set while their reward awaits a verdict.
    """

    rank: int | None = None
    player: PlayerRef
    season: int
    rating: int
    deviation: int
    mu: float
    sigma: float
    tier: str | None = None
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    placement_games_left: int
    provisional: bool
    opponents_needed: int
    last_played_at: datetime | None = None
    reward: int | None = None
    reward_held_until: datetime | None = None


def listed(season: Season) -> QuerySet[Standing]:
    return Standing.objects.filter(season=season, is_listed=True).select_related("player")


def players_listed(season: Season) -> int:
    total: int = season.tallies.aggregate(total=Sum("players", default=0))["total"]
    return total


def ranks_at(season: Season, ratings: Collection[int]) -> dict[int, int]:
    """The rank that goes with each of these ratings: one more than the players above it."""
    if not ratings:
        return {}
    lowest, highest = min(ratings), max(ratings)
    above = sum(_players_above(season.pk, highest))
    players = dict(_tallies_between(season.pk, lowest, highest)) if lowest < highest else {}
    ranks = {}
    for rating in sorted({*ratings, *players}, reverse=True):
        ranks[rating] = above + 1
        above += players.get(rating, 0)
    return ranks


@Read
def _players_above(season_id: UUID, rating: int) -> QuerySet[Any, int]:
    above = Tally.objects.filter(season=season_id, rating__gt=rating)
    return above.values("season").annotate(total=Sum("players")).values_list("total", flat=True)


@Read
def _tallies_between(
    season_id: UUID, lowest: int, highest: int
) -> QuerySet[Tally, tuple[int, int]]:
    between = Tally.objects.filter(season=season_id, rating__gt=lowest, rating__lte=highest)
    return between.values_list("rating", "players")


def show_standings(season: Season, rows: Sequence[Standing]) -> list[LadderStanding]:
    ranks = ranks_at(season, [row.rating for row in rows if row.is_listed])
    awards, as_of = awards_of(season), min(clock.now(), season.ends_at)
    ladder, shown = season.ladder, []
    for row in rows:
        opponents_needed = 0 if row.is_listed else row.opponents_needed(ladder)
        to_meet_them = math.ceil(opponents_needed / (ladder.seats - 1))
        games_left = 0 if row.is_listed else max(row.games_needed(ladder), to_meet_them)
        current = skill.after_absence(row.skill, as_of - row.last_played_at)
        shown.append(
            LadderStanding(
                rank=ranks[row.rating] if row.is_listed else None,
                player=PlayerRef.of(row.player),
                season=season.number,
                rating=row.rating,
                deviation=current.deviation,
                mu=current.mu,
                sigma=current.sigma,
                tier=None if games_left else awards.tier_name(row.rating),
                games=row.games,
                wins=row.wins,
                draws=row.draws,
                losses=row.losses,
                placement_games_left=games_left,
                provisional=opponents_needed > 0,
                opponents_needed=opponents_needed,
                last_played_at=row.last_played_at,
                reward=row.reward,
            )
        )
    return shown


def standing_of(season: Season, player_id: UUID) -> LadderStanding | None:
    """None for a past season that the player took no part in. A past one is for them alone."""
    if row := _row_of(season, player_id):
        (shown,) = show_standings(season, [row])
        return msgspec.structs.replace(shown, reward_held_until=row.held_until)
    if season.status != Season.Status.RUNNING:
        return None
    career = Career.objects.filter(player=player_id, ladder=season.ladder_id).first()
    current = skill_of(career, season, clock.now())
    return LadderStanding(
        player=PlayerRef.of(Player.objects.get(pk=player_id)),
        season=season.number,
        rating=current.rating,
        deviation=current.deviation,
        mu=current.mu,
        sigma=current.sigma,
        placement_games_left=season.ladder.placement_games,
        provisional=True,
        opponents_needed=opponents_to_place(season.ladder),
        last_played_at=career.last_played_at if career else None,
    )


def around(season: Season, player_id: UUID, span: int) -> list[LadderStanding]:
    """The player between their neighbours. One with no rank is shown where they would be."""
    row = _row_of(season, player_id)
    if row is None:
        return []
    key, others = row.sort_key, listed(season)
    above = others.filter(Q(sort_key__lt=key) | Q(id__lt=row.pk), sort_key__lte=key)
    below = others.filter(Q(sort_key__gt=key) | Q(id__gt=row.pk), sort_key__gte=key)
    nearest_above = list(above.order_by(*ORDER).reverse()[:span])
    return show_standings(season, [*nearest_above[::-1], row, *below.order_by(*ORDER)[:span]])


def _row_of(season: Season, player_id: UUID) -> Standing | None:
    return Standing.objects.select_related("player").filter(season=season, player=player_id).first()
