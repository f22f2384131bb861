"""One ladder at a glance: its queue as it moves, its ratings and its seasons."""

from collections.abc import Iterable
from typing import Any

from django.db.models import prefetch_related_objects

from common.admin import (
    AdminPage,
    Grid,
    Stat,
    Stats,
    badge,
    buttons_for,
    in_seconds,
    link_to,
    page,
)
from games.ladders import activity
from games.ladders.admin.seasons import distribution_charts, status_badge
from games.ladders.boards import standings
from games.ladders.models import Ladder
from games.ladders.queueing.tickets import all_searching, seconds_waited, show_ticket
from games.ladders.selectors import running_season

TICKETS_SHOWN = 20
SEASONS_SHOWN = 12


@page
class LadderActivity(AdminPage):
    name = "ladder_activity"
    title = "Queue and seasons"
    permission = "ladders.view_ladder"
    model = Ladder
    template_name = "ladders/activity.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(live=[self._waits(), self._queue()], **kwargs)

    def blocks(self) -> Iterable[object]:
        if "HX-Request" in self.request.headers:
            return  # The page is asking for its live part again.
        season = running_season(self.subject.pk)
        yield from distribution_charts(season)
        latest = self.subject.seasons.order_by("-number")[: SEASONS_SHOWN + 1]
        yield Grid(
            ["Season", "Status", "Starts", "Ends", "Ranked", "Calicoins paid"],
            [
                [
                    link_to(self.request, each, text=f"Season {each.number}"),
                    status_badge(each),
                    each.starts_at,
                    each.ends_at,
                    standings.players_listed(each),
                    each.coins_paid,
                ]
                for each in latest
            ],
            title="Seasons",
            most=SEASONS_SHOWN,
            buttons=buttons_for(self.request, season).buttons,
        )

    def _waits(self) -> Stats:
        now = activity.queue_summary(self.subject)
        gap = None if now.median_gap is None else round(now.median_gap)
        return Stats(
            [
                Stat("Searching", now.searching, f"longest wait {in_seconds(now.longest_wait)}"),
                Stat("Playing", now.playing, "people in its games"),
                Stat("Median wait", in_seconds(now.median_wait), "in the latest matches"),
                Stat("Nine in ten within", in_seconds(now.p90_wait), "in the latest matches"),
                Stat("Median rating gap", gap, "highest to lowest at a table"),
            ]
        )

    def _queue(self) -> Grid:
        ladder = self.subject
        searching = [ticket for ticket in all_searching() if ladder.slug in ticket.searches]
        longest = sorted(searching, key=lambda ticket: ticket.queued_at)[: TICKETS_SHOWN + 1]
        prefetch_related_objects(longest, "player")
        for ticket in longest:
            ticket.search_on(ticket.searches, first=ladder)
        return Grid(
            ["Player", "Rating", "Waited", "Window", "Also on", "CPUs after", ""],
            [
                [
                    link_to(self.request, ticket.player),
                    str(ticket.rating),
                    in_seconds(seconds_waited(ticket)),
                    show_ticket(ticket).window,
                    ", ".join(show_ticket(ticket).also),
                    in_seconds(ticket.cpu_after_seconds if ladder.allows_cpus else None),
                    badge("Goes first", "info") if ticket.goes_first else " ",
                ]
                for ticket in longest
            ],
            title="Waiting longest",
            empty="Nobody is searching.",
            most=TICKETS_SHOWN,
        )
