import asyncio
from collections import Counter

import pytest

from common.realtime import wakeups, watching
from common.realtime.wakeups import Wakeup

pytestmark = pytest.mark.embedded_only


def woken_at_once_and_in_all(count, *, spreads_crowds):
    """Everyone is sent the same wake-up twice, as by Redis and the back office."""
    keys, heard = [b"%d" % number for number in range(count)], Counter()

    async def run():
        watcher = watching.Watcher("test", lambda _: [], spreads_crowds=spreads_crowds)
        for key in keys:
            watcher.watch(key, lambda wakeup: heard.update([wakeup.key]))
        for _ in range(2):
            wakeups.deliver(wakeups.Broadcast("test", [Wakeup(key, 1) for key in keys]))
        await asyncio.sleep(0)
        at_once = len(heard)
        async with asyncio.timeout(30):
            while len(heard) < count:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return at_once

    return asyncio.run(run()), heard.total()


@pytest.fixture(autouse=True)
def quick_waves(monkeypatch):
    monkeypatch.setattr(watching, "WAVE_SECONDS", 0.001)
    monkeypatch.setattr(wakeups, "receivers", {})


def test_a_crowd_is_woken_in_waves_and_each_of_them_once():
    at_once, in_all = woken_at_once_and_in_all(2003, spreads_crowds=True)

    assert at_once < 100
    assert in_all == 2003


@pytest.mark.parametrize(("count", "spreads_crowds"), [(watching.CROWD - 1, True), (2003, False)])
def test_any_others_are_woken_at_once(count, spreads_crowds):
    assert woken_at_once_and_in_all(count, spreads_crowds=spreads_crowds) == (count, count)
