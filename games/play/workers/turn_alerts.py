"""Tells players who are not connected that it is their turn. Moves do nothing towards this."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from accounts.presence.selectors import presences
from accounts.push import outbox
from accounts.push.alerts import Alert
from accounts.push.models import Target
from common import clock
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
    """It looks at turns as they stand, so it also reaches a player who leaves during theirs."""
    if not Target.objects.exists():
        return
    absent = Seat.objects.filter(
        Exists(Target.objects.filter(device__player=OuterRef("player"))),
        ~Exists(presences().filter(player=OuterRef("player"))),
        is_settled=False,
        game__status=Game.Status.ACTIVE,
        game__duty=Game.Duty.EXPIRE,
        game__due_at__range=(after, by),
    )
    deliveries = []
    for player_id, seat, stored in absent.values_list("player", "number", "game__snapshot"):
        if alert := _alert_for(store.decode_game(stored), seat):
            deliveries.append((player_id, alert))
    outbox.keep_only("your_turn", deliveries, deadlines=(after, by))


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
