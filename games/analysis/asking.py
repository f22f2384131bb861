"""Putting reviews in line."""

from collections.abc import Iterable
from datetime import timedelta
from math import ceil
from uuid import UUID

from django.conf import settings
from django.db import transaction

from accounts.players import lock_player
from common import clock
from common.refusals import Conflict, TooManyRequests
from common.scheduling.sweeps import hurry_on_commit
from common.wording import say
from games.analysis import selectors
from games.analysis.models import FAILURES_TO_GIVE_UP, GameReview
from games.play.snapshots import GameSnapshot

REVIEWS_AN_HOUR = 30
# A player's review stands behind as many others as they already have waiting, so whoever asks for
# many delays nobody else. Evidence stands behind them all.
_LAST_IN_LINE = 1000


def ask(game: GameSnapshot, asker_id: UUID) -> GameReview:
    """The review as it stands. Only the first to ask for a game's is charged for it."""
    if game.status != "finished":
        raise Conflict("not_finished", "A game can be reviewed only once it is finished.")
    review = GameReview.objects.filter(pk=game.id).first()
    if review is None or _is_last_in_line(review):
        review = _put_in_line(game.id, asker_id)
    if review.findings is None and review.failures >= FAILURES_TO_GIVE_UP:
        raise Conflict("review_failed", "This game could not be reviewed. Try again tomorrow.")
    return review


def ask_for_evidence(game_ids: Iterable[UUID]) -> None:
    """For finished games. They are reviewed in this order, when no player is waiting."""
    reviews = [
        GameReview(pk=game_id, place_in_line=_LAST_IN_LINE, due_at=clock.now())
        for game_id in game_ids
    ]
    GameReview.objects.bulk_create(reviews, ignore_conflicts=True)


def forget_asker(player_id: UUID) -> None:
    GameReview.objects.filter(asked_by=player_id).update(asked_by=None)


def _is_last_in_line(review: GameReview) -> bool:
    return review.findings is None and review.place_in_line == _LAST_IN_LINE


@transaction.atomic
def _put_in_line(game_id: UUID, asker_id: UUID) -> GameReview:
    lock_player(asker_id)  # So that parallel requests cannot pass the limit together.
    ask_for_evidence([game_id])
    review = GameReview.objects.select_for_update().get(pk=game_id)
    if _is_last_in_line(review):
        _require_within_limit(asker_id)
        waiting = selectors.awaited().filter(asked_by=asker_id).count()
        review.place_in_line = min(waiting, _LAST_IN_LINE - 1)
        review.asked_by_id, review.asked_at = asker_id, clock.now()
        review.save(update_fields=["place_in_line", "asked_by", "asked_at"])
        hurry_on_commit("games.analysis.tasks.review_games")
    return review


def _require_within_limit(asker_id: UUID) -> None:
    if not settings.RATE_LIMITS:
        return
    most = ceil(REVIEWS_AN_HOUR * settings.RATE_LIMIT_SCALE)
    since = clock.now() - timedelta(hours=1)
    asked = GameReview.objects.filter(asked_by=asker_id, asked_at__gt=since).order_by("-asked_at")
    if oldest := asked.values_list("asked_at", flat=True)[most - 1 :].first():
        detail = say("You can ask for {most} new reviews an hour. Try again later.", most=most)
        seconds = ceil((oldest - since).total_seconds())
        raise TooManyRequests("too_many_reviews", detail, retry_after=seconds)
