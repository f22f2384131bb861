"""Who owns which item. Whatever writes here does so in its caller's transaction."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from accounts import players
from accounts.models import WORN_SLOTS
from common import clock
from common.db import lists
from common.refusals import Forbidden, InvalidRequest
from common.wording import say
from economy.shop.models import Item, Ownership, on_sale

Source = Ownership.Source


def item_named(slug: str, *, field: str) -> Item:
    """`field` points to where a request named it."""
    if item := Item.objects.filter(slug=slug).first():
        return item
    raise InvalidRequest(say("There is no item called “{slug}”.", slug=slug), field=field)


def owned_by(player_id: UUID) -> Q:
    """A condition on items. Those that cost nothing are everyone's while they are on sale."""
    theirs = Ownership.objects.filter(player=player_id, item=OuterRef("pk"))
    return Q(Exists(theirs)) | (Q(price=0) & on_sale(clock.now()))


def owns(player_id: UUID, item: Item) -> bool:
    return Item.objects.filter(owned_by(player_id), pk=item.pk).exists()


def given_to(player_id: UUID) -> QuerySet[Ownership]:
    """What they were granted or won, as against what they bought or took for free."""
    theirs = Ownership.objects.filter(player=player_id)
    return theirs.exclude(source__in=[Source.PURCHASE, Source.FREE])


def keep_to_wear(player_id: UUID, slot: str, slug: str) -> None:
    """Refuses what they may not wear there. A free item is then theirs, whatever it costs later."""
    field = f"/wearing/{slot}"
    item = item_named(slug, field=field)
    if item.slot != slot:
        raise InvalidRequest(say("“{name}” is not worn in this slot.", name=item.name), field=field)
    if not owns(player_id, item):
        raise Forbidden("not_owned", say("You do not own “{name}”.", name=item.name))
    if not Ownership.objects.filter(player=player_id, item=item).exists():
        give([(player_id, item)], source=Source.FREE, cause=item)


def give(gifts: Iterable[tuple[UUID, Item]], *, source: Source, cause: Model) -> None:
    """Gives each player their item, once for each cause. It is one statement, and takes no lock."""
    lists.insert_new(
        [
            Ownership(player_id=player_id, item=item, source=source, cause=cause_key(cause))
            for player_id, item in gifts
        ]
    )


def take_back(cause: Model, player_ids: Collection[UUID]) -> None:
    """Undoes what `give` gave these players for that cause."""
    remove(Ownership.objects.filter(cause=cause_key(cause), player__in=player_ids))


@transaction.atomic(savepoint=False)
def remove(ownerships: Iterable[Ownership]) -> None:
    """Takes off what is then no longer owned. So it locks the players, and their live games."""
    ownerships = list(ownerships)
    owners = players.lock_players({each.player_id for each in ownerships})
    Ownership.objects.filter(pk__in=[each.pk for each in ownerships]).delete()
    for player in owners.values():
        worn = Item.objects.filter(slug__in=[getattr(player, slot) for slot in WORN_SLOTS])
        players.dress(player, {item.slot: "" for item in worn.exclude(owned_by(player.id))})


def cause_key(cause: Model) -> str:
    return f"{cause._meta.label_lower}:{cause.pk}"
