"""More clients than the API can serve, who give up instead of waiting."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import timedelta
from itertools import cycle, islice

from harness.faults.link import Link

ACCOUNTS = 100
WAVE = 600
PATIENCE_SECONDS = 1.5
TIME_TO_NOTICE = timedelta(seconds=1)
# A request that had begun when its client left may finish. Fewer than this run at once.
MOST_IN_PROGRESS = 20
# These games are the only ones in the run that have a creator.
NEW_GAME = {
    "ruleset": "classic",
    "mode": "exhibition",
    "opponents": [{"cpu": "easy"}],
    "turn_seconds": 600,
}


async def rush(tokens: Sequence[str], ports: Callable[[], list[int]], *, seconds: float) -> None:
    """Wave after wave asks for new games. Returns as the last wave leaves."""

    async def ask(token: str) -> None:
        with closing(Link(token, ports)) as link, suppress(OSError, EOFError):
            await link.send("POST", "/games", "", NEW_GAME)

    ends_at = time.monotonic() + seconds
    while time.monotonic() < ends_at:
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                await asyncio.gather(*map(ask, islice(cycle(tokens), WAVE)))
