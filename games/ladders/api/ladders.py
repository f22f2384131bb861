from datetime import datetime
from typing import Literal, cast

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from common.api import ApiView, Page, PageQuery, operation, paginate, reply
from games.ladders import activity, selectors
from games.ladders.boards.awards import LadderRankReward, LadderTier, awards_of
from games.ladders.models import Season
from games.rules import RulesetName

SeasonStatus = Literal["running", "paying", "closed"]


class LadderSeason(msgspec.Struct, frozen=True):
    """Once it is no longer `running`, its standings are final."""

    number: int
    status: SeasonStatus
    starts_at: datetime
    ends_at: datetime


class LadderDetails(msgspec.Struct, frozen=True):
    """`season` is the running season's number. A season pays for a tier and for a rank, both.

    `searching` and `playing` count people. `typical_wait_seconds` is the median of the latest
    waits, and null if nobody has been matched for a day.
    """

    slug: str
    name: str
    ruleset: RulesetName
    seats: int
    turn_seconds: int
    paid_summons: bool
    allows_cpus: bool
    cpu_ceiling: int
    placement_games: int
    open: bool
    season: int
    season_starts_at: datetime
    season_ends_at: datetime
    tiers: list[LadderTier]
    rank_rewards: list[LadderRankReward]
    searching: int
    playing: int
    typical_wait_seconds: float | None


def _show_ladders(seasons: list[Season]) -> list[LadderDetails]:
    queues = activity.queue_summaries([season.ladder for season in seasons])
    return list(map(_show_ladder, seasons, queues))


def _show_ladder(season: Season, queue: activity.QueueSummary) -> LadderDetails:
    ladder, awards = season.ladder, awards_of(season)
    return LadderDetails(
        slug=ladder.slug,
        name=ladder.name,
        ruleset=ladder.ruleset_name,
        seats=ladder.seats,
        turn_seconds=ladder.turn_seconds,
        paid_summons=ladder.paid_summons,
        allows_cpus=ladder.allows_cpus,
        cpu_ceiling=ladder.cpu_ceiling,
        placement_games=ladder.placement_games,
        open=ladder.is_open,
        season=season.number,
        season_starts_at=season.starts_at,
        season_ends_at=season.ends_at,
        tiers=awards.tiers,
        rank_rewards=awards.rank_rewards,
        searching=queue.searching,
        playing=queue.playing,
        typical_wait_seconds=queue.median_wait and round(queue.median_wait, 1),
    )


def _show_season(season: Season) -> LadderSeason:
    status = cast(SeasonStatus, season.status)
    return LadderSeason(season.number, status, season.starts_at, season.ends_at)


class LaddersView(ApiView):
    @operation("list_ladders", answers={200: Page[LadderDetails]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        running = Season.objects.filter(status=Season.Status.RUNNING).select_related("ladder")
        page = paginate(request, query, running, order=["ladder_id"], show=lambda season: season)
        return reply(Page(_show_ladders(page.results), page.next))


class LadderView(ApiView):
    @operation("get_ladder", answers={200: LadderDetails})
    def get(self, request: Request, slug: str) -> HttpResponse:
        return reply(_show_ladders([selectors.season_of(slug)])[0])


class SeasonsView(ApiView):
    @operation("list_seasons", answers={200: Page[LadderSeason]})
    def get(self, request: Request, slug: str, query: PageQuery) -> HttpResponse:
        """Newest first."""
        seasons = selectors.ladder_named(slug).seasons.all()
        return reply(paginate(request, query, seasons, order=["-number"], show=_show_season))
