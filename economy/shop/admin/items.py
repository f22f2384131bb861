"""Adding and pricing items."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Sum
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.widgets import INPUT_CLASSES, UnfoldAdminFileFieldWidget

from common import audit, clock
from common.admin import (
    AsOfNow,
    Banner,
    EditableAdmin,
    Facts,
    Grid,
    Menu,
    MomentField,
    ReasonForm,
    StaffAction,
    badge,
    page,
    section,
)
from economy.models import Kind, Posting, Transfer
from economy.shop import pictures
from economy.shop.admin import uploads
from economy.shop.models import HIGHEST_PRICE, Item, Slot

REPLAYED = timedelta(days=30)


def thumbnail(item: Item, height: int = 40) -> str:
    picture = '<img src="{}" alt="" style="height: {}px; max-width: none; border-radius: 6px">'
    return format_html(picture, pictures.path_of(item), height)


class SaleMoment(MomentField):
    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, required=False, help_text=help_text)
        self.widget.attrs["class"] = " ".join(INPUT_CLASSES)


class ItemForm(forms.ModelForm[Item]):
    picture = forms.FileField(
        widget=UnfoldAdminFileFieldWidget({"accept": "image/png,image/jpeg,image/webp"}),
        help_text="A PNG, JPEG or WebP of up to 2 MiB. It is cropped and scaled to: "
        + ", ".join(f"{Slot(s).label.lower()} {w} by {h}" for s, (w, h) in uploads.SIZES.items())
        + ". A light table is dimmed.",
    )
    sale_starts_at = SaleMoment("On sale from", "In UTC. Leave it empty to start now.")
    sale_ends_at = SaleMoment("On sale until", "In UTC. Leave it empty for no end.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["picture"].required = self.instance._state.adding

    def clean_picture(self) -> bytes | None:
        upload = self.cleaned_data["picture"]
        slot = self.cleaned_data.get("slot", self.instance.slot)
        return uploads.prepare(upload.read(), slot) if upload and slot else None


@admin.register(Item)
class ItemAdmin(EditableAdmin):
    menu = Menu("Economy", "storefront", order=54)
    form = ItemForm
    ordering = ["slot", "price", "id"]
    list_display = ["name", "looks", "slot", "price", "state", "sale_starts_at", "sale_ends_at"]
    list_filter = ["slot"]
    search_fields = ["slug", "name"]
    search_help_text = "A whole name or slug"
    prepopulated_fields = {"slug": ["name"]}
    fieldsets = [
        (None, {"fields": ["name", "slug", "slot", "description", "picture"]}),
        ("Selling", {"fields": ["price", "for_sale", "sale_starts_at", "sale_ends_at"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, item: Item | None = None) -> list[str]:
        # The price has an action of its own, which shows a forecast first.
        return ["slug", "slot", "price"] if item else []

    def get_prepopulated_fields(self, request: HttpRequest, item: Item | None = None) -> Any:
        return {} if item else self.prepopulated_fields

    @admin.display(description="picture")
    def looks(self, item: Item) -> str:
        return thumbnail(item)

    def picture(self, item: Item) -> str:
        """What staff who may not change the item see in place of the upload."""
        return thumbnail(item)

    @admin.display(description="status")
    def state(self, item: Item) -> str:
        now = clock.now()
        if item.is_on_sale(now):
            return badge("On sale" if item.price else "Free", "good")
        is_coming = item.for_sale and item.sale_starts_at and now < item.sale_starts_at
        return badge("Coming", "info") if is_coming else badge("Not on sale")

    def save_model(self, request: HttpRequest, item: Item, form: Any, change: bool) -> None:
        if item.slot == Slot.EMOTE_PACK and item.for_sale and not change:
            item.for_sale = False
            messages.info(request, "The pack is empty. Add its emotes, then turn “For sale” on.")
        item.save()
        if webp := form.cleaned_data["picture"]:
            uploads.keep(item, webp)


@section(Item, permission="shop.view_item", order=10)
def as_shown(request: HttpRequest, item: Item) -> Iterator[Facts]:
    yield Facts({"Picture": thumbnail(item, height=160)}, title="As players see it")


class PriceForm(ReasonForm):
    field_order = ["price"]
    price = forms.IntegerField(min_value=0, max_value=HIGHEST_PRICE, help_text="In calicoins.")


@page
class ChangeItemPrice(StaffAction):
    name = "change_item_price"
    title = "Change the price"
    permission = "shop.change_item"
    model = Item
    form_class = PriceForm
    explanation = "A player who is still looking at the old price is charged nothing."

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        return super().get_form(initial={"price": self.subject.price}, **kwargs)

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        was, price = self.subject.price, data["price"]
        yield Facts({"Item": self.subject, "Price now": was, "New price": price})
        if not price:
            yield Banner("At 0 it is everyone's. Whoever wears it keeps it for good.", "warning")
        sales = Transfer.objects.filter(
            cause_id=self.subject.id, kind=Kind.ITEM, at__gte=clock.now() - REPLAYED
        )
        paid = Posting.objects.filter(transfer__in=sales, amount__gt=0)
        sold, burned = paid.aggregate(n=Count("*"), coins=Sum("amount", default=0)).values()
        forecast = round(burned * price / was) if was else sold * price
        title = f"Forecast: the last {REPLAYED.days} days, with the same buyers and discounts"
        headers = ["Sold", "Coins burned", "Coins burned at the new price"]
        yield AsOfNow(Grid(headers, [[sold, burned, forecast]], title=title))

    def perform(self, data: dict[str, Any]) -> str:
        item, was = self.subject, self.subject.price
        item.price = data["price"]
        item.save(update_fields=["price"])
        audit.record(self.name, item, actor_id=self.staff.id, was=was, **data)
        return f"{item} now costs {item.price:,}."
