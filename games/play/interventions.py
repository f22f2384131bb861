"""What the server and its staff do to games. Each leaves alone any game that it does not fit."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from accounts.models import Player
from accounts.shapes import PlayerRef
from common import clock
from common.uptime import heartbeat
from games.play import selectors, store, transitions
from games.play.models import LIVE, Seat
from games.play.snapshots import Change, GameSnapshot
from games.rules import Adjudicate

Decision = Callable[[GameSnapshot, datetime], Change | None]

RENAMED_AT_ONCE = 200


def pause(game_ids: Iterable[UUID]) -> None:
    """Nothing paused is given an outage's time back, so a pause begun in one covers all of it."""
    since = heartbeat.time_on_the_clocks()
    _change_live(game_ids, lambda t, now: None if t.paused_at else transitions.pause(t, since, now))


def resume(game_ids: Iterable[UUID]) -> None:
    _change_live(game_ids, lambda t, now: transitions.resume(t, now) if t.paused_at else None)


def add_time(game_ids: Iterable[UUID], extra: timedelta) -> None:
    _change_live(game_ids, lambda game, now: transitions.add_time(game, extra, now))


def close_ready_checks(game_ids: Iterable[UUID], by: datetime) -> None:
    """Ends each wait for players that was up `by` then, without waiting for the clocks' worker."""

    def close(game: GameSnapshot, now: datetime) -> Change | None:
        is_up = game.state is None and game.is_overdue(by)
        return transitions.expire(game, now) if is_up else None

    _change_live(game_ids, close)


def end_now(game_ids: Iterable[UUID]) -> None:
    """Adjudicates each game as it stands, or calls it off if no cards were dealt."""

    def end(game: GameSnapshot, now: datetime) -> Change:
        if game.state is None:
            return transitions.abort(game, "cancelled", now)
        return transitions.play(game, game.state.seat, [Adjudicate()], now)

    _change_live(game_ids, end)


@transaction.atomic
def remove_player(player_id: UUID, game_ids: Iterable[UUID]) -> None:
    def leave(game: GameSnapshot, now: datetime) -> Change | None:
        seat = game.seat_of(player_id)
        if seat is None or not game.is_playing(player_id):
            return None
        return transitions.remove(game, seat, now)

    store.drop_vacated_seats(player_id, _change_live(game_ids, leave))


@transaction.atomic
def rename_everywhere(player: Player, resume_at: UUID | None = None) -> UUID | None:
    """Snapshots hold their players' names, so that a move needs no join to show them.

    Renames the unsettled games and a batch of the others, newest first, and says at which game to
    resume if any is left. An ended game comes before its players in the lock order, so one that is
    being settled or voided is not waited for.
    """
    shown, now = PlayerRef.of(player), clock.now()
    seats = Seat.objects.filter(player=player).values_list("game", "number")
    left = {} if resume_at else dict(seats.filter(is_settled=False))
    to_do = seats.filter(game__lte=resume_at) if resume_at else seats
    batch = list(to_do.order_by("-game_id")[: RENAMED_AT_ONCE + 1])
    left.update(batch[:RENAMED_AT_ONCE])
    store.lock_undecoded(left, LIVE)  # Live games are waited for, so that none is skipped below.
    changes, ended = [], []
    for game in store.lock_free_games(left):
        seat = left.pop(game.id)
        if game.seats[seat].player == shown:
            continue
        if game.is_live:
            changes.append(transitions.rename(game, seat, shown, now))
        else:
            ended.append(transitions.renamed(game, seat, shown))
    store.save_locked(changes)
    store.overwrite_ended(ended)
    return max([*left, *dict(batch[RENAMED_AT_ONCE:])], default=None)


def show_in_live_games(player: Player) -> None:
    """What a player now wears. An ended game goes on showing what they wore in it."""
    shown = PlayerRef.of(player)

    def show(game: GameSnapshot, now: datetime) -> Change | None:
        seat = game.seat_of(player.id)
        return None if seat is None else transitions.rename(game, seat, shown, now)

    _change_live([game.id for game in selectors.live_games_of([player.id])], show)


@transaction.atomic
def _change_live(game_ids: Iterable[UUID], decide: Decision) -> list[GameSnapshot]:
    live = store.lock_games(game_ids, LIVE)
    now = clock.now()
    changes = [change for game in live if (change := decide(game, now))]
    store.save_locked(changes)
    return [change.game for change in changes]
