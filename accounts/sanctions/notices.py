from datetime import datetime
from typing import Literal

from accounts.inbox import BaseNotice

ScopeName = Literal["sign_in", "ranked", "tournaments", "wallet", "emotes"]


class Sanctioned(BaseNotice, frozen=True, tag="sanction"):
    """You are barred from something until `ends_at`, or for good if that is null."""

    scope: ScopeName
    reason: str
    ends_at: datetime | None


class SanctionLifted(BaseNotice, frozen=True, tag="sanction_lifted"):
    """A moderator ended a sanction early."""

    scope: ScopeName


class NameReplaced(BaseNotice, frozen=True, tag="forced_rename"):
    """A moderator changed your name. Sign in with the new one."""

    name: str
    reason: str
