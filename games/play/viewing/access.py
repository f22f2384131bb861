"""Who may know of a game, and from which seat."""

from uuid import UUID

from common.refusals import Forbidden, NotFound
from games.play.snapshots import PUBLIC_MODES, GameSnapshot
from games.play.viewing import friends


def is_open_to(game: GameSnapshot, player_id: UUID) -> bool:
    """Whatever their friendships. Only when this is false does `as_viewer` read the database."""
    return game.terms.mode in PUBLIC_MODES or game.seat_of(player_id) is not None


def as_viewer(game: GameSnapshot | None, player_id: UUID) -> tuple[GameSnapshot, int | None]:
    """The game and the player's seat there, which is None for a spectator."""
    if game and (is_open_to(game, player_id) or friends.may_watch(game, player_id)):
        return game, game.seat_of(player_id)
    raise _no_such_game()


def as_key(game: GameSnapshot | None) -> GameSnapshot:
    """A service key watches as anyone may. It also reads a private game, once that is finished."""
    if game and (game.status == "finished" or game.terms.mode in PUBLIC_MODES):
        return game
    raise _no_such_game()


def as_seated(game: GameSnapshot | None, player_id: UUID) -> tuple[GameSnapshot, int]:
    """It makes no query, so a friend who is watching is answered as a stranger is."""
    if game and (seat := game.seat_of(player_id)) is not None:
        return game, seat
    if game and is_open_to(game, player_id):
        raise Forbidden("not_seated", "You are only watching this game.")
    raise _no_such_game()


def _no_such_game() -> NotFound:
    return NotFound("There is no such game.")
