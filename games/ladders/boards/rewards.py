"""Paying a frozen season's rewards, and holding those of players who are under suspicion."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from accounts import inbox
from accounts.inbox import Delivery
from common import clock
from common.db import lists
from common.scheduling.faults import logged_and_skipped
from economy import ledger
from economy.models import Kind
from economy.shop import owning
from economy.shop.models import Item, Ownership
from games.ladders.boards import standings
from games.ladders.boards.awards import awards_of
from games.ladders.models import Season, Standing
from games.ladders.notices import SeasonRewarded, SeasonRewardHeld, SeasonRewardWithheld
from games.ladders.signals import rewards_coming, season_closed, suspects_wanted

PAID_AT_ONCE = 100
# A rival can provoke a flag, so one that nobody judges must not cost its player the reward.
HELD_FOR = timedelta(days=14)

Earned = list[tuple[Standing, SeasonRewarded]]


def pay_due_rewards() -> None:
    for season in Season.objects.filter(status=Season.Status.PAYING):
        with logged_and_skipped("Paying rewards", season):
            if any(wait for _, wait in rewards_coming.send(Season, season=season)):
                continue
            while _pay_some(season.pk):
                pass


def next_to_be_paid(season: Season, most: int) -> list[UUID]:
    """The best-placed players whose rewards are still to come."""
    earned = earned_by(_unpaid(season, most))
    return [row.player_id for row, reward in earned if reward.is_something]


def held_rewards() -> QuerySet[Standing]:
    return Standing.objects.filter(held_until__isnull=False)


def pay_expired_holds() -> None:
    expired = held_rewards().filter(held_until__lte=clock.now())
    while ids := list(expired.values_list("pk", flat=True)[:PAID_AT_ONCE]):
        with transaction.atomic():
            inbox.notify(_pay(earned_by(_lock_held(expired.filter(pk__in=ids)))))


@transaction.atomic
def end_holds(player_ids: Collection[UUID], *, forfeiting: Collection[UUID]) -> None:
    """After a verdict on these players. One who is still a suspect for another reason waits on."""
    # A payment that is under way may be about to hold one of theirs.
    _lock(Season.objects.filter(status=Season.Status.PAYING))
    theirs = _lock_held(held_rewards().filter(player__in=player_ids))
    waiting = {*forfeiting, *_suspects(player_ids)}
    cleared = [standing for standing in theirs if standing.player_id not in waiting]
    lost = [standing for standing in theirs if standing.player_id in forfeiting]
    inbox.notify([*_pay(earned_by(cleared)), *_withhold(earned_by(lost))])


def earned_by(rows: Sequence[Standing]) -> Earned:
    """What each of these listed standings is worth. An account that is closed earns nothing."""
    earned = []
    for season in dict.fromkeys(row.season for row in rows):
        there = [row for row in rows if row.season == season]
        awards, ranks = awards_of(season), standings.ranks_at(season, [s.rating for s in there])
        for row in there:
            rank, tier = ranks[row.rating], awards.tier_name(row.rating)
            coins = awards.reward_for(rank, row.rating) if row.player.is_active else 0
            items = awards.items_for(rank, row.rating) if row.player.is_active else ()
            reward = SeasonRewarded(season.ladder.slug, season.number, rank, tier, coins, items)
            earned.append((row, reward))
    return earned


@transaction.atomic
def _pay_some(season_id: UUID) -> bool:
    """Pays the next few down the board, and says whether any may be left."""
    (season,) = _lock(Season.objects.filter(pk=season_id))
    if season.status != Season.Status.PAYING:
        return False
    batch = _unpaid(season, PAID_AT_ONCE)

    earned = earned_by(batch)
    suspects = _suspects([row.player_id for row, reward in earned if reward.is_something])
    paid = _pay([each for each in earned if each[0].player_id not in suspects])
    inbox.notify([*paid, *_hold([each for each in earned if each[0].player_id in suspects])])

    more = False
    if earned:
        last, reward = earned[-1]
        season.paid_through = last.sort_key
        more = len(batch) == PAID_AT_ONCE and awards_of(season).pays_from(reward.rank, last.rating)
    season.status = Season.Status.PAYING if more else Season.Status.CLOSED
    season.save(update_fields=["paid_through", "status"])
    if not more:
        season_closed.send(Season, season=season)
    return more


def _unpaid(season: Season, most: int) -> list[Standing]:
    unpaid = season.standings.filter(is_listed=True, reward=None, held_until=None)
    if season.paid_through is not None:
        unpaid = unpaid.filter(sort_key__gte=season.paid_through)
    return list(unpaid.select_related("player").order_by(*standings.ORDER)[:most])


def _pay(earned: Earned) -> list[Delivery]:
    paid: Counter[UUID] = Counter()
    for row, reward in earned:
        row.reward, row.held_until = reward.coins, None
        paid[row.season_id] += reward.coins
    _save(earned)
    for season_id, coins in paid.items():
        Season.objects.filter(pk=season_id).update(coins_paid=F("coins_paid") + coins)
    ledger.post([_payment(row, reward) for row, reward in earned if reward.coins])
    _give_items([(row, slug) for row, reward in earned for slug in reward.items])
    return [(row.player_id, reward) for row, reward in earned if reward.is_something]


def _give_items(won: list[tuple[Standing, str]]) -> None:
    items = Item.objects.in_bulk({slug for _, slug in won}, field_name="slug")
    for season in {row.season for row, _ in won}:
        gifts = [(row.player_id, items[slug]) for row, slug in won if row.season == season]
        owning.give(gifts, source=Ownership.Source.SEASON_PRIZE, cause=season)


def _hold(earned: Earned) -> Iterator[Delivery]:
    until = clock.now() + HELD_FOR
    for row, reward in earned:
        row.held_until = until
        yield row.player_id, SeasonRewardHeld(reward.ladder, reward.season, reward.coins, until)
    _save(earned)


def _withhold(earned: Earned) -> Iterator[Delivery]:
    for row, reward in earned:
        row.reward, row.held_until = 0, None
        yield row.player_id, SeasonRewardWithheld(reward.ladder, reward.season, reward.coins)
    _save(earned)


def _save(earned: Earned) -> None:
    lists.upsert([row for row, _ in earned], fields=["reward", "held_until"])


def _suspects(player_ids: Collection[UUID]) -> set[UUID]:
    answers: list[tuple[Any, Any]] = suspects_wanted.send(Season, player_ids=player_ids)
    return {player_id for _, found in answers for player_id in found}


def _lock_held(held: QuerySet[Standing]) -> list[Standing]:
    """A frozen season's lock covers its standings."""
    seasons = _lock(Season.objects.filter(pk__in=held.values("season")))
    return list(held.filter(season__in=seasons).select_related("player", "season__ladder"))


def _lock(seasons: QuerySet[Season]) -> list[Season]:
    return list(seasons.order_by("pk").select_for_update(no_key=True))


def _payment(row: Standing, reward: SeasonRewarded) -> ledger.Movement:
    return ledger.payment(
        source=ledger.GRANTS,
        target=row.player_id,
        amount=reward.coins,
        kind=Kind.SEASON_REWARD,
        key=f"season:{row.season_id}:{row.player_id}",
        cause=row.season,
        reason=f"Rank {reward.rank} in {row.season}",
    )
