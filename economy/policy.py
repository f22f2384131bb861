"""The amounts that the house sets."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player
from accounts.players import lock_players
from common import audit, clock
from common.db.reads import Read
from common.refusals import Forbidden, InvalidRequest
from economy.models import Policy
from economy.promotions.models import Promotion
from economy.promotions.selectors import unended

# The least and the most of each amount.
RANGES = {
    "welcome_grant": (0, 1_000_000),
    "daily_reward": (0, 1_000_000),
    "streak_bonus": (0, 1_000_000),
    "streak_days": (1, 365),
    "ranked_win_reward": (0, 1_000_000),
    "summon_price": (1, 1_000_000),
    "approval_threshold": (0, 1_000_000_000),
}
PROMOTABLE = [name for name in RANGES if name != "approval_threshold"]
# Players want these low, and the rest high.
PRICES = {"summon_price"}


def current_policy() -> Policy:
    """Without promotions. To pay or charge a player, use `promotions.terms.terms_at`."""
    return next(iter(_latest_policy()), None) or Policy()


@Read
def _latest_policy() -> QuerySet[Policy]:
    return Policy.objects.order_by("-pk")[:1]


def amounts_of(policy: Policy) -> dict[str, int]:
    return {name: getattr(policy, name) for name in RANGES}


def lock_policy() -> None:
    """Each change is judged by the last, so they take turns. The defaults have no row to lock."""
    lock_players(list(Player.objects.filter(is_staff=True).values_list("pk", flat=True)))


@transaction.atomic
def change_policy(*, staff: Player, amounts: Mapping[str, int], reason: str) -> Policy:
    lock_policy()
    current = current_policy()
    before = amounts_of(current)
    changes = {name: amount for name, amount in amounts.items() if amount != before[name]}
    if not changes:
        return current
    require_in_range(changes)
    policy = Policy(**before | changes, set_by=staff, reason=reason)
    if "approval_threshold" in changes and not staff.has_perm("economy.change_threshold"):
        raise Forbidden("administrator_only", "Only an administrator changes the threshold.")
    _require_may_change(staff, before, before | changes, unended(clock.now()))
    policy.save()
    was = {name: before[name] for name in changes}
    audit.record("change_policy", policy, actor_id=staff.id, reason=reason, was=was, now=changes)
    return policy


def require_may_promote(
    staff: Player, amounts: Mapping[str, int], beside: Sequence[Promotion]
) -> None:
    """A promotion passes the rules of a change of policy. Call this with the policy locked."""
    require_in_range(amounts, pointer="/policy")
    standing = amounts_of(current_policy())
    _require_may_change(staff, standing, _largest_of([standing, amounts]), beside)


def require_may_set_reward(staff: Player, was: int, wanted: int) -> None:
    """Or a reward would be a grant of any size, to oneself, with no second person."""
    threshold = current_policy().approval_threshold
    if wanted > max(was, threshold) and not staff.has_perm("economy.change_threshold"):
        detail = f"Only an administrator sets a reward above {threshold:,}."
        raise Forbidden("administrator_only", detail)


def require_in_range(amounts: Mapping[str, int], pointer: str = "") -> None:
    for name, amount in amounts.items():
        least, most = RANGES[name]
        if not least <= amount <= most:
            raise InvalidRequest(f"This is from {least} to {most:,}.", field=f"{pointer}/{name}")


def _require_may_change(
    staff: Player, was: dict[str, int], wanted: dict[str, int], beside: Sequence[Promotion]
) -> None:
    """Alone, and with these promotions: one's streak bonus may meet another's days of a streak."""
    for others in ([], [promotion.policy for promotion in beside]):
        before, after = (_largest_rewards(_largest_of([each, *others])) for each in (was, wanted))
        for rewards in zip(before, after, strict=True):
            require_may_set_reward(staff, *rewards)


def _largest_of(amounts: Sequence[Mapping[str, int]]) -> dict[str, int]:
    return {name: max(each.get(name, 0) for each in amounts) for name in RANGES}


def _largest_rewards(amounts: Mapping[str, int]) -> list[int]:
    policy = Policy(**amounts)
    daily = policy.daily_reward_on(policy.streak_days)
    return [policy.welcome_grant, daily, policy.ranked_win_reward]
