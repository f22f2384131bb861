import asyncio

import pytest
from django.db import OperationalError

from common.db import batching
from common.db.batching import Batcher


def batch_up(work, items):
    """What each item got, and the lists that `work` was called with."""
    calls = []

    def recorded(batch):
        calls.append(batch)
        return work(batch)

    async def send():
        return await asyncio.gather(*map(Batcher(recorded), items), return_exceptions=True)

    return asyncio.run(send()), calls


def divide_twelve(divisors):
    return [12 // divisor for divisor in divisors]


def test_items_that_arrive_together_share_a_call():
    assert batch_up(divide_twelve, [1, 2, 3]) == ([12, 6, 4], [[1, 2, 3]])


def test_one_bad_item_fails_alone():
    (first, second, third), _ = batch_up(divide_twelve, [1, 0, 3])

    assert (first, type(second), third) == (12, ZeroDivisionError, 4)


def test_a_database_that_is_down_is_tried_once():
    def fail(batch):
        raise OperationalError

    outcomes, calls = batch_up(fail, [1, 2])

    assert ([type(outcome) for outcome in outcomes], calls) == ([OperationalError] * 2, [[1, 2]])


def test_a_caller_who_gives_up_troubles_nobody():
    async def send():
        batcher = Batcher(divide_twelve)
        impatient, patient = batcher(1), batcher(2)
        impatient.cancel()
        return await patient, await batcher(3)

    assert asyncio.run(send()) == (6, 4)


@pytest.mark.parametrize(("games", "expected"), [(512, [[0], [1], [2]]), (3000, [[0], [1, 2]])])
def test_with_many_games_in_play_a_group_waits_for_more(games, expected, monkeypatch):
    monkeypatch.setattr(batching, "count_games", lambda: games)
    groups = []

    @Batcher
    async def echo(items):
        groups.append(items)
        return items

    async def one_after_another():
        answers = []
        for item in range(3):
            answers.append(echo(item))
            await asyncio.sleep(0)
        await asyncio.gather(*answers)

    asyncio.run(one_after_another())
    assert groups == expected
