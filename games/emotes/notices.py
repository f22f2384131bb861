from uuid import UUID

from accounts.inbox import BaseNotice
from accounts.shapes import PlayerRef


class Emoted(BaseNotice, frozen=True, tag="emote"):
    """Another player at your table says something. `emote` is its slug."""

    game: UUID
    seat: int
    player: PlayerRef
    emote: str
    text: str
    emoji: str
