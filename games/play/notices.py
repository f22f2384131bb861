from datetime import datetime
from typing import Literal
from uuid import UUID

from accounts.inbox import BaseNotice
from accounts.push.alerts import Alert
from accounts.shapes import PlayerRef
from common.wording import say
from games.rules import Mode, RulesetName


class Invitation(BaseNotice, frozen=True, tag="invitation"):
    """Someone has seated you at a game. Join it or decline it before `deadline`."""

    game: UUID
    inviter: PlayerRef
    ruleset: RulesetName
    mode: Mode
    deadline: datetime | None
    rematch_of: UUID | None = None

    def alert(self) -> Alert | None:
        if self.deadline is None:
            return None
        inviter, ruleset = self.inviter.name, self.ruleset.capitalize()
        rematch = say("{inviter} invites you to a rematch.", inviter=inviter)
        game = say(
            "{inviter} invites you to a game of {ruleset}.", inviter=inviter, ruleset=ruleset
        )
        return Alert(
            type="invitation",
            game=self.game,
            deadline=self.deadline,
            title="Invitation",
            body=rematch if self.rematch_of else game,
            names=self.inviter.id,
        )


class TimeRunningOut(BaseNotice, frozen=True, tag="reminder"):
    """A correspondence game `awaits` your turn, or your answer to its invitation."""

    game: UUID
    ruleset: RulesetName
    awaits: Literal["turn", "join"]
    deadline: datetime

    def alert(self) -> Alert:
        ruleset = self.ruleset.capitalize()
        turn = say("Your turn in a game of {ruleset} ends soon.", ruleset=ruleset)
        join = say("Your invitation to a game of {ruleset} ends soon.", ruleset=ruleset)
        return Alert(
            type="reminder",
            game=self.game,
            deadline=self.deadline,
            title="Time is running out",
            body=turn if self.awaits == "turn" else join,
            occasion=str(round(self.deadline.timestamp())),
        )
