"""Statistics and a rival for every player, and a game to watch for one in 200."""

from collections.abc import Iterator

from accounts.presence.models import Crowd, Process
from benchmarks.scale import bulk, core
from benchmarks.scale.bulk import GAME, OWNER, PLAYER, bulk_id
from benchmarks.scale.site import Probe, Site
from games.play import store
from games.play.models import Game
from games.statistics.models import Performance, Rivalry, Totals
from games.watching.models import Listing

TITLE = "Statistics and watching"
NEEDS = [core.fill_players]


def fill(size: int) -> None:
    classic = "'classic'"
    record = {"games": "90", "wins": "40", "times_gone_out": "30", "turns_going_out": "200"}
    bulk.insert(Totals, size, player=PLAYER, ruleset=classic, **record)
    bulk.insert(
        Rivalry, f"generate_series(1, {size - 1}) AS n", first="bulk_id('player', 0)",
        second=PLAYER, ruleset=classic, lead="1", games="3",
    )  # fmt: skip
    bulk.insert(
        Performance, size, player=OWNER, game=GAME, ruleset=classic, at=f"bulk_time(n, {size})",
        place="1", is_shared="false", times_gone_out="1", turns_going_out="7",
    )  # fmt: skip
    _fill_live_games(max(size // 200, 60))


def _fill_live_games(count: int) -> None:
    """Copies of one, with no clock running."""
    game = next(each.game for each in core.one_finished_game() if each.game.status == "active")
    live, process = "bulk_id('live game', n)", "bulk_id('process', 1)"
    bulk.insert(
        Game, count, {"snapshot": store.encode(game)}, id=live, ruleset="'classic'",
        mode="'ranked'", version=str(game.version), status="'active'", snapshot="%(snapshot)s",
    )  # fmt: skip
    bulk.insert(Listing, count, game=live, rating="1000 + n %% 1000")
    bulk.insert(Process, 1, id=process, alive_until="now() + interval '1 day'")
    bulk.insert(Crowd, count, game=live, process=process, spectators="2")


def probes(site: Site) -> Iterator[Probe]:
    yield site.counted_get("/players/{id}/stats", f"/players/{bulk_id('player', 7)}/stats")
    yield site.counted_get("/watch", "/watch")
