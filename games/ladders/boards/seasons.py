"""A season ends in two steps: one short transaction freezes it, and then `rewards` pays it out."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from common import audit, clock
from common.db.reads import Read
from common.scheduling.faults import logged_and_skipped
from games.ladders.boards.awards import awards_of
from games.ladders.locks import lock_ladder, share_ladder
from games.ladders.models import Ladder, Season
from games.ladders.selectors import running_season
from games.play.models import Game


def open_season(ladder: Ladder, *, after: Season | None = None) -> Season:
    """Seasons follow on without a gap, unless the server was off for the whole of the next one."""
    now, length = clock.now(), timedelta(days=ladder.season_days)
    starts_at = after.ends_at if after and now < after.ends_at + length else now
    number = after.number + 1 if after else 1
    return ladder.seasons.create(number=number, starts_at=starts_at, ends_at=starts_at + length)


def hold_seasons_for(endings: Sequence[tuple[int, datetime]]) -> list[Season]:
    """For each game, by its ladder and when it ended, oldest first: the season in which it counts.

    Nobody sees any of those seasons frozen until the transaction ends.
    """
    if not (latest := dict(endings)):
        return []
    ended = {}
    for season in _running_seasons(latest):
        if season.ends_at > latest[season.ladder_id]:
            share_ladder(season.ladder_id)
        elif frozen := _roll_over(season):
            ended[season.ladder_id] = frozen
    running = {season.ladder_id: season for season in _running_seasons(latest)}
    return [
        ended[pk] if pk in ended and at < ended[pk].ends_at else running[pk] for pk, at in endings
    ]


@Read
def _running_seasons(ladder_ids: Collection[int]) -> QuerySet[Season]:
    running = Season.objects.filter(ladder__in=ladder_ids, status=Season.Status.RUNNING)
    return running.select_related("ladder").order_by("ladder")


@transaction.atomic
def close_early(season: Season, *, actor_id: UUID | None, reason: str) -> None:
    """Does nothing to a season whose time is already up."""
    lock_ladder(season.ladder_id)
    now = clock.now()
    if Season.objects.filter(pk=season.pk, ends_at__gt=now).update(ends_at=now):
        audit.record("close_season", season, actor_id=actor_id, reason=reason)
        season.refresh_from_db()
        _roll_over_once_settled(season)


def coins_due(season: Season) -> tuple[int, int]:
    """How many players would be paid if the season ended now, and how much in all."""
    awards, rank, paid, coins = awards_of(season), 1, 0, 0
    for rating, players in season.tallies.order_by("-rating").values_list("rating", "players"):
        if reward := awards.reward_for(rank, rating):
            paid, coins = paid + players, coins + players * reward
        rank += players
    return paid, coins


def roll_over_due() -> None:
    for season in Season.objects.filter(status=Season.Status.RUNNING, ends_at__lte=clock.now()):
        with logged_and_skipped("The rollover", season):
            _roll_over_once_settled(season)


def _roll_over_once_settled(season: Season) -> None:
    """A game that ended in time counts, however far behind the workers are."""
    unsettled = Game.objects.filter(duty=Game.Duty.SETTLE, due_at__lt=season.ends_at)
    if not unsettled.filter(match__ladder=season.ladder_id).exists():
        _roll_over(season)


@transaction.atomic
def _roll_over(season: Season) -> Season | None:
    """Gives the season as it froze, or None if somebody else froze it first."""
    lock_ladder(season.ladder_id)
    ending = running_season(season.ladder_id)
    if ending.pk != season.pk:
        return None
    ending.final_awards = msgspec.to_builtins(awards_of(ending))
    ending.status = Season.Status.PAYING
    ending.save(update_fields=["final_awards", "status"])
    open_season(ending.ladder, after=ending)
    return ending
