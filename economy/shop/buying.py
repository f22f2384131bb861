from uuid import UUID

from django.db import transaction

from accounts.players import lock_active_player
from common import clock
from common.ids import new_id
from common.refusals import Conflict, NotFound
from common.wording import say
from economy import ledger
from economy.models import Kind
from economy.shop import owning
from economy.shop.models import Item, Ownership
from economy.shop.prices import present_prices


def item_or_404(slug: str) -> Item:
    if item := Item.objects.filter(slug=slug).first():
        return item
    raise NotFound("There is no such item.")


@transaction.atomic
def buy(player_id: UUID, slug: str, *, price: int) -> bool:
    """Charges the price that the player saw, or nothing. Says whether the item is new to them."""
    # Copies of one purchase take turns here, so all but the first find the item owned.
    lock_active_player(player_id)
    item = item_or_404(slug)
    if owning.owns(player_id, item):
        return False
    if not item.is_on_sale(clock.now()):
        raise Conflict("not_on_sale", say("“{name}” is not on sale.", name=item.name))
    present = present_prices([item])[item.id]
    if price != present.coins:
        detail = say("The price is now {price:,}. Nothing was charged.", price=present.coins)
        raise Conflict("price_changed", detail, price=present.coins)
    payment = price and ledger.transfer(
        source=player_id,
        target=ledger.SHOP,
        amount=price,
        kind=Kind.ITEM,
        key=f"item:{new_id()}",  # An item that was refunded may be bought again.
        cause=item,
        reason=item.name,
        perk=present.perk,
    )
    owning.give([(player_id, item)], source=Ownership.Source.PURCHASE, cause=payment or item)
    return True
