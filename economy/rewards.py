"""Coins that the house gives by rule."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from uuid import UUID

from django.apps import apps
from django.db import transaction
from django.db.models import Model, QuerySet

from accounts.models import Player
from accounts.players import require_registered
from accounts.sanctions.models import Scope
from accounts.sanctions.services import require_unsanctioned
from common import clock
from common.db.reads import Read
from common.refusals import Conflict
from economy import ledger
from economy.models import Kind, Streak
from economy.promotions.terms import Deal, terms_ahead, terms_at

DAY = timedelta(days=1)


class DailyStanding(NamedTuple):
    streak: int
    claimed_today: bool
    next_amount: int
    next_at: datetime


def grant_welcome(player: Player) -> None:
    _grant(player.id, terms_at().welcome_grant(), Kind.WELCOME, f"welcome:{player.id}", player)


def grant_ranked_wins(wins: Collection[tuple[UUID, UUID]]) -> None:
    """Once for each winner and game. Its cause is the game, so voiding the game finds it."""
    if not wins or not (reward := terms_at().ranked_win_reward()).coins:
        return
    game = apps.get_model("play.Game")  # The economy lies below the games.
    ledger.post(
        [
            ledger.payment(
                source=ledger.GRANTS,
                target=player_id,
                amount=reward.coins,
                kind=Kind.RANKED_WIN,
                key=f"ranked_win:{game_id}:{player_id}",
                cause=game(pk=game_id),
                perk=reward.perk,
            )
            for player_id, game_id in wins
        ]
    )


def daily_standing(player_id: UUID) -> DailyStanding:
    return daily_standings([player_id])[player_id]


def daily_standings(player_ids: Collection[UUID]) -> dict[UUID, DailyStanding]:
    """For one who has claimed today, `next_amount` is on the terms of the coming midnight."""
    now = clock.now()
    today, midnight = now.date(), _start_of(now.date() + DAY)
    alive = {pk: (day, length) for pk, day, length in _streaks(player_ids, today - DAY)}
    present, tomorrows = terms_ahead(now, midnight)
    standings = {}
    for player_id in player_ids:
        last_day, length = alive.get(player_id, (today - DAY, 0))
        claimed_today = last_day >= today
        amount = (tomorrows if claimed_today else present).policy.daily_reward_on(length + 1)
        next_at = _start_of(last_day + DAY)
        standings[player_id] = DailyStanding(length, claimed_today, amount, next_at)
    return standings


@Read
def _streaks(player_ids: Collection[UUID], since: date) -> QuerySet[Streak, tuple[UUID, date, int]]:
    alive = Streak.objects.filter(pk__in=player_ids, last_day__gte=since)
    return alive.values_list("pk", "last_day", "length")


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


@transaction.atomic
def claim_daily(player: Player) -> int:
    require_registered(player)
    require_unsanctioned(player.id, Scope.WALLET)
    ledger.lock_wallets([player.id])
    streak, claimed_today, _, next_at = daily_standing(player.id)
    if claimed_today:
        raise Conflict("already_claimed", "You have had today's reward.", next_at=next_at)
    reward = terms_at().daily_reward(streak + 1)
    if not reward.coins:
        raise Conflict("no_daily_reward", "There is no daily reward at present.")

    day = next_at.date()
    Streak.objects.update_or_create(player=player, defaults={"last_day": day, "length": streak + 1})
    reason = f"Day {streak + 1} in a row"
    _grant(player.id, reward, Kind.DAILY_REWARD, f"daily:{player.id}:{day}", player, reason)
    return reward.coins


def _grant(to: UUID, reward: Deal, kind: Kind, key: str, cause: Model, reason: str = "") -> None:
    if reward.coins:
        ledger.transfer(
            source=ledger.GRANTS,
            target=to,
            amount=reward.coins,
            kind=kind,
            key=key,
            cause=cause,
            reason=reason,
            perk=reward.perk,
        )
