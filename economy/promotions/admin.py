import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.http import urlencode

from common import clock
from common.admin import (
    AdminPage,
    Banner,
    Block,
    Button,
    Buttons,
    Facts,
    Grid,
    LocalTimeField,
    Menu,
    ReadOnlyAdmin,
    ReasonForm,
    StaffAction,
    TimeZoneField,
    badge,
    joined,
    link_to,
    page,
    section,
    url_of,
)
from common.admin.cells import Tone
from common.zones import YEARS, on_clocks_of
from economy.admin.policy import FIELDS, forecasts
from economy.models import Transfer
from economy.policy import PROMOTABLE, RANGES, current_policy
from economy.promotions import models, selectors, services
from economy.promotions.models import Promotion
from economy.promotions.terms import Terms
from economy.shop.models import Item

DAY = timedelta(days=1)
TONES: dict[str, Tone] = {"running": "good", "coming": "info"}


def status_of(promotion: Promotion) -> str:
    status = promotion.status_at(clock.now())
    return badge(status.capitalize(), TONES.get(status, "plain"))


def offer_of(promotion: Promotion) -> str:
    parts = [f"{FIELDS[name].label} {amount:,}" for name, amount in promotion.policy.items()]
    if promotion.item_discount:
        parts.append(f"{promotion.item_discount}% off {', '.join(promotion.items) or 'all items'}")
    if promotion.pack_bonus:
        parts.append(f"{promotion.pack_bonus}% more coins in packs")
    return "; ".join(parts) or "Nothing changes"


def _dates_of(promotion: Promotion) -> list[str]:
    return [
        on_clocks_of(promotion.time_zone, at) for at in (promotion.starts_at, promotion.ends_at)
    ]


def _listed(request: HttpRequest, promotions: list[Promotion], **grid: Any) -> Grid:
    rows = [[link_to(request, each), *_dates_of(each), offer_of(each)] for each in promotions]
    return Grid(["Promotion", "Starts", "Ends", "Offer"], rows, **grid)


def unended_promotions(request: HttpRequest) -> Grid:
    promotions = selectors.unended(clock.now())
    return _listed(request, promotions, title="Running and coming", empty="None is scheduled.")


@admin.register(Promotion)
class PromotionAdmin(ReadOnlyAdmin):
    list_display = ["name", "status", "starts", "ends", "offer"]
    fields = [*list_display[1:], "description", "created_by"]

    def status(self, promotion: Promotion) -> str:
        return status_of(promotion)

    def starts(self, promotion: Promotion) -> str:
        return _dates_of(promotion)[0]

    def ends(self, promotion: Promotion) -> str:
        return _dates_of(promotion)[1]

    def offer(self, promotion: Promotion) -> str:
        return offer_of(promotion)


@section(Promotion, permission="economy.view_transfer")
def its_entries(request: HttpRequest, promotion: Promotion) -> Iterator[object]:
    yield Buttons(
        [Button("Its entries in the ledger", f"{url_of(Transfer)}?promotion={promotion.id}")]
    )


@dataclass
class Month(Block):
    template_name = "promotions/month.html"
    first: date
    today: date
    weeks: list[list[tuple[date, str]]]
    buttons: Buttons


class CalendarQuery(forms.Form):
    month = forms.DateField(input_formats=["%Y-%m"])


@page
class PromotionCalendar(AdminPage):
    name = "promotion_calendar"
    title = "Promotions"
    permission = "promotions.view_promotion"
    menu = Menu("Economy", "calendar_month", order=72)

    def blocks(self) -> Iterator[object]:
        buttons = [Button("All promotions", url_of(Promotion))]
        if SchedulePromotion.admits(self.request):
            buttons.insert(0, Button(SchedulePromotion.title, SchedulePromotion.url(), "primary"))
        yield Buttons(buttons)
        query = CalendarQuery(self.request.GET)
        is_chosen = query.is_valid() and query.cleaned_data["month"].year in YEARS
        yield self._month(query.cleaned_data["month"] if is_chosen else clock.now().date())
        yield unended_promotions(self.request)

    def _month(self, within: date) -> Month:
        first = within.replace(day=1)
        weeks = calendar.Calendar().monthdatescalendar(first.year, first.month)
        # Two days more at each end reach the last midnight of any zone.
        since = _midnight(weeks[0][0] - 2 * DAY, "UTC")
        shown = Promotion.objects.filter(ends_at__gt=since, is_cancelled=False).filter(
            starts_at__lt=_midnight(weeks[-1][-1] + 2 * DAY, "UTC")
        )
        promotions = list(shown.order_by("starts_at", "pk"))

        def on(day: date) -> str:
            links = [link_to(self.request, each) for each in promotions if _runs_on(each, day)]
            return joined(links, "")

        turns = {"Earlier": first - DAY, "Later": first + 31 * DAY}
        return Month(
            first,
            clock.now().date(),
            [[(day, on(day)) for day in week] for week in weeks],
            Buttons(
                [Button(n, "?" + urlencode({"month": f"{d:%Y-%m}"})) for n, d in turns.items()]
            ),
        )


