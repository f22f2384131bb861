"""What anyone may know of a player: ratings, record, and ranked and tournament games."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

import msgspec
from django.db.models import QuerySet, Sum

from accounts.models import Player
from accounts.selectors import player_or_404
from accounts.shapes import PlayerRef
from games.analysis.selectors import ReviewedPlay, reviewed_play_of
from games.ladders.boards import standings
from games.ladders.boards.standings import LadderStanding
from games.ladders.models import Career, Match, RatingChange
from games.ladders.selectors import running_season
from games.play import store
from games.play.models import Game, Seat
from games.play.snapshots import PUBLIC_MODES
from games.rules import Mode, Result, RulesetName

ChangeReason = Literal["game", "repeat", "cpu", "ceiling", "reset", "void"]


class LadderRating(msgspec.Struct, frozen=True):
    """`standing` is in the running season. The record beside it is over all seasons."""

    ladder: str
    standing: LadderStanding
    games: int
    wins: int
    draws: int
    losses: int


class Profile(msgspec.Struct, frozen=True):
    """`misties_bought` counts the summons that they paid for, in games that are over."""

    id: UUID
    name: str
    guest: bool
    created_at: datetime
    ratings: list[LadderRating]
    avatar: str | None
    country: str | None
    misties_bought: int
    reviewed: ReviewedPlay | None


class RatingPoint(msgspec.Struct, frozen=True):
    rating: int
    mu: float
    sigma: float


class RatingEntry(msgspec.Struct, frozen=True):
    """Why a rating moved: a `game`, a season's `reset`, or a `void` that took a game back.

    A `repeat` is a game that moved nothing, because its players had met too often. A `cpu` is a
    game with a CPU, and a `ceiling` is one that moved nothing, because the rating was too high.
    A `game` that was `handed_over` by a new account earned no rank and no coins.
    """

    ladder: str
    season: int
    reason: ChangeReason
    game: UUID | None
    place: int | None
    before: RatingPoint
    after: RatingPoint
    handed_over: bool
    at: datetime


class PastGame(msgspec.Struct, frozen=True):
    """`seat` is this player's. `rating_change` is null unless the game counts for their rating."""

    id: UUID
    ruleset: RulesetName
    mode: Mode
    ladder: str | None
    players: list[PlayerRef | None]
    seat: int
    result: Result
    misties_bought: list[int]
    rating_change: int | None
    ended_at: datetime


def public_player(player_id: UUID) -> Player:
    return player_or_404(player_id, active_only=True)


def profile_of(player: Player) -> Profile:
    buying = Seat.objects.filter(player=player, misties_bought__gt=0)
    return Profile(
        id=player.id,
        name=player.name,
        guest=player.is_guest,
        created_at=player.created_at,
        ratings=ratings_of(player.id),
        avatar=player.avatar or None,
        country=player.country or None,
        misties_bought=buying.aggregate(n=Sum("misties_bought", default=0))["n"],
        reviewed=reviewed_play_of(player.id),
    )


def ratings_of(player_id: UUID) -> list[LadderRating]:
    """On each ladder that the player has been rated on."""
    ratings = []
    for career in Career.objects.filter(player=player_id).order_by("ladder"):
        season = running_season(career.ladder_id)
        if standing := standings.standing_of(season, player_id):
            record = career.games, career.wins, career.draws, career.losses
            ratings.append(LadderRating(season.ladder.slug, standing, *record))
    return ratings


def rating_changes() -> QuerySet[RatingChange, Any]:
    """Everyone's, for `show_change`. They are plain rows, since an export reads all of one's."""
    return RatingChange.objects.values_list(
        *(
            "id",
            "ladder__slug",
            "season__number",
            "reason",
            "match",
            "place",
            "at",
            "is_handed_over",
        ),
        *("rating_before", "mu_before", "sigma_before", "rating_after", "mu_after", "sigma_after"),
        named=True,
    )


def show_change(change: Any) -> RatingEntry:
    return RatingEntry(
        ladder=change.ladder__slug,
        season=change.season__number,
        reason=change.reason,
        game=change.match,
        place=change.place,
        before=RatingPoint(change.rating_before, change.mu_before, change.sigma_before),
        after=RatingPoint(change.rating_after, change.mu_after, change.sigma_after),
        handed_over=change.is_handed_over,
        at=change.at,
    )


def public_seats(player_id: UUID) -> QuerySet[Seat]:
    seats = Seat.objects.filter(player=player_id, is_settled=True, game__mode__in=PUBLIC_MODES)
    return seats.filter(game__status=Game.Status.FINISHED).select_related("game")


def show_games(player_id: UUID, seats: Sequence[Seat]) -> list[PastGame]:
    game_ids = [seat.game_id for seat in seats]
    ladders = dict(Match.objects.filter(pk__in=game_ids).values_list("pk", "ladder__slug"))
    counted = RatingChange.objects.filter(
        match__in=game_ids, player=player_id, reason__in=RatingChange.RATED, match__voided_at=None
    )
    moved = {change.match_id: change.rating_after - change.rating_before for change in counted}
    store.correct_names([seat.game for seat in seats])
    games = []
    for seat in seats:
        game = store.decode_game(seat.game.snapshot)
        assert game.state is not None
        assert game.state.result is not None
        assert seat.game.settled_at is not None
        games.append(
            PastGame(
                id=game.id,
                ruleset=game.terms.ruleset,
                mode=game.terms.mode,
                ladder=ladders.get(game.id),
                players=[occupant.player for occupant in game.seats],
                seat=seat.number,
                result=game.state.result,
                misties_bought=[game.state.misties_bought(n) for n in range(len(game.seats))],
                rating_change=moved.get(game.id),
                ended_at=seat.game.settled_at,
            )
        )
    return games
