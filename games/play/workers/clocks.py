"""Deadlines: enforced by the sweep or by a late request."""

from datetime import datetime

from django.db import transaction

from common import clock
from common.uptime import heartbeat
from games.play import store, transitions
from games.play.models import Game
from games.play.signals import deadlines_enforced
from games.play.snapshots import Change, GameSnapshot
from games.play.workers import duties, outages

BATCH_SIZE = 250


def expire_overdue() -> None:
    playable_until = heartbeat.playable_until()
    if playable_until is None:
        return

    lateness, changes = [], []

    def expire(game: GameSnapshot) -> Change | None:
        if not game.is_overdue(playable_until):
            return None
        if extended := outages.still_owed(game):
            return extended
        lateness.append(_seconds_overdue(game))
        return transitions.expire(game, clock.now())

    for games in duties.due_games(Game.Duty.EXPIRE, playable_until, BATCH_SIZE):
        changes += duties.change_each(games, Game.Duty.EXPIRE, expire)
    if lateness:
        deadlines_enforced.send_robust(Game, lateness=lateness, changes=changes)


def expire_if_overdue(game: GameSnapshot, arrived: datetime) -> None:
    """A request that comes after the deadline loses to it, whether or not a worker has been by.

    Call this outside the request's transaction, which its refusal will roll back.
    """
    if not game.is_overdue(arrived):
        return
    heartbeat.beat()  # If an outage has just ended, this gives its time back first.
    judged_at = min(arrived, heartbeat.playable_until() or arrived)
    with transaction.atomic():
        (game,) = store.lock_games([game.id])
        if not game.is_overdue(judged_at):
            return
        if extended := outages.still_owed(game):
            store.save_locked([extended])
            return
        changes = [transitions.expire(game, clock.now())]
        store.save_locked(changes)
    deadlines_enforced.send_robust(Game, lateness=[_seconds_overdue(game)], changes=changes)


def _seconds_overdue(game: GameSnapshot) -> float:
    assert game.deadline is not None
    return (clock.now() - game.deadline).total_seconds()
