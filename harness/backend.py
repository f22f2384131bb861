"""A studio's backend during the fault run: it follows the feed, and takes webhooks badly."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from harness.client import Json
from harness.faults.link import Link
from harness.webhooks import Receiver

# An event's third try comes after half a minute. A run could not wait for its tenth.
MOST_FAILURES_OF_ONE_EVENT = 2
# The same facts as `facts_in` finds, from the tables in which they are the truth.
STORED_FACTS = """
    SELECT concat_ws(' ', 'game', id) FROM play_game
    WHERE status = 'finished' AND settled_at IS NOT NULL
    UNION ALL
    SELECT concat_ws(' ', 'rating', player_id, match_id, rating_before, rating_after)
    FROM ladders_ratingchange WHERE reason NOT IN ('repeat', 'ceiling')
    UNION ALL
    SELECT concat_ws(' ', 'transfer', transfer_id, coalesce(wallet_id::text, house), amount)
    FROM economy_posting
"""


@dataclass
class Hearsay:
    """What the backend was told, beside what the service stored."""

    stored: list[str]
    read: list[Json]
    received: list[Json]
    requests_failed: int
    requests_unverified: int


class Backend:
    def __init__(self, link: Link) -> None:
        self._link, self._cursor = link, ""
        self._read: list[Json] = []
        self._failures = Counter[str]()
        self._failed = 0
        self.receiver = Receiver(self._answer)

    async def subscribe(self) -> None:
        """The replay brings it the players' welcome grants too."""
        made = await self._link.call("POST", "/webhooks", {"url": self.receiver.url}, expect=(201,))
        self.receiver.secret = made.json["secret"]
        replay = f"/webhooks/{made.json['id']}/replay"
        await self._link.call("POST", replay, {"since": "2000-01-01T00:00:00Z"}, expect=(202,))

    async def keep_reading(self) -> None:
        try:
            while True:
                page = await self._link.get(f"/feed?after={self._cursor}&wait=20")
                self._read += page["events"]
                self._cursor = page["cursor"]
        finally:
            self._link.close()

    async def catch_up(self, stored_facts: Callable[[], list[str]], seconds: float) -> Hearsay:
        """Returns once both ways have told exactly what is stored, or time is up."""
        give_up_at = time.monotonic() + seconds
        while True:
            stored = await asyncio.to_thread(stored_facts)
            once_each = {event["id"]: event for event in self.receiver.accepted}
            read, received = list(self._read), list(once_each.values())
            is_whole = facts_in(read) == facts_in(received) == Counter(stored)
            if is_whole or time.monotonic() > give_up_at:
                return Hearsay(stored, read, received, self._failed, self.receiver.unverified)
            await asyncio.sleep(1)

    def _answer(self, event: Json) -> int:
        is_time = 3 * self._failed <= len(self.receiver.heard)
        if is_time and self._failures[event["id"]] < MOST_FAILURES_OF_ONE_EVENT:
            self._failures[event["id"]] += 1
            self._failed += 1
            return 500
        return 204


def facts_in(events: Iterable[Json]) -> Counter[str]:
    facts: list[tuple[object, ...]] = []
    for event in events:
        data = event["data"]
        match event["type"]:
            case "game.finished":
                facts.append(("game", data["game"]))
            case "rating.changed":
                facts.append(("rating", *map(data.get, ("player", "game", "before", "after"))))
            case "coins.moved":
                facts += [
                    ("transfer", data["transfer"], each["player"] or each["house"], each["amount"])
                    for each in data["entries"]
                ]
    return Counter(" ".join(str(part) for part in fact if part is not None) for fact in facts)
