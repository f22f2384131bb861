"""What an app needs at launch, before anyone has signed in."""

from datetime import datetime

import msgspec
from rest_framework.request import Request

from common import clock
from common.api import AsyncApiView, PublicView, operation
from common.api.grouping import shared
from economy.policy import PROMOTABLE, current_policy
from economy.promotions import selectors
from economy.promotions.shapes import PromotionView
from economy.promotions.terms import Terms
from operations import maintenance

Rewards = msgspec.defstruct("Rewards", [(name, int) for name in PROMOTABLE])


class Config(msgspec.Struct):
    """`rewards` has the rewards and prices in force, with the running promotions applied.

    `promotions` are those running and coming, soonest first. One of them next starts or ends at
    `changes_at`: ask again then. `maintenance` is the operator's notice during a pause.
    """

    rewards: Rewards  # type: ignore[valid-type]
    promotions: list[PromotionView]
    changes_at: datetime | None
    maintenance: str | None
    now: datetime


def _config() -> Config:
    now, pause = clock.now(), maintenance.current()
    promotions = selectors.unended(now)
    policy = Terms.at(now, current_policy(), promotions).policy
    changes = (at for each in promotions for at in (each.starts_at, each.ends_at) if at > now)
    return Config(
        rewards=Rewards(*(getattr(policy, name) for name in PROMOTABLE)),
        promotions=[PromotionView.of(each, now) for each in promotions],
        changes_at=min(changes, default=None),
        maintenance=pause.notice if pause else None,
        now=now,
    )


_shared_config = shared(_config, rest=0.05)


# Not urgent, or requests that anyone can send would hold up the clocks.
class ConfigView(AsyncApiView, PublicView):
    @operation("get_config", answers={200: Config})
    async def get(self, request: Request) -> Config:
        """Call this at launch. It is the same for everyone."""
        return await _shared_config()
