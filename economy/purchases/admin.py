from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import Player
from accounts.staff.finding import SearchedByPlayer, by_player
from common.admin import (
    Banner,
    Button,
    EditableAdmin,
    Grid,
    Menu,
    ReadOnlyAdmin,
    badge,
    link_to,
    section,
    url_of,
)
from economy.admin.cells import history
from economy.models import Posting
from economy.purchases.models import Pack, Purchase

RECENT_PURCHASES = 5


@admin.register(Pack)
class PackAdmin(EditableAdmin):
    menu = Menu("Economy", "sell", order=56)
    list_display = ["product_id", "app", "coins", "on_sale"]
    list_select_related = ["app"]
    fields = ["app", "product_id", "coins", "on_sale"]
    search_fields = ["product_id"]
    search_help_text = "A whole product ID"

    def get_readonly_fields(self, request: HttpRequest, pack: Pack | None = None) -> list[str]:
        # Receipts that are still on their way must find their pack.
        return ["app", "product_id"] if pack else []


class RefundedFilter(admin.SimpleListFilter):
    title = "refunds"
    parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("refunded", "Refunded")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(refunded__gt=0) if self.value() else queryset


def status_of(purchase: Purchase) -> str:
    if purchase.player_id is None:
        return badge("No receipt")
    if purchase.refunded == purchase.coins:
        return badge("Refunded", "bad")
    if purchase.refunded:
        return badge("Partly refunded", "warning")
    return badge("Test", "info") if purchase.is_sandbox else badge("Credited", "good")


@admin.register(Purchase)
class PurchaseAdmin(SearchedByPlayer, ReadOnlyAdmin):
    menu = Menu("Economy", "shopping_bag", order=55)
    list_display = ["order", "player", "status", "coins", "product_id", "store", "at"]
    fields = [
        *list_display,
        "app",
        "quantity",
        "bonus",
        "promotion",
        "refunded",
        "is_sandbox",
        "id",
    ]
    list_filter = [RefundedFilter]
    list_lookups = ["player"]
    list_select_related = ["player"]
    search_fields = ["pk", "order_id"]
    search_help_text = "A player, or the store's order ID"

    def search(self, term: str) -> Q:
        return super().search(term) | by_player(term, "player")

    def order(self, purchase: Purchase) -> str:
        return purchase.order_id or "No number"

    def status(self, purchase: Purchase) -> str:
        return status_of(purchase)

    def blocks(self, request: HttpRequest, row: Purchase) -> Iterator[object]:
        if row.due_at:
            yield Banner(
                "Google Play has yet to confirm that this is consumed. The server keeps asking, "
                "and Google refunds it after three days.",
                "warning",
            )
        if news := [[str(refund), refund.at] for refund in row.refunds.order_by("at")]:
            yield Grid(["From the store", "When"], news, title="Refunds")
        if row.player_id:
            entries = Posting.objects.filter(transfer__cause_id=row.id, house="")
            yield history(request, entries.select_related("transfer").order_by("id"))


@section(Player, permission="purchases.view_purchase", order=25)
def recent_purchases(request: HttpRequest, player: Player) -> Iterator[Grid]:
    rows = [
        [link_to(request, purchase), status_of(purchase), purchase.coins, purchase.at]
        for purchase in Purchase.objects.filter(player=player).order_by("-id")[:RECENT_PURCHASES]
    ]
    if rows:
        everything = Button("All purchases", f"{url_of(Purchase)}?player={player.id}")
        headers = ["Order", "Status", "Coins", "When"]
        yield Grid(headers, rows, title="Purchases", buttons=[everything])
