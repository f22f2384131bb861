"""An arena that lasts as long as the run. Its players now and then pause, and return."""

import asyncio
from collections.abc import Sequence
from functools import partial

from harness.faults.cluster import Cluster
from harness.faults.link import Link
from harness.faults.plan import ENTRY_FEE, HOUSE_CUT
from harness.faults.players import POLL_SECONDS, Player, Room

PAUSE_CHANCE = 0.3


class Arena:
    path: str

    def __init__(self, director: Link, players: Sequence[Player], room: Room) -> None:
        self.director, self.players, self.room = director, players, room
        self._paused: set[Player] = set()
        self._may_return = set(players)
        self._is_over = False

    async def start(self) -> None:
        turn_seconds = self.room.plan.turn_seconds
        terms = {
            "name": "The Blackout Arena",
            "ruleset": "classic",
            "format": "arena",
            "entry_fee": ENTRY_FEE,
            "house_cut": HOUSE_CUT,
            "prize_shares": [50, 30, 20],
            "min_rated_games": 0,
            "turn_seconds": turn_seconds,
            "join_seconds": 3 * turn_seconds,
        }
        created = await self.director.call("POST", "/tournaments", terms, expect=(201,))
        self.path = f"/tournaments/{created.json['id']}"
        for player in self.players:
            await player.enter(self.path)
            player.before_a_game = partial(self._perhaps_pause, player)
        await self.director.call("POST", f"{self.path}/start", {})

    async def play(self, cluster: Cluster) -> None:
        await asyncio.gather(self._finish(cluster), *map(self._take_part, self.players))

    async def _take_part(self, player: Player) -> None:
        while not self._is_over:
            async with player.noting_surprises():
                if self.room.is_closing:
                    self._may_return.discard(player)
                elif player in self._paused:
                    await player.link.call("POST", f"{self.path}/entry", expect=(200, 201))
                    self._paused.discard(player)
                await player.read_notices(wait=POLL_SECONDS)

    async def _perhaps_pause(self, player: Player, game_id: str) -> None:
        """Only once they have joined, since a pause before that gives the game up."""
        if self.room.is_closing or player.random.random() < PAUSE_CHANCE:
            await player.link.call("POST", f"/games/{game_id}/join", expect=(200, 409))
            await player.link.call("DELETE", f"{self.path}/entry", expect=(204,))
            self._paused.add(player)
            self.room.pauses += 1

    async def _finish(self, cluster: Cluster) -> None:
        """Its end is brought forward once nobody is left to pair, so that no game is cut short."""
        while (  # noqa: ASYNC110
            self._may_return
            or len(self._paused) < len(self.players) - 1
            or (await self.director.get(f"{self.path}/pairings?live=true"))["results"]
        ):
            await asyncio.sleep(0.5)
        await asyncio.to_thread(cluster.end_arenas_now)
        while (await self.director.get(self.path))["status"] == "running":  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        self._is_over = True