def _midnight(day: date, time_zone: str) -> datetime:
    return datetime.combine(day, time(), ZoneInfo(time_zone))


def _runs_on(promotion: Promotion, day: date) -> bool:
    begins, ends = (_midnight(each, promotion.time_zone) for each in (day, day + DAY))
    return promotion.starts_at < ends and promotion.ends_at > begins


class PromotionForm(ReasonForm):
    name = forms.CharField(max_length=models.LONGEST_NAME, help_text="Players see it at once.")
    description = forms.CharField(
        max_length=models.LONGEST_DESCRIPTION, required=False, widget=forms.Textarea({"rows": 2})
    )
    starts_at = LocalTimeField(label="Starts")
    ends_at = LocalTimeField(label="Ends")
    time_zone = TimeZoneField()
    item_discount = forms.IntegerField(
        min_value=0, max_value=models.LARGEST_DISCOUNT, required=False, help_text="In percent."
    )
    items = forms.MultipleChoiceField(
        choices=lambda: (
            Item.objects.filter(for_sale=True, price__gt=0)
            .order_by("name")
            .values_list("slug", "name")
        ),
        required=False,
        help_text="The discount is on these. If none is chosen, it is on every item.",
    )
    pack_bonus = forms.IntegerField(
        min_value=0,
        max_value=models.LARGEST_BONUS,
        required=False,
        help_text="The percentage added to the coins of every pack.",
    )

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        standing = current_policy()
        for name in PROMOTABLE:
            least, most = RANGES[name]
            self.fields[name] = forms.IntegerField(
                min_value=least,
                max_value=most,
                required=False,
                help_text=f"If empty, it stays {getattr(standing, name):,}.",
            )
        self.fields["reason"] = self.fields.pop("reason")  # Last.


@page
class SchedulePromotion(StaffAction):
    name = "schedule_promotion"
    title = "Schedule a promotion"
    permission = "promotions.add_promotion"
    listed_with = Promotion
    tone = "primary"
    form_class = PromotionForm

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        promotion = services.draft(self.staff, **_fields_of(data))
        starts, ends = _dates_of(promotion)
        hours = (promotion.ends_at - promotion.starts_at) / timedelta(hours=1)
        yield Facts({"Starts": starts, "Ends": ends, "Hours": f"{hours:,.1f}".removesuffix(".0")})
        if promotion.starts_at <= clock.now():
            yield Banner("Its start has passed, so it begins when you confirm.", "warning")
        standing = current_policy()
        yield Facts({"Offer": offer_of(promotion)})
        if promotion.policy:
            rows = [
                [FIELDS[name].label, getattr(standing, name), amount]
                for name, amount in promotion.policy.items()
            ]
            yield Grid(["Setting", "Usually", "In this promotion"], rows)
        lasting = promotion.ends_at - promotion.in_force_from
        yield from forecasts(Terms(standing, [promotion]), lasting=lasting)
        if others := services.overlapping(promotion):
            yield Banner(
                "It overlaps others. Nothing adds up: where two set the same thing, "
                "players get the better one.",
                "warning",
            )
            yield _listed(self.request, others)

    def perform(self, data: dict[str, Any]) -> str:
        self.subject = services.schedule(self.staff, reason=data["reason"], **_fields_of(data))
        return f"“{self.subject}” is scheduled. It starts and ends by itself."


def _fields_of(data: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in data.items() if value is not None and name != "reason"}
    return {"policy": {name: given.pop(name) for name in PROMOTABLE if name in given}} | given


@page
class StopPromotion(StaffAction):
    name = "stop_promotion"
    title = "Stop it"
    permission = "promotions.add_promotion"
    model = Promotion
    tone = "danger"

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Promotion) -> bool:
        return subject.status_at(clock.now()) in ("coming", "running")

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        yield Facts({"Status": status_of(self.subject), "Offer": offer_of(self.subject)})
        yield Banner("The offer is withdrawn at once. Players keep what it has already paid.")

    def perform(self, data: dict[str, Any]) -> str:
        stopped = services.stop(self.staff, self.subject.id, reason=data["reason"])
        return f"“{stopped}” {'is cancelled' if stopped.is_cancelled else 'has ended'}."
