"""Reminds correspondence players before their time runs out. Moves do nothing towards this.

A move only ever puts the next reminder off, so it is enough to look again at the earliest time
that one could be due.
"""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from accounts import inbox
from common import clock
from common.db import lists
from common.scheduling.faults import RETRY_AFTER_FAULT, logged_and_skipped
from games.play import pace, store
from games.play.models import Reminder
from games.play.notices import TimeRunningOut
from games.play.snapshots import GameSnapshot

BATCH_SIZE = 250


def send_due() -> None:
    while _look_at_a_batch() == BATCH_SIZE:
        pass


@transaction.atomic
def _look_at_a_batch() -> int:
    now = clock.now()
    due = Reminder.objects.filter(due_at__lte=now).order_by("due_at")
    locked = due.select_for_update(skip_locked=True).values_list("pk", flat=True)
    next_looks = dict.fromkeys(locked[:BATCH_SIZE], now + RETRY_AFTER_FAULT)
    over, notices = [], []
    for game_id, stored, _ in store.load_undecoded(list(next_looks)):
        with logged_and_skipped("The reminder", game_id):
            if (game := store.decode_game(stored)).is_live:
                next_looks[game_id], reminders = _look_at(game, now)
                notices += reminders
            else:
                over.append(game_id)
    lists.upsert([Reminder(game_id=pk, due_at=at) for pk, at in next_looks.items()])
    Reminder.objects.filter(pk__in=over).delete()
    if notices:
        inbox.notify(notices)
    return len(next_looks)


def _look_at(game: GameSnapshot, now: datetime) -> tuple[datetime, list[inbox.Delivery]]:
    """When to look again, and whom to remind now."""
    assert game.turn_seconds is not None
    turn, deadline = timedelta(seconds=game.turn_seconds), game.shown_deadline
    warning = pace.warning(turn)
    for_a_new_turn = now + turn - warning
    if deadline is None or deadline <= now:
        return for_a_new_turn, []
    if now < deadline - warning:
        return min(deadline - warning, for_a_new_turn), []
    notice = TimeRunningOut(game.id, game.terms.ruleset, "turn" if game.state else "join", deadline)
    return for_a_new_turn, [(player_id, notice) for player_id in _awaited(game)]


def _awaited(game: GameSnapshot) -> list[UUID]:
    seats = [game.seats[game.state.seat]] if game.state else [s for s in game.seats if not s.joined]
    return [seat.player.id for seat in seats if seat.player]
