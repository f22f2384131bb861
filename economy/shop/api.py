from collections.abc import Sequence
from datetime import datetime
from typing import Annotated
from uuid import UUID

import msgspec
from django.db.models import Q
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of, staff_of
from accounts.auth.scopes import Scope, needs_scope
from accounts.models import LONGEST_ITEM_SLUG
from accounts.selectors import player_or_404
from common import clock
from common.api import ApiView, Input, Page, PageQuery, Reason, operation, paginate, reply
from economy import adjustments, ledger
from economy.api.adjustments import AdjustmentMade, applied_or_pending
from economy.shop import buying, owning, pictures
from economy.shop.models import Item, Slot, on_sale
from economy.shop.prices import present_prices


class ShopItem(msgspec.Struct):
    """`price` is what it costs now, and `usual_price` what it costs outside a promotion."""

    slug: str
    slot: Slot
    name: str
    description: str
    picture: str
    price: int
    usual_price: int
    on_sale: bool
    sale_ends_at: datetime | None
    owned: bool


class BoughtItem(ShopItem):
    charged: int
    balance: int


class ItemQuery(PageQuery, frozen=True):
    slot: Slot | None = None


class ItemPurchase(Input, frozen=True):
    price: Annotated[int, msgspec.Meta(ge=0, description="The price that the player was shown.")]


class ItemGrant(Input, frozen=True):
    item: Annotated[str, msgspec.Meta(max_length=LONGEST_ITEM_SLUG)]
    reason: Reason


class ShopView(ApiView):
    @operation("list_shop", answers={200: Page[ShopItem]})
    def get(self, request: Request, query: ItemQuery) -> HttpResponse:
        """What is on sale now, by slot and then cheapest first."""
        return _listed(request, query, on_sale(clock.now()))


class MyItemsView(ApiView):
    @operation("list_my_items", answers={200: Page[ShopItem]})
    def get(self, request: Request, query: ItemQuery) -> HttpResponse:
        """What you own, the free items included."""
        return _listed(request, query, owning.owned_by(caller_of(request).pk))


class ItemView(ApiView):
    @operation("get_item", answers={200: ShopItem})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Any item, on sale or not: a prize, say, or what an opponent wears."""
        return reply(_show(request, [buying.item_or_404(slug)])[0])


class PurchaseView(ApiView):
    @needs_scope(Scope.SPEND)
    @operation(
        "buy_item",
        answers={200: BoughtItem, 201: BoughtItem},
        refusals={
            402: ["insufficient_funds"],
            403: ["sanctioned"],
            409: ["price_changed", "not_on_sale"],
        },
    )
    def post(self, request: Request, slug: str, body: ItemPurchase) -> HttpResponse:
        """Buys the item at `price`. If you already own it, this is 200 and charges nothing."""
        player_id = caller_of(request).pk
        is_new = buying.buy(player_id, slug, price=body.price)
        (shown,) = _show(request, [buying.item_or_404(slug)])
        bought = BoughtItem(
            **msgspec.structs.asdict(shown),
            charged=body.price if is_new else 0,
            balance=ledger.balance_of(player_id),
        )
        return reply(bought, 201 if is_new else 200)


class GrantItemView(ApiView):
    @operation(
        "grant_item",
        answers={201: AdjustmentMade, 202: AdjustmentMade},
        refusals={
            403: ["staff_only", "not_for_oneself", "registration_required"],
            409: ["already_owned"],
        },
    )
    def post(self, request: Request, player_id: UUID, body: ItemGrant) -> HttpResponse:
        """Staff give an item. It counts as a grant of its price, and so may answer 202."""
        made = adjustments.grant_item(
            staff=staff_of(request, "economy.add_adjustment"),
            player=player_or_404(player_id),
            item=owning.item_named(body.item, field="/item"),
            reason=body.reason,
        )
        return applied_or_pending(made)


def _listed(request: Request, query: ItemQuery, wanted: Q) -> HttpResponse:
    items = Item.objects.filter(wanted, Q(slot=query.slot) if query.slot else Q())
    page = paginate(request, query, items, order=["slot", "price", "id"], show=lambda item: item)
    return reply(Page(_show(request, page.results), page.next))


def _show(request: Request, items: Sequence[Item]) -> list[ShopItem]:
    now, prices = clock.now(), present_prices(items)
    owned = Item.objects.filter(owning.owned_by(caller_of(request).pk), pk__in=prices)
    owned_ids = set(owned.values_list("pk", flat=True))
    return [
        ShopItem(
            slug=item.slug,
            slot=Slot(item.slot),
            name=item.name,
            description=item.description,
            picture=request.build_absolute_uri(pictures.path_of(item)),
            price=prices[item.id].coins,
            usual_price=item.price,
            on_sale=item.is_on_sale(now),
            sale_ends_at=item.sale_ends_at,
            owned=item.id in owned_ids,
        )
        for item in items
    ]
