from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest

from accounts.staff.finding import SearchedByPlayer, matching_player_ids
from common.admin import Facts, Grid, Menu, ReadOnlyAdmin, link_to, signed
from economy.admin.cells import accounts_of, cause_of
from economy.models import Adjustment, Posting, Transfer
from economy.promotions.models import Promotion

ForViewer = Callable[[HttpRequest], str]


@admin.register(Transfer)
class TransferAdmin(SearchedByPlayer, ReadOnlyAdmin):
    menu = Menu("Economy", "receipt_long", order=30, title="Ledger")
    list_display = ["kind", "amount", "source", "target", "when", "cause", "reason"]
    fields = ["when", "reason", "id", "cause", "cause_id"]
    list_filter = ["kind"]
    list_lookups = ["at__gte", "at__lt", "cause_id", "promotion"]
    ordering = ["-at", "-id"]
    search_fields = ["pk", "cause_id"]
    search_help_text = "A player, or the id of an entry or its cause"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Transfer]:
        postings = Posting.objects.select_related("wallet__player").order_by("amount")
        return Transfer.objects.prefetch_related(Prefetch("postings", postings), "reverses")

    def search(self, term: str) -> Q:
        players = matching_player_ids(term)
        return Q(postings__wallet=players[0]) if players else super().search(term)

    def amount(self, transfer: Transfer) -> int:
        return sum(posting.amount for posting in transfer.postings.all() if posting.amount > 0)

    @admin.display(description="from")
    def source(self, transfer: Transfer) -> ForViewer:
        payers = [posting for posting in transfer.postings.all() if posting.amount < 0]
        return lambda request: accounts_of(request, payers)

    @admin.display(description="to")
    def target(self, transfer: Transfer) -> ForViewer:
        payees = [posting for posting in transfer.postings.all() if posting.amount > 0]
        return lambda request: accounts_of(request, payees)

    def cause(self, transfer: Transfer) -> ForViewer:
        return lambda request: cause_of(request, transfer)

    def blocks(self, request: HttpRequest, row: Transfer) -> Iterator[object]:
        entries = [
            [accounts_of(request, [posting]), signed(posting.amount), posting.balance]
            for posting in row.postings.all()
        ]
        yield Grid(["Account", "Amount", "Balance after"], entries, title="Entries")
        related: dict[str, Any] = {
            "Promotion": row.promotion and Promotion.objects.get(pk=row.promotion),
            "Reverses": row.reverses,
            "Reversed by": Transfer.objects.filter(reverses=row).first(),
            "Reversal asked for in": Adjustment.objects.filter(reverses=row.reverses_id or row.id)
            .filter(status__in=[Adjustment.Status.PENDING, Adjustment.Status.APPLIED])
            .first(),
        }
        if links := {label: link_to(request, to) for label, to in related.items() if to}:
            gain = row.promotion_coins and {"The player gained by it": signed(row.promotion_coins)}
            yield Facts(links | (gain or {}))
