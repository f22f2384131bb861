"""Takes reviews from the line, has them worked out, and keeps them."""

import logging
import time
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from msgspec.structs import replace

from common import clock
from common.db.batching import DATABASE_DOWN
from common.scheduling.faults import RETRY_AFTER_FAULT
from games.analysis import selectors
from games.analysis.models import FAILURES_TO_GIVE_UP, GameReview, ReviewedSeat
from games.analysis.reviewer import review_apart
from games.play import store
from games.play.selectors import record_of
from games.play.snapshots import PUBLIC_MODES, GameSnapshot
from games.review import Findings
from games.rules import Record

logger = logging.getLogger(__name__)

# A worker renews this every second. If it is killed, another takes the review when this runs out.
LEASE = timedelta(seconds=15)
RETRY_AFTER_GIVING_UP = timedelta(days=1)
# A pass starts no review after this long, so that a long line cannot keep a worker from stopping.
PASS_SECONDS = 3


def review_due_games() -> None:
    until = time.monotonic() + PASS_SECONDS
    while time.monotonic() < until and (review := _take_next()):
        try:
            _work_out(review)
        except DATABASE_DOWN:
            raise
        except Exception:
            logger.exception("The review of %s failed, and will be tried again", review.pk)
            failures = review.failures + 1
            wait = RETRY_AFTER_FAULT if failures < FAILURES_TO_GIVE_UP else RETRY_AFTER_GIVING_UP
            _update(review.pk, failures=failures, progress=0, due_at=clock.now() + wait)


def whole_record_of(game: GameSnapshot) -> Record:
    record = record_of(game)
    return replace(record, moves=tuple(record.moves))


@transaction.atomic
def keep(game: GameSnapshot, findings: Findings) -> None:
    if _update(game.id, findings=selectors.pack(findings), progress=1, due_at=None):
        ReviewedSeat.objects.bulk_create(_seats_for_profiles(game, findings))


def _take_next() -> GameReview | None:
    due = GameReview.objects.filter(due_at__lte=clock.now())
    while review := due.order_by("place_in_line", "due_at").first():
        if due.filter(pk=review.pk).update(due_at=clock.now() + LEASE):
            return review
    return None


def _work_out(review: GameReview) -> None:
    def report(share: float) -> None:
        _update(review.pk, progress=share, due_at=clock.now() + LEASE)

    game = store.load_game(review.pk)
    assert game is not None
    keep(game, review_apart(whole_record_of(game), report))


def _update(game_id: UUID, **fields: object) -> bool:
    """False if another worker has finished it."""
    return bool(GameReview.objects.filter(pk=game_id, findings=None).update(**fields))


def _seats_for_profiles(game: GameSnapshot, findings: Findings) -> list[ReviewedSeat]:
    """A seat that made no choice has a perfect accuracy, which it did not earn."""
    if game.terms.mode not in PUBLIC_MODES:
        return []
    return [
        ReviewedSeat(
            game_id=game.id,
            player_id=player.id,
            accuracy=figures.accuracy,
            luck=figures.luck,
            lost=figures.lost,
        )
        for seat, figures in enumerate(findings.review.seats)
        if (player := game.seats[seat].player)
        if any(choice.seat == seat for choice in findings.evidence)
    ]
