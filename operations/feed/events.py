"""The `data` of each type of event.

A player is only ever an id, and nobody's free text is here, apart from a tournament's name. So
there is nothing to erase when an account is deleted.
"""

from datetime import datetime
from typing import Any, Literal, Self, Union
from uuid import UUID

import msgspec

from accounts.sanctions.notices import ScopeName
from economy.api.wallet import Cause
from games.cpu import Level
from games.play.snapshots import GameSnapshot
from games.rules import Mode, RulesetName
from games.rules.state import Reason


class Data(msgspec.Struct, frozen=True, gc=False):
    pass


class FinishedSeat(Data, frozen=True):
    player: UUID | None
    cpu: Level | None
    place: int
    score: int


class GameFinishedData(Data, frozen=True):
    """A game was played to its end, in any mode. `rated` says whether it moved any rating."""

    game: UUID
    ruleset: RulesetName
    mode: Mode
    from_position: bool
    ladder: str | None
    rated: bool
    reason: Reason
    seats: list[FinishedSeat]

    @classmethod
    def of(cls, game: GameSnapshot, *, ladder: str | None, rated: bool) -> Self:
        result = game.state.result if game.state else None
        assert result is not None
        seats = [
            FinishedSeat(
                player=seat.player.id if seat.player else None,
                cpu=seat.cpu,
                place=place,
                score=score,
            )
            for seat, place, score in zip(game.seats, result.places, result.scores, strict=True)
        ]
        return cls(
            game=game.id,
            ruleset=game.terms.ruleset,
            mode=game.terms.mode,
            from_position=game.position is not None,
            ladder=ladder,
            rated=rated,
            reason=result.reason,
            seats=seats,
        )


class GameVoidedData(Data, frozen=True):
    """Staff took a finished game back."""

    game: UUID
    mode: Mode
    players: list[UUID]


class RatingChangedData(Data, frozen=True):
    """A rating moved, for a `game` between people, one with a `cpu`, a `reset` or a `void`."""

    player: UUID
    ladder: str
    season: int
    reason: Literal["game", "cpu", "reset", "void"]
    game: UUID | None
    outcome: Literal["win", "draw", "loss"] | None
    handed_over: bool
    before: int
    after: int


class SeasonClosedData(Data, frozen=True):
    """A season is over. Its rewards are paid, apart from any that are held for an inquiry."""

    ladder: str
    season: int


class TournamentData(Data, frozen=True):
    tournament: UUID
    name: str
    ruleset: str
    format: str


class TournamentStartedData(TournamentData, frozen=True):
    """A tournament has begun."""


class TournamentFinishedData(TournamentData, frozen=True):
    """A tournament has its result. After a correction it is told again."""

    winners: list[UUID]


class TournamentCancelledData(TournamentData, frozen=True):
    """A tournament was called off, before or after it began."""


class PlayerRegisteredData(Data, frozen=True):
    """An account was made, or a guest registered."""

    player: UUID


class PlayerDeletedData(Data, frozen=True):
    """An account was deleted. Erase what you hold of it."""

    player: UUID
    guest: bool


class SanctionData(Data, frozen=True):
    sanction: UUID
    player: UUID
    scope: ScopeName


class PlayerSanctionedData(SanctionData, frozen=True):
    """Staff barred a player from something. With no `ends_at`, it is for good."""

    ends_at: datetime | None


class PlayerSanctionLiftedData(SanctionData, frozen=True):
    """Staff ended a sanction early. Another of the same scope may still be in force."""


class MovedEntry(Data, frozen=True):
    """A change to a player's wallet, with its new `balance`, or to a `house` account."""

    player: UUID | None
    house: str | None
    amount: int
    balance: int | None


class CoinsMovedData(Data, frozen=True):
    """A transfer was posted to the ledger. Its entries add up to zero."""

    transfer: UUID
    kind: str
    cause: Cause | None
    reverses: UUID | None
    entries: list[MovedEntry]


class PurchaseData(Data, frozen=True):
    purchase: UUID
    player: UUID
    store: str
    product_id: str
    sandbox: bool
    coins: int


class PurchaseCreditedData(PurchaseData, frozen=True):
    """A purchase from a store was credited, or the store took a refund back."""


class PurchaseRefundedData(PurchaseData, frozen=True):
    """A store refunded a purchase, or part of it, and so many `coins` were taken back."""


class ServerRestoredData(Data, frozen=True):
    """The server went back to a backup. What was told of the time since `made_at` is undone."""

    made_at: datetime


TYPES: dict[str, type[Data]] = {
    "game.finished": GameFinishedData,
    "game.voided": GameVoidedData,
    "rating.changed": RatingChangedData,
    "season.closed": SeasonClosedData,
    "tournament.started": TournamentStartedData,
    "tournament.finished": TournamentFinishedData,
    "tournament.cancelled": TournamentCancelledData,
    "player.registered": PlayerRegisteredData,
    "player.deleted": PlayerDeletedData,
    "player.sanctioned": PlayerSanctionedData,
    "player.sanction_lifted": PlayerSanctionLiftedData,
    "coins.moved": CoinsMovedData,
    "purchase.credited": PurchaseCreditedData,
    "purchase.refunded": PurchaseRefundedData,
    "server.restored": ServerRestoredData,
}
EventType: Any = Literal[*TYPES]


def envelope_of(name: str, data: type[Data]) -> Any:
    """The type of a whole event."""
    fields = [("id", UUID), ("at", datetime), ("data", data)]
    return msgspec.defstruct(
        f"Feed{data.__name__.removesuffix('Data')}",
        fields,
        tag=name,
        namespace={"__doc__": data.__doc__},
        gc=False,
    )


ENVELOPES = {data: envelope_of(name, data) for name, data in TYPES.items()}
FeedEvent: Any = Union[*ENVELOPES.values()]
