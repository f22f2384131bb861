"""The reports, which read roll-ups, and the forecast, which also reads the day's ledger."""

from collections.abc import Iterator

from accounts.clients.models import BUILT_IN
from benchmarks.scale import bulk, core, economy
from benchmarks.scale.bulk import PLAYER
from benchmarks.scale.site import A_DAYS_ROWS, Probe, Site
from common import clock
from operations.reports import roll_ups
from operations.reports.admin import REPORTS
from operations.reports.models import Figure, Journey, Progress

TITLE = "Reports"
NEEDS = [core.fill, economy.fill]

DETAILS = {
    **dict.fromkeys(["daily", "monthly", "joined"], ""),
    **dict.fromkeys(["reached", "followed"], "played"),
    **dict.fromkeys(["orders", "packs", "pack_coins"], "coins.1000"),
    **dict.fromkeys(["coins", "times"], "welcome:"),
    "returned": "1",
    "issued": "welcome",
    "burned": "summon",
}


def fill(size: int) -> None:
    """A year's figures are as many rows on any server. The bulk rows' ids are of no real day."""
    day, app = f"bulk_time(n, {size})::date", f"'{BUILT_IN}'"
    bulk.insert(
        Journey, size, player=PLAYER, app=app, joined=day, last_active=day,
        registered="true", has_changed="false",
    )  # fmt: skip
    for measure, detail in DETAILS.items():
        bulk.insert(
            Figure, 365, measure=f"'{measure}'", day="current_date - 1 - n", app=app,
            detail=f"'{detail}'", value=str(size // 365 + 1),
        )  # fmt: skip
    Progress.objects.update_or_create(pk=1, defaults={"open_day": clock.now().date()})


def probes(site: Site) -> Iterator[Probe]:
    yield Probe(
        "sweep: roll up the reports",
        lambda: site.house.inside(roll_ups.refresh),
        is_slow=True,
        note="It reads every wallet and every refund.",
    )
    yield from site.admin_pages(
        {
            "retention and actives": "player-reports/",
            "retention and actives, of one app": f"player-reports/?app={BUILT_IN}",
            "sales and promotions": "coin-reports/",
            **{f"export of {name}": f"export-report/?report={name}" for name in REPORTS},
        }
    )
    form = {"name": "Timing", "time_zone": "UTC", "daily_reward": "100", "reason": "Timing"}
    form |= {"starts_at": "2100-01-01T00:00", "ends_at": "2100-01-03T00:00"}
    yield Probe(
        "admin: a promotion's preview, with its forecast",
        lambda: site.submit("/admin/schedule-promotion/", form).raise_for_status(),
        note=A_DAYS_ROWS,
    )
