"""The rewards and prices in force at a moment: the policy, under whatever promotions are running.

Promotions never add up. Where several set one thing, the one that is best for the player applies.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Self

from common import clock
from economy.ledger import Perk
from economy.models import Policy
from economy.policy import PRICES, amounts_of, current_policy
from economy.promotions import selectors
from economy.promotions.models import Promotion


class Deal(NamedTuple):
    """The coins to pay or charge. Give the ledger the `perk` with them."""

    coins: int
    perk: Perk | None = None


@dataclass(frozen=True)
class Terms:
    """It reads nothing, so it can also be made of terms that are only proposed."""

    standing: Policy
    promotions: Sequence[Promotion] = ()

    @classmethod
    def at(cls, moment: datetime, standing: Policy, promotions: Iterable[Promotion]) -> Self:
        """With those of these promotions that are running then."""
        running = (each for each in promotions if each.status_at(moment) == "running")
        return cls(standing, sorted(running, key=attrgetter("id")))

    @cached_property
    def policy(self) -> Policy:
        """Never saved."""
        promoted = {name: promotion.policy[name] for name, promotion in self._setters.items()}
        return self._standing_with(promoted) if promoted else self.standing

    def welcome_grant(self) -> Deal:
        return self._reward(attrgetter("welcome_grant"), "welcome_grant")

    def ranked_win_reward(self) -> Deal:
        return self._reward(attrgetter("ranked_win_reward"), "ranked_win_reward")

    def daily_reward(self, day_of_streak: int) -> Deal:
        names = ("daily_reward", "streak_bonus", "streak_days")
        return self._reward(lambda policy: policy.daily_reward_on(day_of_streak), *names)

    def summon_perk(self, paid: int) -> Perk | None:
        """For any Misty of a game that was made on these terms."""
        usual = paid * self.standing.summon_price // self.policy.summon_price
        return _perk(self._setters.get("summon_price"), usual - paid)

    def item_price(self, slug: str, usual: int) -> Deal:
        offers = [each for each in self.promotions if not each.items or slug in each.items]
        best = max(offers, key=attrgetter("item_discount"), default=None)
        saved = usual * best.item_discount // 100 if best else 0
        return Deal(usual - saved, _perk(best, saved))

    def pack_coins(self, usual: int) -> Deal:
        best = max(self.promotions, key=attrgetter("pack_bonus"), default=None)
        bonus = usual * best.pack_bonus // 100 if best else 0
        return Deal(usual + bonus, _perk(best, bonus))

    @cached_property
    def _setters(self) -> dict[str, Promotion]:
        """The promotion that decides each amount. Of equals, the oldest."""
        setters: dict[str, Promotion] = {}
        for promotion in self.promotions:
            for name, amount in promotion.policy.items():
                rival = setters.setdefault(name, promotion).policy[name]
                if amount < rival if name in PRICES else amount > rival:
                    setters[name] = promotion
        return setters

    def _reward(self, amount_under: Callable[[Policy], int], *names: str) -> Deal:
        """A reward made of several promotions' amounts counts for the one that alone pays most."""
        coins = amount_under(self.policy)
        chief = max(
            (self._setters[name] for name in names if name in self._setters),
            key=lambda promotion: amount_under(self._standing_with(promotion.policy)),
            default=None,
        )
        return Deal(coins, _perk(chief, coins - amount_under(self.standing)))

    def _standing_with(self, amounts: dict[str, int]) -> Policy:
        return Policy(**amounts_of(self.standing) | amounts)


def terms_at(moment: datetime | None = None) -> Terms:
    """By default, now."""
    if moment is None:
        standing, moment = current_policy(), clock.now()
    else:
        standing = Policy.objects.filter(at__lte=moment).last() or Policy()
    return Terms.at(moment, standing, selectors.during(moment, moment))


def terms_ahead(*moments: datetime) -> list[Terms]:
    """For several moments from now on, in as few statements as for one."""
    standing, promotions = current_policy(), selectors.during(min(moments), max(moments))
    return [Terms.at(moment, standing, promotions) for moment in moments]


def _perk(promotion: Promotion | None, coins: int) -> Perk | None:
    return Perk(promotion.id, promotion.name, coins) if promotion and coins else None
