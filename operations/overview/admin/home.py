"""The state of the service at a glance."""

from collections.abc import Iterator, Sequence

from django.urls import reverse

from common.admin import (
    ANY_STAFF,
    AdminPage,
    Chart,
    Grid,
    Menu,
    Stat,
    Stats,
    capped_count,
    in_seconds,
    link,
    page,
)
from economy import selectors as economy
from games.ladders.activity import QueueSummary, queue_summaries
from games.ladders.models import Ticket
from games.play import pace, selectors, store
from games.play.models import LIVE, Game
from games.play.snapshots import PUBLIC_MODES
from games.tournaments.models import Tournament
from operations.overview import roll_ups
from operations.overview.admin import attention
from operations.overview.admin.attention import visible_tournaments
from operations.overview.models import Day

LARGEST_COUNT = 10_000
MOST_GAMES_READ = 5000
LISTED_TOURNAMENTS = 8
MODES = ["ranked", "tournament", "exhibition", "demo"]


@page
class Home(AdminPage):
    name = "index"
    path = ""
    title = "Home"
    permission = ANY_STAFF
    menu = Menu("", "home", order=0)
    template_name = "overview/home.html"

    def blocks(self) -> Iterator[object]:
        days, queues = roll_ups.charted_days(), queue_summaries()
        yield from attention.blocks(self.request)
        yield _now(days[-1])
        yield from _charts(days)
        if self.staff.has_perm("economy.view_dailyflow"):
            yield from _coin_charts(len(days))
        yield _queues(queues)
        yield self._tournaments()

    def _tournaments(self) -> Grid:
        running = Tournament.objects.filter(status=Tournament.Status.RUNNING)
        events = list(running.order_by("-id")[: LISTED_TOURNAMENTS + 1])
        own = visible_tournaments(self.request).filter(pk__in=[event.pk for event in events])
        desks = {
            pk: reverse("admin:tournaments_tournament_desk", args=[pk])
            for pk in own.values_list("pk", flat=True)
        }
        rows = [
            [
                link(event.name, desks.get(event.pk) or event.get_absolute_url()),
                f"{event.round} of {event.last_round or event.round}" if event.has_rounds else None,
                event.entrants,
                event.pool,
            ]
            for event in events
        ]
        headers = ["Tournament", "Round", "Players", "Prize pool"]
        return Grid(
            headers,
            rows,
            title="Running tournaments",
            empty="None is running.",
            most=LISTED_TOURNAMENTS,
        )


def _now(today: Day) -> Stats:
    live = Game.objects.filter(settled_at=None, status__in=LIVE)
    late = f"{today.mean_lateness * 1000:,.0f} ms" if today.deadlines else None
    return Stats(
        [
            Stat("Players at tables", _seated(), f"{today.active_players:,} played today"),
            Stat(
                "Games open",
                capped_count(live.values("creator"), LARGEST_COUNT),
                f"{sum(today.games_by_mode.values()):,} dealt today",
            ),
            Stat("In the queues", Ticket.objects.filter(match=None).count(), _waits(today)),
            Stat("New players", today.new_players, "today"),
            Stat("Clock lateness", late, f"{today.deadlines:,} deadlines today"),
        ]
    )


def _seated() -> int | str:
    """Only a game's snapshot says who has joined it, and who has left."""
    public = selectors.unsettled_public_games()  # These may be paused, and so never due.
    private = selectors.games_due_soon().exclude(mode__in=PUBLIC_MODES)
    stored = list(public.values_list("snapshot", flat=True)[:MOST_GAMES_READ])
    stored += private.values_list("snapshot", flat=True)[: MOST_GAMES_READ - len(stored)]
    players = {
        seat.player.id
        for snapshot in map(store.decode_game, stored)
        if not pace.is_correspondence(snapshot.turn_seconds)
        for seat in snapshot.seats
        if seat.player and seat.joined and snapshot.is_playing(seat.player.id)
    }
    return len(players) if len(stored) < MOST_GAMES_READ else f"{len(players):,}+"


def _waits(today: Day) -> str:
    if today.median_wait is None:
        return "no matches today"
    return f"median wait {in_seconds(today.median_wait)}"


def _charts(days: Sequence[Day]) -> Iterator[Chart]:
    labels = [f"{day.date:%b} {day.date.day}" for day in days]
    players = {
        "Played": [day.active_players for day in days],
        "New": [day.new_players for day in days],
    }
    yield Chart("Players by day", labels, players, kind="line")
    games = {mode.title(): [day.games_by_mode.get(mode, 0) for day in days] for mode in MODES}
    yield Chart("Games by day", labels, games, stacked=True)
    waits = {
        "Median": [day.median_wait for day in days],
        "90th percentile": [day.p90_wait for day in days],
    }
    yield Chart("Queue waits, in seconds", labels, waits, kind="line")
    lateness = {
        "Mean": [round(day.mean_lateness * 1000) for day in days],
        "Worst": [round(day.worst_lateness * 1000) for day in days],
    }
    yield Chart("Clock lateness, in milliseconds", labels, lateness)


def _coin_charts(day_count: int) -> Iterator[Chart]:
    totals = economy.daily_totals(day_count)
    labels = [f"{total.day:%b} {total.day.day}" for total in totals]
    flows = {"Issued": [t.issued for t in totals], "Spent": [t.spent for t in totals]}
    yield Chart("Calicoins issued and spent", labels, flows)
    yield Chart("Calicoins held", labels, {"In wallets": [t.held for t in totals]}, kind="line")


def _queues(queues: Sequence[QueueSummary]) -> Grid:
    rows = [
        [
            queue.ladder.name,
            queue.searching,
            in_seconds(queue.longest_wait) if queue.searching else None,
            in_seconds(queue.median_wait),
            in_seconds(queue.p90_wait),
        ]
        for queue in queues
    ]
    headers = ["Ladder", "Searching", "Longest now", "Median wait", "90th percentile"]
    return Grid(
        headers,
        rows,
        title="Queues, with the waits of the latest matches",
        empty="No ladder is open.",
    )
