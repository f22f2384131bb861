"""What one ranked game does to its players. It makes no query, so the simulator runs it too."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from games.cpu import Level
from games.ladders.models import RatingChange, Season
from games.ladders.queueing.repeats import Pair, pairs_at
from games.ladders.rating import cpus, skill
from games.ladders.rating.ratings import Outcome, Placing, RatingBook

NEW_FOR = timedelta(days=7)


class Result(NamedTuple):
    """A ranked game that was played to its end. `places` are the people's, and then the CPUs'."""

    game_id: UUID
    ended_at: datetime
    player_ids: Sequence[UUID]
    places: Sequence[int]
    levels: Sequence[Level] = ()
    left: Collection[UUID] = ()  # By resigning or timing out.
    ignored: Collection[Pair] = ()  # They had met too often.
    unrated: Collection[UUID] = ()  # They were told so at the ready check.

    @property
    def meetings(self) -> list[Pair]:
        """The pairs for whom it counts toward the limit on repeats."""
        pairs = [] if self.levels else pairs_at(self.player_ids)
        return [pair for pair in pairs if pair not in self.ignored]

    def placing(self, player_id: UUID) -> Placing:
        place = self.places[self.player_ids.index(player_id)]
        shared: Outcome = "win" if self.places.count(1) == 1 else "draw"
        return Placing(self.game_id, place, "loss" if place > 1 else shared)


def score(
    result: Result, season: Season, book: RatingBook, joined_at: Mapping[UUID, datetime]
) -> list[RatingChange]:
    """Enters the game in the book. `joined_at` says when each player's account was made."""
    if result.levels:
        return list(_with_cpus(result, season, book))
    throwaways = {
        pk
        for pk in result.left
        if is_new(result.ended_at - joined_at[pk], has_won=book.has_won(pk))
    }
    return list(_among_people(result, season, book, throwaways))


def is_new(age: timedelta, *, has_won: bool) -> bool:
    """Waiting costs nothing, so age alone does not make an account established."""
    return age < NEW_FOR or not has_won


def _among_people(
    result: Result, season: Season, book: RatingBook, throwaways: Collection[UUID]
) -> Iterator[RatingChange]:
    player_ids = result.player_ids
    seats = [
        (player_ids.index(first), player_ids.index(second)) for first, second in result.ignored
    ]
    rated = skill.rate(
        [book.skill(season, player_id) for player_id in player_ids],
        result.places,
        ignoring={(min(pair), max(pair)) for pair in seats},
    )
    contests = [pair for pair in result.meetings if not any(pk in throwaways for pk in pair)]
    for player_id, after in zip(player_ids, rated, strict=True):
        placing = result.placing(player_id)
        if after is None:
            yield book.add_unrated(season, player_id, placing, RatingChange.Reason.REPEAT)
        else:
            met = {pk for pair in contests if player_id in pair for pk in pair} - {player_id}
            yield book.add_game(season, player_id, after, placing, met, ended_at=result.ended_at)


def _with_cpus(result: Result, season: Season, book: RatingBook) -> Iterator[RatingChange]:
    skills = [book.skill(season, player_id) for player_id in result.player_ids]
    skills += [cpus.skill_of(season.ladder.ruleset_name, level) for level in result.levels]
    rated = skill.rate(skills, result.places)
    for player_id, after in zip(result.player_ids, rated, strict=False):
        assert after is not None
        placing = result.placing(player_id)
        if player_id in result.unrated:
            yield book.add_unrated(season, player_id, placing, RatingChange.Reason.CEILING)
        else:
            yield book.add_cpu_game(season, player_id, after, placing, ended_at=result.ended_at)
