"""The tables of quick play that are waiting for people."""

from collections.abc import Iterator
from datetime import timedelta

from common.admin import AdminPage, Grid, Menu, Stat, Stats, capped_count, page
from games.ladders.models import QuickGame
from games.play import store
from games.play.models import LIVE, Game, Reminder

TABLES_SHOWN = 50
LARGEST_COUNT = 10_000


@page
class QuickPlayPage(AdminPage):
    name = "quick_play"
    title = "Quick play"
    permission = "ladders.view_ladder"
    menu = Menu("Play", "bolt", order=25)

    def blocks(self) -> Iterator[object]:
        waiting = QuickGame.objects.filter(game__status=Game.Status.WAITING)
        slow = Reminder.objects.filter(game__status__in=LIVE)
        yield Stats(
            [
                Stat("Tables waiting", capped_count(waiting, LARGEST_COUNT), "for people"),
                Stat(
                    "Correspondence games",
                    capped_count(slow, LARGEST_COUNT),
                    "open, with turns of an hour or more",
                ),
            ]
        )
        soonest = waiting.select_related("game").order_by("due_at")[: TABLES_SHOWN + 1]
        yield Grid(
            ["Rule set", "Seats taken", "A turn", "Opened", "CPUs come"],
            list(map(_row, soonest)),
            title="Waiting now",
            empty="Nobody is waiting for quick play.",
            most=TABLES_SHOWN,
        )


def _row(listing: QuickGame) -> list[object]:
    taken = sum(seat.joined for seat in store.decode_game(listing.game.snapshot).seats)
    return [
        listing.ruleset.title(),
        f"{taken} of {listing.seats}",
        str(timedelta(seconds=listing.turn_seconds)),
        listing.game.created_at,
        listing.due_at if listing.wants_cpus else "Never",
    ]
