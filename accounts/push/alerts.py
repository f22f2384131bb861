from datetime import datetime
from typing import Literal
from uuid import UUID

import msgspec
from django.utils.text import Truncator
from msgspec.structs import force_setattr

from common.wording import VERBATIM, arguments_of, worded

AlertType = Literal[
    "your_turn",
    "reminder",
    "invitation",
    "match_found",
    "pairing",
    "tournament",
    "friend_request",
    "announcement",
]
# A push holds 4 kB, and a director's reason may be longer.
LONGEST_TEXT = 400


class Alert(msgspec.Struct, frozen=True, kw_only=True):
    """All that a push can say. It passes through Apple or Google, and shows on a locked screen."""

    type: AlertType
    game: UUID  # For a "tournament" or "announcement", its id; for "friend_request", the asker's.
    deadline: datetime
    title: str
    body: str
    occasion: str = ""  # Tells apart the alerts of one type about one game.
    names: UUID | None = None  # The player whose name is in the text.
    # For "title" and "body": the key and then its arguments. Text that has no key is not here.
    wording: dict[str, list[str]] | None = None

    def __post_init__(self) -> None:
        wording = {}
        for part in ("title", "body"):
            said = worded(getattr(self, part))
            force_setattr(self, part, _shortened(said))
            if said.key != VERBATIM:
                wording[part] = [said.key, *map(_shortened, arguments_of(said.key, said.values))]
        force_setattr(self, "wording", wording)


def _shortened(text: str) -> str:
    return Truncator(text).chars(LONGEST_TEXT) if len(text) > LONGEST_TEXT else str(text)
