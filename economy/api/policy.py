import msgspec
from django.http import HttpResponse
from msgspec import UNSET, UnsetType
from rest_framework.request import Request

from accounts.auth.authentication import staff_of
from common.api import ApiView, Input, Reason, operation, reply
from economy.api.wallet import STAFF_ONLY
from economy.policy import RANGES, amounts_of, change_policy, current_policy

EconomyPolicy = msgspec.defstruct("EconomyPolicy", [(name, int) for name in RANGES])


class RewardsAndPrices(Input, frozen=True):
    """Those that are left out stay as they are."""

    welcome_grant: int | UnsetType = UNSET
    daily_reward: int | UnsetType = UNSET
    streak_bonus: int | UnsetType = UNSET
    streak_days: int | UnsetType = UNSET
    ranked_win_reward: int | UnsetType = UNSET
    summon_price: int | UnsetType = UNSET


class PolicyChange(RewardsAndPrices, frozen=True, kw_only=True):
    reason: Reason
    approval_threshold: int | UnsetType = UNSET


class PolicyView(ApiView):
    @operation("get_economy_policy", answers={200: EconomyPolicy}, refusals=STAFF_ONLY)
    def get(self, request: Request) -> HttpResponse:
        """For staff: the rewards, the summon price and the threshold, without any promotion."""
        staff_of(request, "economy.view_policy")
        return reply(EconomyPolicy(**amounts_of(current_policy())))

    @operation(
        "change_economy_policy",
        answers={200: EconomyPolicy},
        refusals={403: ["staff_only", "administrator_only"]},
    )
    def patch(self, request: Request, body: PolicyChange) -> HttpResponse:
        """Staff change the amounts given. Games that exist keep their prices."""
        staff = staff_of(request, "economy.change_policy")
        amounts = msgspec.to_builtins(body)
        policy = change_policy(staff=staff, reason=amounts.pop("reason"), amounts=amounts)
        return reply(EconomyPolicy(**amounts_of(policy)))
