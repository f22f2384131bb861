"""Changes to ratings. Each updates the player's career, their standing and their history."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple, Self
from uuid import UUID

from django.db.models import QuerySet

from common import clock
from common.db import lists
from common.db.reads import Read
from games.ladders.boards import board
from games.ladders.models import Career, RatingChange, Season, Standing
from games.ladders.rating import cpus, skill
from games.ladders.rating.skill import Skill
from games.ladders.selectors import skill_of
from games.ladders.signals import ratings_changed

Outcome = Literal["win", "draw", "loss"]
Reason = RatingChange.Reason


class Placing(NamedTuple):
    """How a player did in the game behind a line of their history."""

    game_id: UUID | None = None
    place: int | None = None
    outcome: str = ""


class RatingBook:
    """Some players' ratings in some seasons, to be changed and then saved together.

    Only `read`, `take_back` and `save` use the database.
    """

    def __init__(self, careers: Collection[Career], standings: Collection[Standing]) -> None:
        self.now = clock.now()
        self._history: list[RatingChange] = []
        self._changed: set[tuple[int, UUID]] = set()
        self._wins: Counter[UUID] = Counter()
        for career in careers:
            self._wins[career.player_id] += career.wins
        self._careers = {(career.ladder_id, career.player_id): career for career in careers}
        self._board = board.Board(standings)

    @classmethod
    def read(cls, seasons: Collection[Season], player_ids: Collection[UUID]) -> Self:
        """Call it while sharing the ladders, with the players locked."""
        careers = _careers(player_ids)
        return cls(careers, board.lock_standings({season.pk for season in seasons}, player_ids))

    def has_won(self, player_id: UUID) -> bool:
        """Against a person, on any ladder."""
        return self._wins[player_id] > 0

    def standing(self, season: Season, player_id: UUID) -> Standing | None:
        return self._board.open(season, player_id)

    def skill(self, season: Season, player_id: UUID) -> Skill:
        return skill_of(self._careers.get((season.ladder_id, player_id)), season, self.now)

    def add_game(
        self,
        season: Season,
        player_id: UUID,
        after: Skill,
        placing: Placing,
        opponents: Collection[UUID],
        *,
        ended_at: datetime,
    ) -> RatingChange:
        """`opponents` are those against whom it earns rank. With none, it was handed over."""
        before = self.skill(season, player_id)
        career, standing = self._open(season, player_id)
        career.mu, career.sigma = after
        board.move(standing, after, ended_at)
        if opponents:
            standing.is_dropped = False
            standing.meet(opponents)
        else:
            standing.handed_games += 1
        for record in (career, standing):
            record.last_played_at = self.now
            record.count(placing.outcome, +1)
        self._wins[player_id] += placing.outcome == "win"
        change = self._write(season, player_id, Reason.GAME, before, after, placing)
        change.is_handed_over = not opponents
        return change

    def add_cpu_game(
        self, season: Season, player_id: UUID, after: Skill, placing: Placing, *, ended_at: datetime
    ) -> RatingChange:
        """It moves the rating and nothing else: no record, no placement, no return to the board."""
        before, ceiling = self.skill(season, player_id), season.ladder.cpu_ceiling
        if not cpus.is_rated(before.rating, ceiling):
            return self.add_unrated(season, player_id, placing, Reason.CEILING)
        career, standing = self._open(season, player_id)
        career.mu, career.sigma = after = cpus.capped(after, ceiling)
        career.last_played_at = self.now
        board.move(standing, after, ended_at)
        return self._write(season, player_id, Reason.CPU, before, after, placing)

    def add_unrated(
        self, season: Season, player_id: UUID, placing: Placing, reason: RatingChange.Reason
    ) -> RatingChange:
        """A line of history, so that the player can see why nothing moved."""
        if (season.ladder_id, player_id) in self._careers:
            self._open(season, player_id)
        same = self.skill(season, player_id)
        return self._write(season, player_id, reason, same, same, placing)

    def take_back(self, season: Season, change: RatingChange) -> RatingChange:
        """In the running season. Later games keep their changes, and a frozen season its board."""
        career, standing = self._open(season, change.player_id)
        resets_since = season.number - change.season.number
        before = career.skill
        after = skill.without_change(before, change.before, change.after, resets_since=resets_since)
        career.mu, career.sigma = after
        board.move(standing, after, self.now)
        if change.reason == Reason.GAME:
            career.count(change.outcome, -1)
            if not resets_since:
                standing.count(change.outcome, -1)
                standing.handed_games -= change.is_handed_over
                _recount_opponents(standing)
        placing = Placing(change.match_id)
        return self._write(season, change.player_id, Reason.VOID, before, after, placing)

    def keep_off_the_board(self, season: Season, player_id: UUID) -> None:
        if standing := self.standing(season, player_id):
            standing.is_dropped = True

    def save(self) -> None:
        lists.upsert([self._careers[key] for key in self._changed], key=["player", "ladder"])
        lists.insert(self._history)
        self._board.save()
        ratings_changed.send(RatingChange, changes=self._history)

    def _open(self, season: Season, player_id: UUID) -> tuple[Career, Standing]:
        """A season's reset reaches each player here, so that a rollover need touch nobody."""
        self._changed.add(key := (season.ladder_id, player_id))
        if key not in self._careers:
            self._careers[key] = _new_career(season, player_id, self.now)
        career = self._careers[key]
        if resets := season.number - career.season_number:
            reset = skill.after_resets(career.skill, resets)
            line = self._write(season, player_id, Reason.RESET, career.skill, reset, Placing())
            line.at = season.starts_at
            career.mu, career.sigma = reset
            career.season_number = season.number
        standing = self._board.open(season, player_id)
        return career, standing or self._board.add(_new_standing(season, career, self.now))

    def _write(
        self,
        season: Season,
        player_id: UUID,
        reason: RatingChange.Reason,
        before: Skill,
        after: Skill,
        placing: Placing,
    ) -> RatingChange:
        change = RatingChange(
            player_id=player_id,
            ladder_id=season.ladder_id,
            season=season,
            match_id=placing.game_id,
            reason=reason,
            place=placing.place,
            outcome=placing.outcome,
            mu_before=before.mu,
            sigma_before=before.sigma,
            rating_before=before.rating,
            mu_after=after.mu,
            sigma_after=after.sigma,
            rating_after=after.rating,
            at=self.now,
        )
        self._history.append(change)
        return change


@Read
def _careers(player_ids: Collection[UUID]) -> QuerySet[Career]:
    return Career.objects.filter(player__in=player_ids)


def _recount_opponents(standing: Standing) -> None:
    """From the games that earned rank and still stand."""
    if standing.opponents is None:
        return
    earned = RatingChange.objects.filter(
        season=standing.season_id, reason=Reason.GAME, is_handed_over=False, match__voided_at=None
    )
    shared = earned.filter(match__in=earned.filter(player=standing.player_id).values("match"))
    standing.opponents = []
    standing.meet(set(shared.values_list("player", flat=True)) - {standing.player_id})


def _new_career(season: Season, player_id: UUID, now: datetime) -> Career:
    return Career(
        player_id=player_id,
        ladder_id=season.ladder_id,
        season_number=season.number,
        last_played_at=now,
        **Skill()._asdict(),
    )


def _new_standing(season: Season, career: Career, now: datetime) -> Standing:
    return Standing(
        player_id=career.player_id,
        season=season,
        rating=career.skill.rating,
        sort_key=board.sort_key(career.skill.rating, now),
        last_played_at=career.last_played_at,
        opponents=[],
        **career.skill._asdict(),
    )
