"""Calls to an outside service: how long they may take, and the two ways in which they fail."""

from collections.abc import Callable
from concurrent import futures
from functools import lru_cache
from typing import TypeVar

Answer = TypeVar("Answer")

TIMEOUT_SECONDS = 5
THREADS = 16  # Enough for the calls that are waited for, and for some that were given up.
# Each webhook's name server counts as one. The threads of a service that is forgotten end.
MOST_SERVICES = 128


class ServiceFault(Exception):
    """Neither the player nor what they sent is to blame. Staff read its text."""


class Unreachable(ServiceFault):
    """No answer, or none that can be used. Waiting may cure it."""


class Misconfigured(ServiceFault):
    """Only the operator or the app's publisher can cure it."""


def call(service: str, ask: Callable[[], Answer]) -> Answer:
    """Gives up on `ask` in time, whatever it does. It must not use the database.

    Libraries time each read and not the whole call, and Apple's fixes that at thirty seconds.
    """
    asking = _threads(service).submit(ask)
    if not futures.wait([asking], TIMEOUT_SECONDS).done:
        asking.cancel()
        raise Unreachable(f"{service} gave no answer in {TIMEOUT_SECONDS} seconds.")
    return asking.result()


@lru_cache(maxsize=MOST_SERVICES)
def _threads(service: str) -> futures.ThreadPoolExecutor:
    return futures.ThreadPoolExecutor(THREADS, thread_name_prefix=service)
