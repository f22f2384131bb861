"""Writes a running season's standings, and keeps its tallies in step with them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Count, QuerySet

from common import clock
from common.db import lists
from common.db.reads import Read
from common.scheduling.faults import logged_and_skipped
from games.ladders.locks import lock_ladder, share_ladder
from games.ladders.models import Season, Standing, Tally
from games.ladders.rating.skill import Skill
from games.ladders.selectors import running_season

DROPPED_AFTER = timedelta(days=30)
BATCH_SIZE = 200
# Leaves room below each rating for a time in milliseconds, until the year 2248.
SORT_KEYS_A_RATING = 2**43


def sort_key(rating: int, reached_at: datetime | None = None) -> int:
    """With no time, the key before everyone at that rating."""
    return (round(reached_at.timestamp() * 1000) if reached_at else 0) - rating * SORT_KEYS_A_RATING


@Read
def lock_standings(
    season_ids: Collection[UUID], player_ids: Collection[UUID]
) -> QuerySet[Standing]:
    return Standing.objects.filter(season__in=season_ids, player__in=player_ids).select_for_update()


def move(standing: Standing, skill: Skill, at: datetime) -> None:
    standing.mu, standing.sigma = skill
    if standing.rating != skill.rating:
        standing.rating, standing.sort_key = skill.rating, sort_key(skill.rating, at)


class Board:
    """Some locked standings, to be changed and then saved once, while sharing their ladders."""

    def __init__(self, standings: Iterable[Standing]) -> None:
        self._standings = {(each.season_id, each.player_id): each for each in standings}
        self._opened: dict[tuple[UUID, UUID], Standing] = {}
        self._counted = self._count()

    def open(self, season: Season, player_id: UUID) -> Standing | None:
        """Their standing, if they have one. It will be saved."""
        if standing := self._standings.get((season.pk, player_id)):
            standing.season = season
            self.add(standing)
        return standing

    def add(self, standing: Standing) -> Standing:
        key = (standing.season_id, standing.player_id)
        self._standings[key] = self._opened[key] = standing
        return standing

    def save(self) -> None:
        for standing in self._opened.values():
            standing.is_listed = standing.belongs_on_board
        lists.upsert(list(self._opened.values()), key=["player", "season"])
        moved = self._count()
        moved.subtract(self._counted)
        _tally({pk: change for pk, change in moved.items() if change})

    def _count(self) -> Counter[tuple[UUID, int]]:
        return Counter((s.season_id, s.rating) for s in self._standings.values() if s.is_listed)


def _tally(moved: Mapping[tuple[UUID, int], int]) -> None:
    """Writers meet here only if they touch the very same rating."""
    # Even a row that is only offered for insertion may not be negative, so falls come second.
    rises = (Tally(season_id=pk, rating=r, players=max(n, 0)) for (pk, r), n in moved.items())
    falling = [tally for tally in lists.add(rises, "players") if moved[tally.pk] < 0]
    for tally in falling:
        tally.players += moved[tally.pk]
    lists.upsert(falling)


def drop_player(ladder_id: int, player_id: UUID) -> None:
    """Takes them off the board until their next rated game. Call it while sharing the ladder."""
    season = running_season(ladder_id)
    _drop(season, lock_standings([season.pk], [player_id]))


def drop_the_inactive() -> None:
    for season in Season.objects.filter(status=Season.Status.RUNNING):
        with logged_and_skipped("Dropping the inactive", season):
            while _drop_some_inactive(season.ladder_id):
                pass


@transaction.atomic
def relist(ladder_id: int) -> None:
    """Applies a change of `placement_games` to the running season, and counts it afresh."""
    lock_ladder(ladder_id)
    season = running_season(ladder_id)
    placed = season.standings.filter(Standing.placed_on(season.ladder), is_dropped=False)
    season.standings.filter(is_listed=True).update(is_listed=False)
    placed.update(is_listed=True)

    counts = season.standings.filter(is_listed=True).values_list("rating").annotate(Count("pk"))
    season.tallies.all().delete()
    Tally.objects.bulk_create(Tally(season=season, rating=r, players=n) for r, n in counts)


@transaction.atomic
def _drop_some_inactive(ladder_id: int) -> bool:
    share_ladder(ladder_id)
    season = running_season(ladder_id)
    since = min(clock.now(), season.ends_at) - DROPPED_AFTER
    inactive = season.standings.filter(is_dropped=False, last_played_at__lt=since)
    batch = list(inactive.select_for_update(skip_locked=True)[:BATCH_SIZE])
    _drop(season, batch)
    return len(batch) == BATCH_SIZE


def _drop(season: Season, standings: Collection[Standing]) -> None:
    board = Board(standings)
    for standing in standings:
        standing.season, standing.is_dropped = season, True
        board.add(standing)
    board.save()
