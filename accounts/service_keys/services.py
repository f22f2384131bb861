from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import transaction

from accounts.auth import tokens
from accounts.models import Player
from accounts.service_keys.models import ServiceKey
from accounts.service_keys.scopes import KEY_MARK, KeyScope
from common import audit, clock
from common.refusals import Forbidden, InvalidRequest

LONGEST_NAME = 24
USUAL_DAYS, MOST_DAYS = 365, 730
LARGEST_BUDGET = 1_000_000_000


@transaction.atomic
def issue(
    *,
    name: str,
    scopes: Collection[str],
    days: int = USUAL_DAYS,
    daily_budget: int = 0,
    actor_id: UUID | None,
) -> tuple[ServiceKey, str]:
    """Also gives the secret, of which only a hash is stored."""
    name, held = name.strip(), " ".join(scope for scope in KeyScope if scope in scopes)
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InvalidRequest(f"A name has 1 to {LONGEST_NAME} printable characters.", field="/name")
    if not 0 < days <= MOST_DAYS:
        raise InvalidRequest(f"A key lasts for 1 to {MOST_DAYS} days.", field="/days")
    _check_budget(held, daily_budget)

    account = Player(name=f"{name} (key)", is_active=False, password=make_password(None))
    Player.objects.bulk_create([account])  # `save` would give it name keys.
    lifetime = timedelta(days=days)
    secret = tokens.issue_access_token(account, lifetime=lifetime, staff_rights=True)
    account.devices.update(scopes=KEY_MARK + held)
    key = ServiceKey.objects.create(
        account=account,
        name=name,
        scopes=held,
        daily_budget=daily_budget,
        expires_at=clock.now() + lifetime,
    )
    terms = {"name": name, "scopes": held, "days": days, "daily_budget": daily_budget}
    audit.record("make_service_key", key, actor_id=actor_id, reason="", **terms)
    return key, secret


@transaction.atomic
def revoke(key: ServiceKey, *, actor_id: UUID | None, reason: str) -> None:
    if ServiceKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=clock.now()):
        tokens.revoke(key.account.devices.all())
        audit.record("revoke_service_key", key, actor_id=actor_id, reason=reason, name=key.name)


@transaction.atomic
def set_budget(key: ServiceKey, daily_budget: int, *, actor_id: UUID, reason: str) -> None:
    _check_budget(key.scopes, daily_budget)
    ServiceKey.objects.filter(pk=key.pk).update(daily_budget=daily_budget)
    details = {"before": key.daily_budget, "after": daily_budget}
    audit.record("set_key_budget", key, actor_id=actor_id, reason=reason, **details)


def spend(key: ServiceKey, amount: int) -> None:
    """Call this in the transaction of the grant. A key never takes coins away."""
    if amount < 0:
        raise Forbidden("not_for_keys", "A service key grants coins, and cannot deduct them.")
    key = ServiceKey.objects.select_for_update(no_key=True).get(pk=key.pk)
    if amount > (left := max(key.daily_budget - key.spent_today, 0)):
        detail = f"This key may grant only {left:,} more calicoins before midnight UTC."
        raise Forbidden("over_budget", detail)
    key.spent, key.spent_on = key.spent_today + amount, clock.now().date()
    key.save(update_fields=["spent", "spent_on"])


def _check_budget(scopes: str, daily_budget: int) -> None:
    if KeyScope.GRANT in scopes.split():
        if not 0 < daily_budget <= LARGEST_BUDGET:
            detail = f"A key that grants needs a daily budget, of 1 to {LARGEST_BUDGET:,}."
            raise InvalidRequest(detail, field="/daily_budget")
    elif daily_budget:
        raise InvalidRequest("Only a key that grants has a budget.", field="/daily_budget")
