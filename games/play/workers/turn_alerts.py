"""Tells players who are not connected that it is their turn. Moves do nothing towards this."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from accounts.presence.selectors import presences
from accounts.push import outbox
from accounts.push.alerts import Alert
from accounts.push.models import Push, Target
from common import clock
from common.db import lists
from common.wording import say
from games.play import pace, store
from games.play.models import Game, Seat
from games.play.snapshots import GameSnapshot


def alert_absent_players() -> None:
    now = clock.now()
    _alert_turns_ending(now, now + pace.SHORTEST_CORRESPONDENCE_TURN)


def alert_correspondents() -> None:
    """Apart, so that it can run less often: these games are many, and their players mostly away."""
    soon = clock.now() + pace.SHORTEST_CORRESPONDENCE_TURN
    _alert_turns_ending(soon, soon + timedelta(seconds=pace.LONGEST_TURN_SECONDS))


def _alert_turns_ending(after: datetime, by: datetime) -> None:
    """It looks at turns as they stand, so it also reaches a player who leaves during theirs.

    A correspondence seat is not read again in a turn, once its push is sent or needs none.
    """
    if not Target.objects.exists():
        return
    absent = Seat.objects.filter(
        ~Q(alerted_for=F("game__due_at")),
        Exists(Target.objects.filter(device__player=OuterRef("player"))),
        ~Exists(presences().filter(player=OuterRef("player"))),
        is_settled=False,
        game__status=Game.Status.ACTIVE,
        game__duty=Game.Duty.EXPIRE,
        game__due_at__range=(after, by),
    )
    deliveries, seen = [], {}
    for pk, player_id, seat, stored in absent.values_list(
        "pk", "player", "number", "game__snapshot"
    ):
        game = store.decode_game(stored)
        if alert := _alert_for(game, seat):
            deliveries.append((player_id, alert))
        if pace.is_correspondence(game.turn_seconds):
            seen[pk] = game.deadline
    outbox.keep_only("your_turn", deliveries, deadlines=(after, by))
    if seen:
        _mark(seen)


@transaction.atomic
def _mark(deadlines: dict[int, datetime | None]) -> None:
    """It waits for no seat that is being settled."""
    unsent = Push.objects.filter(game=OuterRef("game"), type="your_turn", due_at__isnull=False)
    done = Seat.objects.filter(~Exists(unsent), pk__in=deadlines)
    seats = list(done.select_for_update(no_key=True, skip_locked=True))
    for seat in seats:
        seat.alerted_for = deadlines[seat.pk]
    lists.upsert(seats, key=["game", "number"], fields=["alerted_for"])


def _alert_for(game: GameSnapshot, seat: int) -> Alert | None:
    state, deadline = game.state, game.shown_deadline
    if state is None or deadline is None or state.seat != seat:
        return None
    return Alert(
        type="your_turn",
        game=game.id,
        deadline=deadline,
        title="Your turn",
        body=say(
            "Your game of {ruleset} is waiting for you.", ruleset=game.terms.ruleset.capitalize()
        ),
        occasion=f"{state.round}:{state.turn}",
    )
