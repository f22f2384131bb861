"""Playing the same people again. However many of them ask, they get one game."""

from uuid import UUID

from django.db import transaction

from common import clock
from common.refusals import Conflict
from games.play import pace, store
from games.play.models import Rematch
from games.play.snapshots import GameSnapshot, Occupant
from games.play.starting import invitations, lobby
from games.play.viewing.access import as_seated


@transaction.atomic
def ask(player_id: UUID, game_id: UUID) -> tuple[GameSnapshot, bool]:
    """Offers the rematch, or accepts one that stands. Returns it, and whether it is new."""
    previous, seat = as_seated(store.load_game(game_id), player_id)
    if previous.status != "finished":
        raise Conflict("not_finished", "Only a finished game can have a rematch.")

    rematch, _ = Rematch.objects.select_for_update().get_or_create(previous_id=game_id)
    offered = store.load_game(rematch.game_id) if rematch.game_id else None
    if offered and not _has_lapsed(offered):
        return lobby.join(player_id, offered.id), False

    opponents = [
        lobby.seat_for(invitations.find_invitee(player_id, other.player.name))
        if other.player
        else Occupant(cpu=other.cpu)
        for number, other in enumerate(previous.seats)
        if number != seat
    ]
    # Never ranked: players who could choose each other could hand over rating.
    mode = previous.terms.mode
    terms = lobby.terms_for(previous.terms.ruleset, "demo" if mode == "demo" else "exhibition")
    turn_seconds = previous.turn_seconds or pace.USUAL_TURN_SECONDS  # A lesson has no clock.
    game = lobby.create_game(
        player_id, terms, opponents, turn_seconds=turn_seconds, rematch_of=game_id
    )
    Rematch.objects.filter(pk=game_id).update(game=game.id)
    return game, True


def _has_lapsed(offer: GameSnapshot) -> bool:
    return offer.status == "aborted" or (
        offer.status == "waiting" and offer.is_overdue(clock.now())
    )
