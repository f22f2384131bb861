"""Each player's recent ranked and tournament games, kept apart from the big tables."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any, NamedTuple, Protocol
from uuid import UUID

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Q, QuerySet, Subquery

from accounts.models import Player
from common import clock
from common.db import lists, pruning
from games.fairplay.models import Appearance, Stall
from games.ladders.models import RatingChange
from games.play.snapshots import PUBLIC_MODES, GameSnapshot

WINDOW = timedelta(days=14)
MOST_GAMES = 200
# Counting further could only make a meeting less likely.
LARGEST_CROWD = 5000


class Sitting(NamedTuple):
    own: Appearance
    others: list[Appearance]


class Archive(Protocol):
    """What the detectors ask about recent games. This module answers for the database."""

    def sittings_of(self, player_id: UUID) -> list[Sitting]:
        """Newest first."""

    def who_won(self, player_ids: Collection[UUID]) -> set[UUID]: ...

    def games_played(self, player_ids: Collection[UUID]) -> dict[UUID, int]: ...

    def seats_in_band(
        self, ladder: str, band: tuple[float, float], *, without: UUID, of: UUID
    ) -> tuple[int, int]:
        """The seats taken at those ratings: by everyone but one player, and by another."""


def note_appearances(games: Iterable[GameSnapshot]) -> None:
    lists.insert([appearance for game in games for appearance in _appearances(game)])


def _appearances(game: GameSnapshot) -> list[Appearance]:
    state = game.state
    if state is None or state.result is None or game.terms.mode not in PUBLIC_MODES:
        return []
    if sum(occupant.player is not None for occupant in game.seats) < 2:
        return []  # Nobody colludes with a CPU, and beating one must not hide a pattern.
    leaving = Appearance.Exit.LEFT_EARLY if game.is_young else Appearance.Exit.LEFT
    return [
        Appearance(
            game_id=game.id,
            player_id=occupant.player.id,
            place=state.result.places[seat],
            exit=leaving if seat in state.left else Appearance.Exit.STAYED,
        )
        for seat, occupant in enumerate(game.seats)
        if occupant.player
    ]


def add_ratings(game_ids: Collection[UUID]) -> None:
    change = RatingChange.objects.filter(match=OuterRef("game"), player=OuterRef("player"))
    Appearance.objects.filter(Exists(change), game__in=game_ids).update(
        ladder=Subquery(change.order_by("id").values("ladder__slug")[:1]),
        rating=Subquery(change.order_by("id").values("rating_before")[:1]),
    )


def who_stand_out(
    player_ids: Collection[UUID], *, meetings: int, gifts: int, easy_wins: int, repeat_wins: int
) -> set[UUID]:
    """Those of the players who have reached any of these counts.

    `meetings` are with any one opponent. `gifts` are wins over someone who left early, and
    `easy_wins` are over someone who has won nothing. `repeat_wins` are over any one opponent.
    """

    def at_least(games: int, opposed: QuerySet[Any], *by: str) -> QuerySet[Any]:
        counted: QuerySet[Any] = opposed.values("player", *by).annotate(games=Count("*"))
        return counted.filter(games__gte=games).values_list("player", flat=True)

    were_left = _opposed(player_ids, place=1, other__exit=Appearance.Exit.LEFT_EARLY)
    is_winless = ~Exists(_wins_of(OuterRef("other__player")))
    regulars = at_least(meetings, _opposed(player_ids), "other__player")
    fed = at_least(easy_wins, _opposed(player_ids, place=1).filter(is_winless))
    repeating = at_least(repeat_wins, _opposed(player_ids, place=1), "other__player")
    return set(regulars.union(at_least(gifts, were_left), fed, repeating))


def who_won(player_ids: Collection[UUID]) -> set[UUID]:
    winners = Player.objects.filter(Exists(_wins_of(OuterRef("pk"))), pk__in=player_ids)
    return set(winners.values_list("pk", flat=True))


def games_played(player_ids: Collection[UUID]) -> dict[UUID, int]:
    theirs = Appearance.objects.filter(player__in=player_ids)
    return dict(theirs.values_list("player").annotate(games=Count("*")))


def _wins_of(player: OuterRef) -> QuerySet[Appearance]:
    return Appearance.objects.filter(player=player, place=1)


def seats_in_band(
    ladder: str, band: tuple[float, float], *, without: UUID, of: UUID
) -> tuple[int, int]:
    crowd = Appearance.objects.filter(ladder=ladder, rating__range=band)
    return crowd.exclude(player=without)[:LARGEST_CROWD].count(), crowd.filter(player=of).count()


def _opposed(player_ids: Collection[UUID], **conditions: object) -> QuerySet[Any]:
    """Each of their appearances, once for every `other` in the same game."""
    another = ~Q(game__appearances__player=F("player"))
    own = Appearance.objects.filter(player__in=player_ids)
    opposed = own.alias(other=FilteredRelation("game__appearances", condition=another))
    return opposed.filter(other__isnull=False, **conditions)


def sittings_of(player_id: UUID) -> list[Sitting]:
    own = list(Appearance.objects.filter(player=player_id).order_by("-id")[:MOST_GAMES])
    others = defaultdict(list)
    shared = Appearance.objects.filter(game__in=[appearance.game_id for appearance in own])
    for other in shared.exclude(player=player_id):
        others[other.game_id].append(other)
    return [Sitting(appearance, others[appearance.game_id]) for appearance in own]


def by_opponent(sittings: list[Sitting]) -> dict[UUID, list[tuple[Appearance, Appearance]]]:
    """For each opponent, the player's seat and theirs in every game that they shared."""
    meetings = defaultdict(list)
    for own, others in sittings:
        for other in others:
            meetings[other.player_id].append((own, other))
    return meetings


def forget_old() -> None:
    pruning.delete_older(Appearance.objects.filter(is_examined=True), clock.now() - WINDOW)
    pruning.delete_older(Stall.objects.filter(is_examined=True), clock.now() - WINDOW)
