"""A season's tiers and rewards: the ladder's while it runs, and a copy of them once it is over."""

from typing import Any

import msgspec
from django.db.models import QuerySet

from common.db.reads import Read
from games.ladders.models import RankReward, Season, Tier


class LadderTier(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    from_rating: int
    reward: int
    item: str | None = None


class LadderRankReward(msgspec.Struct, frozen=True, omit_defaults=True):
    down_to_rank: int
    reward: int
    item: str | None = None


Award = LadderTier | LadderRankReward


class Awards(msgspec.Struct, frozen=True):
    tiers: list[LadderTier]  # Lowest first.
    rank_rewards: list[LadderRankReward]  # Best first.

    def tier_of(self, rating: int) -> LadderTier | None:
        """The lowest tier has no floor."""
        reached = [tier for tier in self.tiers[1:] if tier.from_rating <= rating]
        return (self.tiers[:1] + reached).pop() if self.tiers else None

    def tier_name(self, rating: int) -> str | None:
        return tier.name if (tier := self.tier_of(rating)) else None

    def reward_for(self, rank: int, rating: int) -> int:
        return sum(row.reward for row in self._earned(rank, rating))

    def items_for(self, rank: int, rating: int) -> tuple[str, ...]:
        return tuple(sorted({row.item for row in self._earned(rank, rating) if row.item}))

    def pays_from(self, rank: int, rating: int) -> bool:
        """Whether this standing, or any below it, earns something."""
        lower_tiers = [tier for tier in self.tiers if tier.from_rating <= rating]
        lower_ranks = [row for row in self.rank_rewards if rank <= row.down_to_rank]
        rows: list[Award] = [*self._earned(rank, rating), *lower_tiers, *lower_ranks]
        return any(row.reward or row.item for row in rows)

    def _earned(self, rank: int, rating: int) -> list[Award]:
        for_rank = next((row for row in self.rank_rewards if rank <= row.down_to_rank), None)
        return [row for row in (for_rank, self.tier_of(rating)) if row]


def awards_of(season: Season) -> Awards:
    if season.final_awards is not None:
        return msgspec.convert(season.final_awards, Awards)
    return Awards(
        [LadderTier(*row) for row in _tiers(season.ladder_id)],
        [LadderRankReward(*row) for row in _rank_rewards(season.ladder_id)],
    )


@Read
def _tiers(ladder_id: int) -> QuerySet[Tier, Any]:
    tiers = Tier.objects.filter(ladder=ladder_id)
    return tiers.values_list("name", "from_rating", "reward", "item__slug")


@Read
def _rank_rewards(ladder_id: int) -> QuerySet[RankReward, Any]:
    rewards = RankReward.objects.filter(ladder=ladder_id)
    return rewards.values_list("down_to_rank", "reward", "item__slug")
