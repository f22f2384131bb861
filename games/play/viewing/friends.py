"""What friends see of each other's games."""

from collections.abc import Collection
from uuid import UUID

from accounts.friends.privacy import watchable_by
from accounts.friends.selectors import has_friend_among
from games.play.pace import is_correspondence
from games.play.selectors import games_in_play
from games.play.snapshots import PUBLIC_MODES, GameSnapshot


def may_watch(game: GameSnapshot, viewer_id: UUID) -> bool:
    """A private game needs a friend at the table, and the consent of everyone there."""
    if game.terms.mode != "exhibition" or game.state is None:
        return False
    people = _people_at(game)
    return has_friend_among(viewer_id, people) and people <= watchable_by(viewer_id, people)


def games_of(viewer_id: UUID, friend_ids: Collection[UUID]) -> dict[UUID, UUID | None]:
    """Those who are playing, each with their newest game if the viewer may watch it."""
    playing = {
        friend_id: game
        for friend_id, games in games_in_play(friend_ids, ("exhibition", *PUBLIC_MODES)).items()
        for game in games
        if game.status == "active" and not is_correspondence(game.turn_seconds)
    }
    consenting = watchable_by(viewer_id, set().union(*map(_people_at, playing.values())))

    def is_open(game: GameSnapshot) -> bool:
        people = _people_at(game)
        return game.terms.mode in PUBLIC_MODES or viewer_id in people or people <= consenting

    return {friend_id: game.id if is_open(game) else None for friend_id, game in playing.items()}


def _people_at(game: GameSnapshot) -> set[UUID]:
    return {seat.player.id for seat in game.seats if seat.player}
