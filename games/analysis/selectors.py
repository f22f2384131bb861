import zlib
from collections.abc import Collection
from statistics import fmean
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from games.analysis.models import FAILURES_TO_GIVE_UP, GameReview, ReviewedSeat
from games.review import Findings

GAMES_ON_A_PROFILE = 100


class ReviewedPlay(msgspec.Struct, frozen=True):
    """Means for a game, over the latest 100 reviewed ranked and tournament games."""

    games: int
    accuracy: int
    luck: float


def pack(findings: Findings) -> bytes:
    return zlib.compress(msgspec.json.encode(findings))


def unpack(stored: bytes | memoryview) -> Findings:
    return msgspec.json.decode(zlib.decompress(stored), type=Findings)


def findings_of(game_ids: Collection[UUID]) -> dict[UUID, Findings]:
    """For those of the games whose reviews are ready."""
    stored = GameReview.objects.filter(pk__in=game_ids).values_list("pk", "findings")
    return {game_id: unpack(findings) for game_id, findings in stored if findings}


def awaited() -> QuerySet[GameReview]:
    return GameReview.objects.filter(due_at__isnull=False, failures__lt=FAILURES_TO_GIVE_UP)


def reviewed_play_of(player_id: UUID) -> ReviewedPlay | None:
    seats = ReviewedSeat.objects.filter(player=player_id, game__voiding__isnull=True)
    latest = list(seats.order_by("-game_id")[:GAMES_ON_A_PROFILE])
    if not latest:
        return None
    return ReviewedPlay(
        games=len(latest),
        accuracy=round(fmean(seat.accuracy for seat in latest)),
        luck=round(fmean(seat.luck for seat in latest), 4),
    )
