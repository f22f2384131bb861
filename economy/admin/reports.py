from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest

from common import audit, clock
from common.admin import (
    AdminPage,
    Button,
    Chart,
    Grid,
    Menu,
    Stat,
    Stats,
    link,
    link_to,
    page,
    signed,
    url_of,
)
from common.refusals import InvalidRequest
from common.spreadsheets import csv_response
from economy import selectors
from economy.admin.books import verdict
from economy.admin.wallets import WalletAdmin
from economy.flows import Flow, FlowKey, Flows, flows_between
from economy.models import Kind, Transfer, Wallet

MOST_DAYS = 3 * 366
TOP_HOLDERS = 10

# Each heading of the ledger's export, and where its value is found.
ENTRY_COLUMNS = {
    "entry id": "id",
    "at (UTC)": "at",
    "kind": "kind",
    "player id": "postings__wallet",
    "name": "postings__wallet__player__name",
    "house account": "postings__house",
    "amount": "postings__amount",
    "balance after": "postings__balance",
    "cause": "cause_type",
    "cause id": "cause_id",
    "reverses": "reverses",
    "reason": "reason",
}


class PeriodForm(forms.Form):
    first = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}))
    last = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}))


class AboutPeriod(AdminPage):
    permission = "economy.view_dailyflow"
    default_days = 30

    @cached_property
    def form(self) -> PeriodForm:
        today = clock.now().date()
        defaults = {"first": today - timedelta(days=self.default_days - 1), "last": today}
        return PeriodForm(
            {name: self.request.GET.get(name) or day for name, day in defaults.items()}
        )

    @cached_property
    def days(self) -> tuple[date, date]:
        if not self.form.is_valid():
            raise InvalidRequest("Write the dates as YYYY-MM-DD.", field="")
        first, last = self.form.cleaned_data["first"], self.form.cleaned_data["last"]
        last = min(last, clock.now().date())
        if not 0 <= (last - first).days < MOST_DAYS:
            detail = "A period starts no later than it ends, or today, and lasts up to three years."
            raise InvalidRequest(detail, field="")
        return first, last

    @property
    def moments(self) -> tuple[datetime, datetime]:
        since, last = (datetime.combine(day, time(), UTC) for day in self.days)
        return since, last + timedelta(days=1)

    def export(self, what: str, headers: list[str], rows: Iterator[Any]) -> Any:
        first, last = self.days
        audit.record(self.name, self.staff, actor_id=self.staff.id, first=first, last=last)
        return csv_response(f"{what}-{first}-to-{last}.csv", headers, rows)


def _label(key: FlowKey) -> str:
    label = str(Kind(key.kind).label)
    return f"{label}, reversed" if key.is_reversal else label


@page
class EconomyReport(AboutPeriod):
    name = "economy_report"
    title = "Sources and sinks"
    menu = Menu("Economy", "monitoring", order=10)
    template_name = "economy/report.html"

    @property
    def exports(self) -> list[Button]:
        period = urlencode(dict(zip(["first", "last"], self.days, strict=True)))
        return [Button(one.title, f"{one.url()}?{period}") for one in (ExportFlows, ExportEntries)]

    def blocks(self) -> Iterator[object]:
        opening, flows = flows_between(*self.days)
        totals = selectors.totals_by_day(*self.days, opening, flows)
        yield Stats(
            [
                Stat("Held at the start", opening),
                Stat("Entered wallets", signed(sum(total.issued for total in totals))),
                Stat("Left wallets", signed(-sum(total.spent for total in totals))),
                Stat("Held at the end", totals[-1].held),
                Stat("House cut", selectors.cuts_between(*self.moments), "Kept from entry fees"),
            ]
        )
        yield verdict(selectors.latest_check())
        days = [total.day for total in totals]
        labels = [f"{day:%b} {day.day}" for day in days]
        yield Chart("Net flow by kind", labels, self._net_by_kind(flows, days), stacked=True)
        yield Chart("Held in wallets", labels, {"Calicoins": [t.held for t in totals]}, "line")
        yield self._by_kind(flows)
        richest = Wallet.objects.select_related("player").order_by(*WalletAdmin.ordering)
        yield Grid(
            ["Player", "Balance"],
            [[link_to(self.request, w, text=w.player), w.balance] for w in richest[:TOP_HOLDERS]],
            title="Top holders now",
            buttons=[Button("All wallets", url_of(Wallet))],
        )

    def _net_by_kind(self, flows: Flows, days: list[date]) -> dict[str, list[int]]:
        series: dict[str, list[int]] = defaultdict(lambda: [0] * len(days))
        for key, flow in sorted(flows.items(), key=lambda item: item[0].kind):
            label = Kind.REVERSAL.label if key.is_reversal else _label(key)
            series[str(label)][(key.day - days[0]).days] += flow.issued - flow.spent
        return series

    def _by_kind(self, flows: Flows) -> Grid:
        since, until = self.moments
        sums: dict[tuple[str, str], Flow] = defaultdict(Flow)
        for key, flow in flows.items():
            row = _label(key), Kind.REVERSAL if key.is_reversal else key.kind
            sums[row] = sums[row].plus(flow)
        ledger = f"{url_of(Transfer)}?{urlencode({'at__gte': since, 'at__lt': until})}"
        return Grid(
            ["Kind", "Entered wallets", "Left wallets", "Net", "Entries"],
            [
                [
                    link(label, f"{ledger}&kind__exact={kind}"),
                    issued,
                    spent,
                    signed(issued - spent),
                    n,
                ]
                for (label, kind), (issued, spent, n) in sorted(sums.items())
            ],
            title="By kind",
            empty="No coins moved.",
        )


@page
class ExportFlows(AboutPeriod):
    name = "export_flows"
    title = "Export by day"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        _, flows = flows_between(*self.days)
        rows = ([key.day, _label(key), *flow] for key, flow in sorted(flows.items()))
        headers = ["day", "kind", "entered wallets", "left wallets", "entries"]
        return self.export("coins-by-day", headers, rows)


@page
class ExportEntries(AboutPeriod):
    name = "export_entries"
    title = "Export every entry"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        rows = (
            row
            for transfers in selectors.transfers_in_slices(*self.moments)
            for row in transfers.order_by("at", "id").values_list(*ENTRY_COLUMNS.values())
        )
        return self.export("entries", list(ENTRY_COLUMNS), rows)
