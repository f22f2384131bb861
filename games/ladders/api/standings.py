from typing import Annotated

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from common.api import ApiView, Page, PageQuery, operation, paginate, paginate_list, reply
from common.refusals import NotFound
from games.ladders.boards import board, standings
from games.ladders.boards.friends import places_among_friends, standings_at
from games.ladders.boards.standings import LadderStanding
from games.ladders.selectors import season_of

SeasonNumber = Annotated[int, Meta(ge=1, le=1_000_000, description="By default the running one.")]
Rating = Annotated[int, Meta(ge=-100_000, le=100_000, description="Starts the list at this one.")]


class StandingsQuery(PageQuery, frozen=True):
    season: SeasonNumber | None = None
    max_rating: Rating | None = None


class FriendsStandingsQuery(PageQuery, frozen=True):
    season: SeasonNumber | None = None


class SeasonQuery(msgspec.Struct, frozen=True):
    season: SeasonNumber | None = None


class AroundQuery(SeasonQuery, frozen=True):
    span: Annotated[int, Meta(ge=1, le=100, description="Players on each side of you.")] = 5


class StandingsView(ApiView):
    @operation("list_ladder_standings", answers={200: Page[LadderStanding]})
    def get(self, request: Request, slug: str, query: StandingsQuery) -> HttpResponse:
        """Ranked players, best first. Among equals, whoever reached the rating first leads."""
        season = season_of(slug, query.season)
        rows = standings.listed(season)
        if query.max_rating is not None:
            rows = rows.filter(sort_key__gte=board.sort_key(query.max_rating))
        page = paginate(request, query, rows, order=standings.ORDER, show=lambda row: row)
        return reply(Page(standings.show_standings(season, page.results), page.next))


class MyStandingView(ApiView):
    @operation("get_my_ladder_standing", answers={200: LadderStanding})
    def get(self, request: Request, slug: str, query: SeasonQuery) -> HttpResponse:
        if standing := standings.standing_of(season_of(slug, query.season), caller_of(request).pk):
            return reply(standing)
        raise NotFound("You did not play in that season.")


class AroundMeView(ApiView):
    @operation("list_ladder_standings_around_me", answers={200: Page[LadderStanding]})
    def get(self, request: Request, slug: str, query: AroundQuery) -> HttpResponse:
        """You and your neighbours on the board. It is empty until you have played that season."""
        season = season_of(slug, query.season)
        return reply(Page(standings.around(season, caller_of(request).pk, query.span), None))


class FriendsStandingsView(ApiView):
    @operation("list_ladder_standings_of_friends", answers={200: Page[LadderStanding]})
    def get(self, request: Request, slug: str, query: FriendsStandingsQuery) -> HttpResponse:
        """You and your friends who played that season, best first. `rank` is the whole board's."""
        season = season_of(slug, query.season)
        page = paginate_list(request, query, places_among_friends(season, caller_of(request).pk))
        return reply(Page(standings.show_standings(season, standings_at(page.results)), page.next))
