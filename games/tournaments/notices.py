import secrets
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr

from accounts.inbox import BaseNotice
from accounts.push.alerts import Alert
from accounts.shapes import PlayerRef
from common import clock
from common.wording import VERBATIM, Worded, say, verbatim, worded
from games.tournaments.shapes import TournamentRef

NewsKind = Literal[
    "changed",
    "check_in_open",
    "entered",
    "left_out",
    "no_show",
    "withdrawn",
    "disqualified",
    "reinstated",
    "corrected",
    "paused",
    "resumed",
    "finished",
    "cancelled",
]
# What a player who is not looking would otherwise miss a start for, or turn up in vain.
PUSHED: tuple[NewsKind, ...] = ("changed", "check_in_open", "cancelled")
PUSH_LASTS = timedelta(days=1)


class PairingEvent(BaseNotice, frozen=True, tag="pairing"):
    """You have a tournament game: join it before `deadline`. For a bye, both are null.

    In an `arena`, the round is always 1.
    """

    tournament: TournamentRef
    round: int
    table: int
    players: list[PlayerRef]
    game: UUID | None
    deadline: datetime | None
    arena: bool = False

    def alert(self) -> Alert | None:
        if self.game is None or self.deadline is None:
            return None
        return Alert(
            type="pairing",
            game=self.game,
            deadline=self.deadline,
            title=say("Your next game is ready")
            if self.arena
            else say("Round {round} is starting", round=self.round),
            body=say(
                "{tournament}: take your seat at table {table}.",
                tournament=self.tournament.name,
                table=self.table,
            ),
        )


class PrizeEvent(BaseNotice, frozen=True, tag="prize"):
    """You were paid a prize. If `amount` is below zero, one was taken back."""

    tournament: TournamentRef
    amount: int


class TournamentEvent(BaseNotice, frozen=True, tag="tournament"):
    """Something happened to your entry, or to an event that you are in.

    When the news is `changed`, `terms` names those that did. `starts_at` is the start as it now is.
    """

    tournament: TournamentRef
    news: NewsKind
    detail: str
    terms: tuple[str, ...] = ()
    starts_at: datetime | None = None
    # What `detail` says, for an app to translate. A notice that an older server stored lacks them.
    key: str | UnsetType = UNSET
    values: dict[str, str] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.key is UNSET:
            said = worded(self.detail)
            force_setattr(self, "detail", str(said))
            force_setattr(self, "key", said.key)
            force_setattr(self, "values", said.values)

    def alert(self) -> Alert | None:
        if self.news not in PUSHED:
            return None
        deadline = clock.now() + PUSH_LASTS
        if self.news == "check_in_open" and self.starts_at:
            deadline = min(deadline, self.starts_at)
        return Alert(
            type="tournament",
            game=self.tournament.id,
            deadline=deadline,
            title=verbatim(self.tournament.name),
            body=Worded(self.detail, self.key or VERBATIM, self.values or {}),
            occasion=secrets.token_hex(8),
        )
