"""What the feed costs a ranked game, and how soon and how fast webhooks go out.

A few percent would be lost in the noise between two runs. So the feed's own work for the games
just played is done again, many times, and set against the CPU of those whole games.
`feed:100` sets the number of games.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterator
from statistics import quantiles
from time import perf_counter

from benchmarks.service import ranked
from benchmarks.service.around import GAMES_A_SECOND
from benchmarks.service.deployment import PATIENCE_SECONDS, Deployment, deployed
from benchmarks.service.running import collect
from benchmarks.service.trial import Figure, Trial
from harness.webhooks import Receiver


def figures(trial: Trial) -> Iterator[Figure]:
    with deployed(trial, players=2 * trial.size(quick=30, full=200)) as site:
        site.slow_the_clocks()
        yield from collect(site, _run(site, repeats=1000 if trial.quick else 5000))


async def _run(site: Deployment, *, repeats: int) -> AsyncIterator[Figure]:
    for phone in site.phones:
        phone.open_inbox()
    await ranked.warm_up(site.phones, "classic")
    await site.finish_chores()
    with site.metered() as idle:
        await asyncio.sleep(2)
    with site.metered() as busy:
        tables = await ranked.seat(site.phones, "classic", a_second=2 * GAMES_A_SECOND)
        await ranked.each(tables, lambda table: table.play(to_the_end=False))
        await ranked.each(tables, ranked.Table.end, a_second=GAMES_A_SECOND)
        await ranked.each(tables, ranked.Table.hear_ratings)
        await site.finish_chores()
    spent = sum(busy.cpu.values()) - sum(idle.cpu.values()) * busy.seconds / idle.seconds
    whole = 1000 * spent / len(tables)

    code = f"from benchmarks.service.feed_work import repeat; repeat({repeats})"
    own = json.loads(await asyncio.to_thread(site.server.run, "shell", "--no-imports", "-c", code))
    yield Figure("CPU of a whole ranked game, ms", whole)
    yield Figure("the feed's part of it, ms", own, note="with each game settled alone")
    yield Figure("the feed adds, %", 100 * own / (whole - own), "5")

    with Receiver() as healthy, Receiver(lambda _: None) as hanging:
        staff = await asyncio.to_thread(site.server.staff)
        hanging.subscribe(staff)
        path = healthy.subscribe(staff)
        staff.post(f"{path}/test", expect=202)  # A worker's first request loads its HTTP client.
        await _until(lambda: bool(healthy.heard))
        yield await _time_to_hear(site, healthy)

        backlog = site.count("SELECT count(*) FROM feed_event")
        healthy.heard.clear()
        started = perf_counter()
        staff.post(f"{path}/replay", {"since": "2000-01-01T00:00:00Z"}, expect=202)
        await _until(lambda: len(healthy.heard) >= backlog)
        rate = backlog / (healthy.heard[-1].at - started)
        yield Figure("a backlog drains, events a second", rate, "500", f"of {backlog:,}")
        assert hanging.heard


async def _time_to_hear(site: Deployment, healthy: Receiver) -> Figure:
    """From sending a game's last move, to the receiver's having its `game.finished`."""
    tables = await ranked.seat(site.phones, "classic", a_second=2 * GAMES_A_SECOND)
    ended_at = {}

    async def end(table: ranked.Table) -> None:
        ended_at[table.view["id"]] = perf_counter()
        await table.end()

    def waits() -> list[float]:
        results = (each for each in healthy.heard if each.event["type"] == "game.finished")
        return [each.at - ended_at[each.event["data"]["game"]] for each in results]

    await ranked.each(tables, end, a_second=GAMES_A_SECOND)
    await _until(lambda: len(waits()) >= len(tables))
    cuts = quantiles(waits(), n=100, method="inclusive")
    label = "a result is heard beside a receiver that hangs, 99th percentile, ms"
    return Figure(label, 1000 * cuts[98], "1,000", f"median {1000 * cuts[49]:.0f}")


async def _until(is_so: Callable[[], bool]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
