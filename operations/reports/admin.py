from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from django import forms
from django.http import HttpRequest
from django.utils.http import urlencode

from accounts.clients.models import ClientApp
from common.admin import AsOfNow, Banner, Button, Chart, Grid, Menu, page, signed
from common.refusals import InvalidRequest
from economy.admin.policy import FORECASTS
from economy.admin.reports import AboutPeriod, PeriodForm
from economy.promotions.terms import Terms
from operations.reports import forecast, roll_ups, tables
from operations.reports.models import NO_APP
from operations.reports.tables import Scope, Table

NO_APP_CHOICE = "(none)"
DAYS_LISTED = 31


class Report(NamedTuple):
    title: str
    table_of: Callable[[Scope], Table]
    note: str


REPORTS = {
    "actives": Report(
        "Actives",
        tables.actives,
        "A player is active on a day when a game of theirs begins. Monthly actives were so in "
        "the 30 days up to it.",
    ),
    "retention": Report(
        "Retention by weekly cohort",
        tables.retention,
        "The share who were active just 1, 7 and 30 days after joining, of those for whom that day "
        "has ended.",
    ),
    "funnel": Report(
        "From guest to paying",
        tables.funnel,
        "Those who joined in the period, as guests or not, and what they have done since.",
    ),
    "sinks": Report(
        "Sinks as a share of sources",
        tables.sinks,
        "Less any reversals. Fees that become prizes are neither. The house cut and house money "
        "belong to no app.",
    ),
    "packs": Report(
        "Packs sold and refunded",
        tables.packs,
        "By the app that sold them, without test purchases. A refund counts on its sale's day.",
    ),
    "balances": Report(
        "Coins by percentile",
        tables.balances,
        "Registered accounts, as last counted in the period. Days before counting began have none.",
    ),
    "promotions": Report(
        "Promotions beside the weeks before",
        tables.promotions_compared,
        f"The latest {tables.MOST_PROMOTIONS} in the period, by whole UTC days. Actives are a "
        "daily mean, and the rest are totals. Gained is the coins that it gave or saved players.",
    ),
}


def _apps() -> list[tuple[str, str]]:
    known = ClientApp.objects.order_by("name").values_list("pk", "name")
    return [("", "All apps"), *known, (NO_APP_CHOICE, "Unknown or none")]


class ScopeForm(PeriodForm):
    app = forms.ChoiceField(choices=_apps, required=False)


class AboutScope(AboutPeriod):
    @cached_property
    def form(self) -> ScopeForm:
        return ScopeForm({**super().form.data, "app": self.request.GET.get("app", "")})

    @cached_property
    def scope(self) -> Scope:
        if "app" in self.form.errors:
            raise InvalidRequest("There is no such app.", field="")
        app = self.form.cleaned_data["app"]
        return Scope(*self.days, {"": None, NO_APP_CHOICE: NO_APP}.get(app, app))


class ReportPage(AboutScope):
    template_name = "economy/report.html"
    reports: ClassVar[list[str]]

    def blocks(self) -> Iterator[object]:
        scope, so_far = self.scope, roll_ups.progress()
        if so_far and so_far.counted_at:
            yield Banner(f"Counted up to {so_far.counted_at:%Y-%m-%d %H:%M} UTC.")
        else:
            reached = f" It has reached {so_far.open_day}." if so_far else ""
            yield Banner(f"A worker has yet to count all of this.{reached}", "warning")
        for name in self.reports:
            yield from self._shown(name, REPORTS[name].table_of(scope))

    def _shown(self, name: str, table: Table) -> Iterator[object]:
        report, rows = REPORTS[name], table.rows
        if name == "actives":
            days, _, daily, monthly = zip(*rows, strict=True)
            labels = [f"{day:%b} {day.day}" for day in days]
            yield Chart("Active players", labels, {"Daily": daily, "Monthly": monthly}, "line")
            rows = rows[::-1]
        query = urlencode({**self.form.data, "report": name})
        export = Button("Export", f"{ExportReport.url()}?{query}")
        most = DAYS_LISTED if name == "actives" else None
        yield Grid(table.headers, rows, report.title, buttons=[export], most=most, note=report.note)


@page
class PlayerReports(ReportPage):
    name = "player_reports"
    title = "Retention and actives"
    menu = Menu("Economy", "groups", order=11)
    reports = ["retention", "funnel", "actives"]
    default_days = 84  # Or no cohort would have reached its day 30.


@page
class CoinReports(ReportPage):
    name = "coin_reports"
    title = "Sales and promotions"
    menu = Menu("Economy", "query_stats", order=12)
    reports = ["sinks", "packs", "balances", "promotions"]


@page
class ExportReport(AboutScope):
    name = "export_report"
    title = "Export a report"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if (name := request.GET.get("report", "actives")) not in REPORTS:
            raise InvalidRequest(f"Choose a report: {', '.join(REPORTS)}.", field="")
        headers, rows = REPORTS[name].table_of(self.scope)
        app = dict(_apps())[self.form.cleaned_data["app"]]
        return self.export(name, ["App", *headers], ([app, *row] for row in rows))


def forecast_of(was: Terms, wanted: Terms, lasting: timedelta | None) -> AsOfNow:
    lines = forecast.forecast(was, wanted)
    rows = [(each.kind.label, each.happened, each.forecast) for each in lines]
    rows = [row for row in rows if row[1] != row[2]]
    for name, is_source in (("All coins issued", True), ("All coins burned", False)):
        group = [each for each in lines if each.is_source == is_source]
        rows.append((name, sum(e.happened for e in group), sum(e.forecast for e in group)))
    headers = ["Kind", "What happened", "On the new terms", "Difference"]
    shown = [[name, then, new, signed(new - then)] for name, then, new in rows]
    if lasting:
        headers.append("Difference, for as long as it runs")
        for row, (_, then, new) in zip(shown, rows, strict=True):
            row.append(signed(round((new - then) * (lasting / forecast.REPLAYED))))
    note = (
        "It assumes that players do just what they did, whatever the amounts. What you change is "
        "paid at the new amounts throughout, and the rest stays as it happened. A reward that was "
        "turned off has nothing to replay."
    )
    title = f"Forecast: the last {forecast.REPLAYED.days} days, replayed"
    return AsOfNow(Grid(headers, shown, title, note=note))


FORECASTS.append(forecast_of)
