"""A player's items, and giving or taking one."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import HttpRequest

from accounts.models import WORN_SLOTS, Player
from common.admin import (
    Grid,
    StaffAction,
    link,
    link_to,
    page,
    section,
)
from economy import adjustments
from economy.admin.adjustments import PublicReasonForm, ReverseEntry, outcome_of
from economy.models import Posting, Transfer
from economy.shop import owning
from economy.shop.admin.items import thumbnail
from economy.shop.models import Item, Ownership

RECENT_ITEMS = 50


class ItemChoice(forms.ModelChoiceField[Item]):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(Item.objects.order_by("slot", "name"), **kwargs)

    def label_from_instance(self, item: Item) -> str:
        return f"{item.get_slot_display()}: {item} ({item.price:,})"


class ItemAdjustmentForm(PublicReasonForm):
    item = ItemChoice(help_text="Its price counts toward what you may do without a second person.")


class AdjustItems(StaffAction):
    permission = "economy.add_adjustment"
    model = Player
    form_class = ItemAdjustmentForm

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Player) -> bool:
        return subject.is_active and not subject.is_guest and subject != request.user


@page
class GrantItem(AdjustItems):
    name = "grant_item"
    title = "Grant an item"

    def perform(self, data: dict[str, Any]) -> str:
        return outcome_of(adjustments.grant_item(staff=self.staff, player=self.subject, **data))


@page
class TakeItemBack(AdjustItems):
    name = "take_item_back"
    title = "Take an item back"
    explanation = "For an item that they were given. To refund a bought one, reverse its entry."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Player) -> bool:
        return super().is_offered(request, subject) and owning.given_to(subject.id).exists()

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        form: Any = super().get_form(**kwargs)
        choice = form.fields["item"]
        choice.queryset = choice.queryset.filter(
            pk__in=owning.given_to(self.subject.id).values("item")
        )
        return form  # type: ignore[no-any-return]

    def perform(self, data: dict[str, Any]) -> str:
        return outcome_of(adjustments.take_item_back(staff=self.staff, player=self.subject, **data))


@section(Player, permission="shop.view_item", order=26)
def items_owned(request: HttpRequest, player: Player) -> Iterator[Grid]:
    latest = Ownership.objects.filter(player=player).select_related("item").order_by("-id")
    if not (owned := list(latest[: RECENT_ITEMS + 1])):
        return
    payments = Posting.objects.filter(
        wallet=player.id, transfer__in=[each.payment_id for each in owned if each.payment_id]
    )
    paid = {pk: -amount for pk, amount in payments.values_list("transfer", "amount")}
    worn = {getattr(player, slot) for slot in WORN_SLOTS}
    may_refund = request.user.has_perm(ReverseEntry.permission)

    def cells(each: Ownership) -> list[object]:
        item, payment = each.item, each.payment_id
        refund = payment and may_refund and link("Refund", ReverseEntry.url(Transfer(pk=payment)))
        how = [each.get_source_display(), each.at, payment and paid.get(payment), refund or None]
        return [link_to(request, item), thumbnail(item), item.slug in worn, *how]

    headers = ["Item", "Picture", "Worn", "From", "When", "Paid", "Undo"]
    yield Grid(headers, map(cells, owned), title="Items", most=RECENT_ITEMS)
