from typing import Self
from uuid import UUID

import msgspec

from accounts.models import WORN_SLOTS, Player


class PlayerRef(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A player, as anyone may see them. Each item that they wear is given by its slug, and a slot
    in which they wear none is left out. An item's picture is at `/items/{slug}/picture`."""

    id: UUID
    name: str
    avatar: str | None = None
    card_back: str | None = None
    table: str | None = None

    @classmethod
    def of(cls, player: Player) -> Self:
        return cls.of_row(player.id, player.name, player.avatar, player.card_back, player.table)

    @classmethod
    def of_row(cls, player_id: UUID, name: str, *worn: str) -> Self:
        """From the values of `shown_columns`."""
        return cls(player_id, name, *(slug or None for slug in worn))


def shown_columns(path: str = "") -> list[str]:
    """What a PlayerRef is made from, for `only` or `values_list`. `path` is as in "player__"."""
    return [f"{path}{column}" for column in ("id", "name", *WORN_SLOTS)]
