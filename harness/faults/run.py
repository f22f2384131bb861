"""One run, from an empty database to the evidence."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import uvloop

from harness.backend import Backend
from harness.faults import crowd, evidence, gifts, shopping
from harness.faults.arena import Arena
from harness.faults.chaos import Chaos
from harness.faults.cluster import Cluster, cluster_for
from harness.faults.link import Link
from harness.faults.plan import ENTRY_FEE, LADDERS, OVERLOAD, Plan
from harness.faults.players import Player, Room
from harness.faults.socket_players import SocketPlayer

CORRESPONDENTS = 2
SETTLING_SECONDS = 90
REPORT_SECONDS = 15


def run(plan: Plan, folder: Path, report: Callable[[str], None] = print) -> evidence.Evidence:
    """Each process leaves its log in `folder`."""
    with cluster_for(plan, folder) as cluster:
        return uvloop.run(asyncio.wait_for(Run(plan, cluster).go(report), plan.limit_seconds))


class Run:
    def __init__(self, plan: Plan, cluster: Cluster) -> None:
        self.plan, self.cluster = plan, cluster
        count = plan.ranked_players + CORRESPONDENTS + plan.arena_players + plan.entrants
        crowd_size = crowd.ACCOUNTS if OVERLOAD in plan.outages else 0
        key, director, *tokens = cluster.stage(count + crowd_size, plan.turn_seconds)
        self.chaos, self.room = Chaos(plan, cluster, tokens[count:]), Room(plan)
        self.director = Link(director, cluster.ports_in_service)
        self.backend = Backend(Link(key, cluster.ports_in_service))
        kinds = cycle((Player, Player, SocketPlayer))
        self.players = [
            next(kinds)(number, token, cluster.ports_in_service, self.room)
            for number, token in enumerate(tokens[:count])
        ]
        self.ranked = self.players[: plan.ranked_players]
        self.correspondents = self.players[plan.ranked_players :][:CORRESPONDENTS]
        self.entrants = self.players[-plan.entrants :]
        in_arena = self.players[: -plan.entrants][-plan.arena_players :]
        self.arena = Arena(Link(director, cluster.ports_in_service), in_arena, self.room)
        self.giver = Link(director, cluster.ports_in_service)
        self.refunder = Link(director, cluster.ports_in_service)
        self.claimants, self.buyers = (
            [
                (Link(token, cluster.ports_in_service), player.diary)
                for token, player in zip(tokens, self.players, strict=False)
            ]
            for _ in range(2)
        )
        self.round = 0

    async def go(self, report: Callable[[str], None]) -> evidence.Evidence:
        # Every part may be starting at once, each waiting on a thread.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(16))
        await self.chaos.start_all()
        with self.backend.receiver:
            await self.backend.subscribe()
            async with asyncio.TaskGroup() as tasks:
                reading = tasks.create_task(self.backend.keep_reading())
                gathered = await self._play(report)
                reading.cancel()
        return gathered

    async def _play(self, report: Callable[[str], None]) -> evidence.Evidence:
        tournament = await self._start_tournament()
        await self.arena.start()
        async with asyncio.TaskGroup() as tasks:
            reporting = tasks.create_task(self._keep_reporting(report))
            for player, ladder in zip(self.ranked, cycle(LADDERS)):
                tasks.create_task(player.play_ranked(ladder))
            for player in self.entrants:
                tasks.create_task(player.play_tournament())
            tasks.create_task(self._follow(tournament))
            tasks.create_task(self.arena.play(self.cluster))
            tasks.create_task(self._correspond())
            tasks.create_task(gifts.keep_giving(self.giver, self.claimants, self.room))
            tasks.create_task(shopping.keep_buying(self.refunder, self.buyers, self.room))
            while self.room.moves < 2 * len(self.players):  # noqa: ASYNC110
                await asyncio.sleep(0.5)  # A fault proves little until games are in play.
            await self.chaos.rage(moves=lambda: self.room.moves, until=self._has_done_enough)
            self.room.is_closing = True
            reporting.cancel()
        report("Checking the service against the players' diaries.")
        return await self._gather_evidence(tournament)

    def _has_done_enough(self) -> bool:
        kills, plan, room = self.chaos.damage.kills, self.plan, self.room
        return kills >= plan.kills and room.moves >= plan.moves and room.is_tournament_over

    async def _start_tournament(self) -> str:
        terms = {
            "name": "The Blackout Open",
            "ruleset": "classic",
            "format": "swiss",
            "rounds": self.plan.rounds,
            "entry_fee": ENTRY_FEE,
            "prize_shares": [50, 30, 20],
            "min_rated_games": 0,
            "turn_seconds": self.plan.turn_seconds,
            "join_seconds": 3 * self.plan.turn_seconds,
            "break_seconds": 1,
        }
        created = await self.director.call("POST", "/tournaments", terms, expect=(201,))
        tournament = f"/tournaments/{created.json['id']}"
        for player in self.entrants:
            await player.enter(tournament)
        await self.director.call("POST", f"{tournament}/start", {})
        return tournament

    async def _follow(self, tournament: str) -> None:
        while not self.room.is_tournament_over:
            await asyncio.sleep(1)
            event = await self.director.get(tournament)
            self.round = event["round"]
            self.room.is_tournament_over = event["status"] in ("finished", "cancelled")

    async def _correspond(self) -> None:
        """One game after another, so that every fault finds one."""
        while not self.room.is_closing:
            seated = [(player, await player.ask_for_quick_play()) for player in self.correspondents]
            await asyncio.gather(*(player.play(game_id) for player, game_id in seated))

    async def _keep_reporting(self, report: Callable[[str], None]) -> None:
        started = time.monotonic()
        while True:
            await asyncio.sleep(REPORT_SECONDS)
            seconds, kills = time.monotonic() - started, self.chaos.damage.kills
            stage = "over" if self.room.is_tournament_over else f"in round {self.round}"
            moves = self.room.moves
            report(f"{seconds:4.0f} s: {kills} kills, {moves:,} moves, tournament {stage}")

    async def _gather_evidence(self, tournament: str) -> evidence.Evidence:
        # Nothing is restarted from here on, so a worker that has not recovered by itself shows.
        give_up_at = time.monotonic() + SETTLING_SECONDS
        while True:
            settled_by_game = await asyncio.to_thread(self.cluster.settled_by_game)
            if all(settled_by_game.values()) or time.monotonic() > give_up_at:
                break
            await asyncio.sleep(0.5)

        # Only its players may see an exhibition's record.
        own = self.correspondents[0]
        records = await evidence.records_of(list(settled_by_game), self.director)
        records |= await evidence.records_of(list(own.diary.games), own.link)
        hearsay = await self.backend.catch_up(self.cluster.facts_for_the_feed, SETTLING_SECONDS)
        gathered = evidence.Evidence(
            plan=self.plan,
            damage=self.chaos.damage,
            accounts=[await evidence.account_of(player) for player in self.players],
            tournament=await evidence.tournament_at(tournament, self.director),
            arena=await evidence.arena_at(self.arena.path, self.director, self.room.pauses),
            records=records,
            settled_by_game=settled_by_game,
            crowd_games_made_at=await asyncio.to_thread(self.cluster.exhibitions_made_at),
            faults_in_the_books=await asyncio.to_thread(self.cluster.faults_in_the_books),
            hearsay=hearsay,
        )
        self.chaos.note_the_dead(self.cluster.parts)
        self.director.close()
        self.giver.close()
        self.arena.director.close()
        for player in self.players:
            player.leave()
        return gathered
