"""What other apps ask about ranked players."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet, Sum

from common import clock
from common.db.reads import Read
from common.refusals import NotFound
from common.wording import say
from games.ladders.models import Career, Ladder, Season
from games.ladders.rating import skill
from games.ladders.rating.skill import Skill
from games.play.selectors import games_in_play
from games.play.snapshots import PUBLIC_MODES
from games.rules import Mode


def ladder_named(slug: str) -> Ladder:
    for ladder in ladders_named([slug]):
        return ladder
    raise NotFound("There is no such ladder.")


@Read
def ladders_named(slugs: Collection[str]) -> QuerySet[Ladder]:
    return Ladder.objects.filter(slug__in=slugs)


def running_season(ladder_id: int) -> Season:
    (season,) = running_seasons([ladder_id])
    return season


@Read
def running_seasons(ladder_ids: Collection[int]) -> QuerySet[Season]:
    running = Season.objects.filter(ladder__in=ladder_ids, status=Season.Status.RUNNING)
    return running.select_related("ladder")


def season_of(slug: str, number: int | None = None) -> Season:
    """With no number, the running one."""
    for season in _season_numbered(slug, number) if number else _season_running(slug):
        return season
    raise NotFound(
        say("{ladder} has no season {number}.", ladder=ladder_named(slug), number=number)
    )


@Read
def _season_numbered(slug: str, number: int) -> QuerySet[Season]:
    return Season.objects.select_related("ladder").filter(ladder__slug=slug, number=number)


@Read
def _season_running(slug: str) -> QuerySet[Season]:
    running = Season.objects.select_related("ladder").filter(status=Season.Status.RUNNING)
    return running.filter(ladder__slug=slug)


def skill_of(career: Career | None, season: Season, now: datetime) -> Skill:
    """With the resets and the absence since the player's last game."""
    if career is None:
        return Skill()
    reset = skill.after_resets(career.skill, season.number - career.season_number)
    return skill.after_absence(reset, now - career.last_played_at)


def skills_by_ladder(
    ladder_ids: Collection[int], player_ids: Collection[UUID]
) -> dict[int, dict[UUID, Skill]]:
    careers = {(c.ladder_id, c.player_id): c for c in _careers_on(ladder_ids, player_ids)}
    now = clock.now()
    return {
        season.ladder_id: {
            pk: skill_of(careers.get((season.ladder_id, pk)), season, now) for pk in player_ids
        }
        for season in running_seasons(ladder_ids)
    }


def skills_on(ladder: Ladder, player_ids: Collection[UUID]) -> dict[UUID, Skill]:
    return skills_by_ladder([ladder.pk], player_ids)[ladder.pk]


@Read
def _careers_on(ladder_ids: Collection[int], player_ids: Collection[UUID]) -> QuerySet[Career]:
    return Career.objects.filter(player__in=player_ids, ladder__in=ladder_ids)


def ratings_on(ladder: Ladder, player_ids: Collection[UUID]) -> dict[UUID, int]:
    """Every player's shown rating, which for a newcomer is the first rating."""
    return {pk: found.rating for pk, found in skills_on(ladder, player_ids).items()}


def rated_games(player_ids: Collection[UUID], ladder: Ladder | None = None) -> dict[UUID, int]:
    """Over all seasons, and unless one is given all ladders. Voided games and repeats are out."""
    careers = Career.objects.filter(player__in=player_ids)
    if ladder:
        careers = careers.filter(ladder=ladder)
    return dict.fromkeys(player_ids, 0) | dict(careers.values_list("player").annotate(Sum("games")))


def busy_players(player_ids: Collection[UUID], modes: Collection[Mode] = PUBLIC_MODES) -> set[UUID]:
    """Those in a ranked or tournament game now, or its ready check. Resigning frees at once."""
    return {pk for pk, games in games_in_play(player_ids, modes).items() if games}
