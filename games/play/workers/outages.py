"""Gives games the time that an outage took from them.

Play resumes only once it is given. Correspondence games can be too many to wait for, so the outage
is kept in a table until a sweep has been through them. None of them expires while it is owed time.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from common import clock
from games.play import pace, store, transitions
from games.play.models import Game, Outage, by_correspondence
from games.play.snapshots import Change, GameSnapshot
from games.play.workers import duties

BATCH_SIZE = 250


def give_back(gap: timedelta) -> None:
    """To every game but those of correspondence, and to the most urgent of those."""
    game_ids = set(_running().exclude(by_correspondence()).values_list("pk", flat=True))
    if urgent := _next_correspondence(after=None):
        Outage.objects.create(ended_at=clock.now(), gap=gap)
    in_order, outages = sorted(game_ids.union(urgent)), _unpaid()
    for start in range(0, len(in_order), BATCH_SIZE):
        _extend(in_order[start : start + BATCH_SIZE], outages, other_games_by=gap)


@transaction.atomic
def give_back_to_a_batch() -> None:
    """By deadline. The latest outage keeps the place, so a new one starts again from the top."""
    latest = Outage.objects.order_by("-ended_at").select_for_update().first()
    if latest is None:
        return
    if batch := _next_correspondence(after=latest.given_through):
        _extend(batch, _unpaid())
        latest.given_through = max(batch.values())
        latest.save()
    else:
        Outage.objects.filter(ended_at__lte=latest.ended_at).delete()


def still_owed(game: GameSnapshot) -> Change | None:
    """For a game that seems overdue: the time that the sweep has yet to give it."""
    return _repaid(game, _unpaid()) if pace.is_correspondence(game.turn_seconds) else None


def _running() -> QuerySet[Game]:
    return Game.objects.filter(duty=Game.Duty.EXPIRE, due_at__isnull=False)


def _unpaid() -> list[Outage]:
    return list(Outage.objects.order_by("ended_at"))


def _next_correspondence(*, after: datetime | None) -> dict[UUID, datetime]:
    """About a batch of games, with their deadlines. Those with one deadline come together."""
    games = _running().filter(by_correspondence()).order_by("due_at")
    if after:
        games = games.filter(due_at__gt=after)
    for last in games.values_list("due_at", flat=True)[BATCH_SIZE - 1 : BATCH_SIZE]:
        games = games.filter(due_at__lte=last)
    return {pk: due_at for pk, due_at in games.values_list("pk", "due_at") if due_at}


def _extend(
    game_ids: Collection[UUID], outages: Sequence[Outage], other_games_by: timedelta | None = None
) -> None:
    changes: list[Change | None] = []
    for game_id, stored in store.lock_undecoded(game_ids):
        with duties.faults_set_aside(game_id, Game.Duty.EXPIRE):
            game = store.decode_game(stored)
            if pace.is_correspondence(game.turn_seconds):
                changes.append(_repaid(game, outages))
            elif other_games_by and game.shown_deadline:
                changes.append(transitions.give_back(game, other_games_by, clock.now()))
    store.save_locked(list(filter(None, changes)))


def _repaid(game: GameSnapshot, outages: Sequence[Outage]) -> Change | None:
    """A correspondence game is owed the outages of its present turn that it has not been given."""
    if game.shown_deadline is None or game.turn_seconds is None:
        return None
    began = game.shown_deadline - timedelta(seconds=game.turn_seconds)
    since = max(began, game.outage_given_back or began)
    if not (owed := [outage for outage in outages if outage.ended_at > since]):
        return None
    gap = sum((outage.gap for outage in owed), timedelta())
    return transitions.give_back(game, gap, clock.now(), outage=owed[-1].ended_at)
