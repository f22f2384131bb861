"""Who is waiting in this process for the events of a game in which they have no seat."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

# By game and player, so that a second tab is no second spectator.
_open: Counter[tuple[UUID, UUID]] = Counter()
_just_left: set[tuple[UUID, UUID]] = set()


@contextmanager
def watching(game_id: UUID, player_id: UUID) -> Iterator[None]:
    key = game_id, player_id
    _open[key] += 1
    try:
        yield
    finally:
        _open[key] -= 1
        if not _open[key]:
            del _open[key]
            _just_left.add(key)


def take_count() -> dict[UUID, int]:
    """By game, how many have watched at any moment since the last call."""
    counts = Counter(game_id for game_id, _ in _just_left.union(_open))
    _just_left.clear()
    return dict(counts)
