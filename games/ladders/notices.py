from datetime import datetime
from typing import Literal
from uuid import UUID

from accounts.inbox import BaseNotice
from accounts.push.alerts import Alert

LeavingReason = Literal["lapsed", "tournament", "sanctioned", "ladder_closed"]


class MatchFound(BaseNotice, frozen=True, tag="match_found"):
    """You have a ranked game. Join it before `deadline`, or you must wait to queue again."""

    ladder: str
    game: UUID
    deadline: datetime | None

    def alert(self) -> Alert | None:
        if self.deadline is None:
            return None
        return Alert(
            type="match_found",
            game=self.game,
            deadline=self.deadline,
            title="Match found",
            body="Your ranked game is ready. Join it now.",
        )


class MatchCancelled(BaseNotice, frozen=True, tag="match_cancelled"):
    """The ready check failed. You are back at the front of the queue, or else out of it."""

    ladder: str
    game: UUID
    requeued: bool
    cooldown_until: datetime | None


class QueueLeft(BaseNotice, frozen=True, tag="queue_left"):
    """The server has taken you out of the queue."""

    ladder: str
    reason: LeavingReason


class GameRated(BaseNotice, frozen=True, tag="game_rated"):
    """A ranked game is settled. `reason` is that of its line in the rating history.

    A game that was `handed_over` by a new account moved your rating, but earned no rank or coins.
    """

    ladder: str
    game: UUID
    rated: bool
    rating_before: int
    rating_after: int
    reason: str = "game"
    handed_over: bool = False


class SeasonRewarded(BaseNotice, frozen=True, tag="season_reward"):
    """A season is over, and your place in it has earned calicoins, or items by their slugs."""

    ladder: str
    season: int
    rank: int
    tier: str | None
    coins: int
    items: tuple[str, ...] = ()

    @property
    def is_something(self) -> bool:
        return bool(self.coins or self.items)


class SeasonRewardHeld(BaseNotice, frozen=True, tag="season_reward_held"):
    """Your season's reward waits for a moderator. With no verdict by `until`, it is paid."""

    ladder: str
    season: int
    coins: int
    until: datetime


class SeasonRewardWithheld(BaseNotice, frozen=True, tag="season_reward_withheld"):
    """A moderator has decided that your season's reward is not paid."""

    ladder: str
    season: int
    coins: int
