"""What each player was told while the run lasted. The service is later held to it."""

from dataclasses import dataclass, field

import msgspec

from harness.client import Json


def written(event: Json) -> bytes:
    """Compactly, and without `player`, which a ranked game hides until the deal."""
    return msgspec.json.encode({key: event[key] for key in event if key != "player"})


@dataclass
class Receipt:
    """A request that was answered with 200: its number of moves, and the events that they made."""

    moves: int
    events: list[bytes]


@dataclass
class GameDiary:
    seat: int
    mode: str
    heard: list[bytes] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    turns_left_to_run_out: int = 0
    coins_spent: int = 0


@dataclass
class Diary:
    name: str
    games: dict[str, GameDiary] = field(default_factory=dict)
    uses_the_socket: bool = False
    notices: list[Json] = field(default_factory=list)
    daily_reward: int = 0
    gift_coins: int = 0
    gift_items: set[str] = field(default_factory=set)
    bought_items: set[str] = field(default_factory=set)
    fee: int = 0
    retries: int = 0
    surprises: list[str] = field(default_factory=list)
