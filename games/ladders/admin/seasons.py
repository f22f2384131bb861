from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from accounts.models import Player
from common import clock
from common.admin import (
    AsOfNow,
    Button,
    Chart,
    Grid,
    Menu,
    ReadOnlyAdmin,
    StaffAction,
    Stat,
    Stats,
    Unshown,
    badge,
    link_to,
    page,
)
from common.admin.cells import Tone
from common.api import PageQuery, paginate
from games.ladders import activity
from games.ladders.boards import seasons, standings
from games.ladders.boards.awards import awards_of
from games.ladders.models import Season, Standing

PREVIEWED = 10
TONES: dict[str, Tone] = {Season.Status.RUNNING: "good", Season.Status.PAYING: "warning"}


@admin.register(Season)
class SeasonAdmin(ReadOnlyAdmin):
    menu = Menu("Play", "calendar_month", order=21)
    list_display = ["season", "state", "starts_at", "ends_at", "coins_paid"]
    list_filter = ["ladder"]
    list_select_related = ["ladder"]
    fields = ["ladder", "state", "starts_at", "ends_at", "ranked_players", "coins_paid"]

    def season(self, season: Season) -> str:
        return str(season)

    @admin.display(description="Status")
    def state(self, season: Season) -> str:
        return status_badge(season)

    def ranked_players(self, season: Season) -> int:
        return standings.players_listed(season)

    def blocks(self, request: HttpRequest, season: Season) -> Iterable[object]:
        query, rows = PageQuery(cursor=request.GET.get("cursor", "")), standings.listed(season)
        found = paginate(request, query, rows, order=standings.ORDER, show=lambda row: row)  # type: ignore[arg-type]
        yield from distribution_charts(season)
        grid = _standings_grid(request, season, found.results)
        grid.buttons = [Button("Next page", found.next)] if found.next else []
        yield grid


@page
class CloseSeason(StaffAction):
    name = "close_season"
    title = "Close the season now"
    permission = "ladders.close_season"
    model = Season
    tone = "danger"
    explanation = (
        "This freezes the standings, pays the rewards and starts the next season. Games in "
        "progress count in the next one. The reward of a player with an open flag is held. "
        "It cannot be undone."
    )

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Season) -> bool:
        return subject.ends_at > clock.now()

    def preview(self, data: dict[str, Any]) -> Iterable[object]:
        season = self.subject
        paid, coins = seasons.coins_due(season)
        ranked = standings.players_listed(season)
        yield AsOfNow(
            Stats([Stat("Ranked", ranked), Stat("To be paid", paid), Stat("Calicoins", coins)])
        )
        best = standings.listed(season).order_by(*standings.ORDER)[: PREVIEWED + 1]
        yield AsOfNow(replace(_standings_grid(self.request, season, list(best)), most=PREVIEWED))
        yield Unshown(awards_of(season))

    def perform(self, data: dict[str, Any]) -> str:
        seasons.close_early(self.subject, actor_id=self.staff.id, reason=data["reason"])
        return f"{self.subject} is over."


def status_badge(season: Season) -> str:
    return badge(season.get_status_display(), TONES.get(season.status, "plain"))


def distribution_charts(season: Season) -> Iterable[Chart]:
    def chart(of: str, players: Mapping[Any, int]) -> Chart:
        series = {"Ranked players": list(players.values())}
        return Chart(f"{of} in season {season.number}", list(players), series)

    yield chart("Ratings", activity.rating_distribution(season))
    yield chart("Tiers", activity.tier_distribution(season))


def _standings_grid(request: HttpRequest, season: Season, rows: Sequence[Standing]) -> Grid:
    awards, held = awards_of(season), {row.player_id for row in rows if row.held_until}

    def reward(row: standings.LadderStanding) -> object:
        due = awards.reward_for(row.rank or 0, row.rating) if row.reward is None else row.reward
        return badge(f"{due:,} held", "warning") if row.player.id in held else due

    return Grid(
        ["Rank", "Player", "Rating", "Tier", "Won", "Drawn", "Lost", "Reward"],
        [
            [
                row.rank,
                link_to(request, Player, row.player.id, row.player.name),
                str(row.rating),
                row.tier,
                row.wins,
                row.draws,
                row.losses,
                reward(row),
            ]
            for row in standings.show_standings(season, rows)
        ],
        title="Standings",
        empty="Nobody is ranked.",
    )
