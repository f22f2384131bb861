"""Items that the house adds to a tournament's prizes. Each counts as house money of its price."""

from datetime import datetime
from uuid import UUID

from django.db.models import Sum

from accounts.models import Player
from common import audit
from economy import safeguards
from economy.shop import owning
from economy.shop.models import Item, Ownership
from economy.shop.notices import ItemAdjusted
from games.tournaments.models import HouseMoney, Tournament
from games.tournaments.services import money
from games.tournaments.services.locking import Work


def add(work: Work, staff: Player, item: Item, places: int, reason: str) -> None:
    tournament, worth = work.tournament, item.price * places
    money.require_may_add(tournament, staff, worth)
    HouseMoney.objects.create(tournament=tournament, added_by=staff, amount=worth, item=item)
    prize = {"item": item.slug, "name": item.name, "places": places}
    tournament.prize_items = [*tournament.prize_items, prize]
    audit.record("add_prize_item", tournament, actor_id=staff.id, reason=reason, **prize)


def pay(work: Work) -> None:
    """Everyone who shares a prize's last place gets it. Call this before any wallet is locked."""
    tournament, won = work.tournament, set()
    contenders = tournament.standings.filter(is_contending=True, entry__player__deleted_at=None)
    for prize in tournament.prize_items:
        item = Item.objects.get(slug=prize["item"])
        winners = contenders.filter(rank__lte=prize["places"])
        won |= {(player_id, item) for player_id in winners.values_list("entry__player", flat=True)}
    _set_winners(work, won)


def take_back(work: Work) -> None:
    _set_winners(work, set())


def _set_winners(work: Work, won: set[tuple[UUID, Item]]) -> None:
    tournament = work.tournament
    if not tournament.prize_items:
        return
    given = Ownership.objects.filter(cause=owning.cause_key(tournament)).select_related("item")
    held = {(each.player_id, each.item): each for each in given}
    lost, new = held.keys() - won, won - held.keys()
    owning.remove(held[each] for each in lost)
    owning.give(new, source=Ownership.Source.TOURNAMENT_PRIZE, cause=tournament)
    work.deliveries += [
        (player_id, ItemAdjusted(item.slug, item.name, (player_id, item) in new, tournament.name))
        for player_id, item in [*lost, *new]
    ]


def _worth_added_since(staff: Player, since: datetime) -> int:
    theirs = HouseMoney.objects.filter(added_by=staff, item__isnull=False, at__gte=since)
    standing = theirs.exclude(tournament__status=Tournament.Status.CANCELLED)
    return int(standing.aggregate(n=Sum("amount", default=0))["n"])


safeguards.OTHER_GRANTS.append(_worth_added_since)
