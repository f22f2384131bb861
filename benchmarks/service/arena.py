"""An arena whose players pause and return. `arena:200,60s` sets its size and its length."""

import asyncio
import math
import random
from collections.abc import AsyncIterator, Iterator
from functools import partial
from itertools import cycle

from benchmarks.service.deployment import PATIENCE_SECONDS, Deployment, deployed
from benchmarks.service.players.crowd import director_of, meanwhile, persist
from benchmarks.service.players.phone import Phone
from benchmarks.service.players.sitting import Sitting
from benchmarks.service.running import collect
from benchmarks.service.trial import Figure, Trial, split
from harness.arena import miscounts
from harness.client import Json

ARRIVALS_A_SECOND = 100
SECONDS_A_MOVE = 1
PAUSE_CHANCE, LONGEST_PAUSE_SECONDS = 0.15, 20
RESIGN_CHANCE, MOST_MOVES_BEFORE_RESIGNING = 0.15, 16
WAIT = "the next game"
# Requests that the arena's end overtakes are refused, so troubles are counted until just before it.
LAST_SECONDS = 3


def figures(trial: Trial) -> Iterator[Figure]:
    with deployed(trial, players=trial.size(quick=100, full=500)) as site:
        yield from collect(site, _run(site, seconds=trial.seconds(quick=30, full=600)))


async def _run(site: Deployment, *, seconds: int) -> AsyncIterator[Figure]:
    director, tally = director_of(site), site.tally
    path = await _start(site, director, seconds)
    arriving = len(site.phones) / ARRIVALS_A_SECOND
    async with meanwhile(_visit(phone, path, random.uniform(0, arriving)) for phone in site.phones):
        with site.metered() as usage:
            await asyncio.sleep(seconds - LAST_SECONDS)
    troubles = list(tally.troubles())
    async with asyncio.timeout(PATIENCE_SECONDS):
        while (await director.call("GET", path))["status"] == "running":  # noqa: ASYNC110
            await asyncio.sleep(1)

    standings = await _listed(director, f"{path}/standings")
    tables = await _listed(director, f"{path}/pairings")
    # One reader of them all would pass the limit on requests.
    readers = zip((table["games"][0] for table in tables), cycle(site.phones))
    views = {pk: await phone.call("GET", f"/games/{pk}") for pk, phone in readers}
    wrong = list(miscounts(standings, tables, views))
    director.hang_up()
    among = f"among {len(site.phones):,} for {seconds} s"
    for figure in (
        Figure(f"median wait for a game {among}, s", tally.percentile(WAIT, 50), "5"),
        Figure("99th percentile of that wait, s", tally.percentile(WAIT, 99)),
        Figure("games that counted", len(tables)),
        Figure("returns from a pause", len(tally.waits["a return"])),
        Figure("players missing from the standings", len(site.phones) - len(standings), "0"),
        Figure("standings that differ from a recount", len(wrong), "0", " ".join(wrong[:1])),
        *troubles,
        *split("CPU, % of a core", usage.cpu, scale=100 / usage.seconds),
    ):
        yield figure


async def _start(site: Deployment, director: Phone, seconds: int) -> str:
    minutes = math.ceil(seconds / 60)
    terms = {"name": "Arena", "ruleset": "classic", "format": "arena", "minutes": minutes}
    path = f"/tournaments/{(await director.call('POST', '/tournaments', terms))['id']}"
    await director.call("POST", f"{path}/start", {})
    shorten = "UPDATE tournaments_tournament SET ends_at = ends_at - make_interval(secs => %s)"
    site.database.execute(shorten, [60 * minutes - seconds])
    return path


async def _visit(phone: Phone, path: str, after_seconds: float) -> None:
    await asyncio.sleep(after_seconds)
    phone.open_inbox()
    await persist(partial(phone.send, "POST", f"{path}/entry"))
    while True:
        await persist(partial(_play_a_game, phone, path))


async def _play_a_game(phone: Phone, path: str) -> None:
    with phone.tally.timing(WAIT):
        notice = await phone.notices["pairing"].get()
    view = await phone.call("POST", f"/games/{notice['game']}/join")
    if pauses := random.random() < PAUSE_CHANCE:
        await phone.send("DELETE", f"{path}/entry")
    resigns = random.random() < RESIGN_CHANCE
    await Sitting(phone, view, seconds_a_move=SECONDS_A_MOVE).play(
        resign_after=random.randrange(MOST_MOVES_BEFORE_RESIGNING) if resigns else None
    )
    if pauses:
        await asyncio.sleep(random.uniform(0, LONGEST_PAUSE_SECONDS))
        with phone.tally.timing("a return"):
            await phone.send("POST", f"{path}/entry")


async def _listed(phone: Phone, path: str) -> list[Json]:
    page = await phone.call("GET", f"{path}?limit=200")
    rows: list[Json] = page["results"]
    while page["next"]:
        page = await phone.call("GET", page["next"].partition("/api/v1")[2])
        rows += page["results"]
    return rows
