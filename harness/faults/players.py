"""Scripted players. They use only the public API, and write down all that it tells them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from random import Random

from harness.client import Json, sound_moves
from harness.faults.diaries import Diary, GameDiary, Receipt, written
from harness.faults.link import Link, Unexpected
from harness.faults.plan import ENTRY_FEE, SUMMON_PRICE, Plan

POLL_SECONDS = 5
SUMMON_CHANCE = 0.2
DEAREST_SUMMON = 4 * SUMMON_PRICE
REPEAT_CHANCE = 0.02
CORRESPONDENCE = {"ruleset": "classic", "turn_seconds": 604_800}


@dataclass
class Room:
    """What all the players share."""

    plan: Plan
    moves: int = 0
    pauses: int = 0
    is_tournament_over: bool = False
    is_closing: bool = False


class Player:
    def __init__(self, number: int, token: str, ports: Callable[[], list[int]], room: Room) -> None:
        self.diary = Diary(f"player-{number}")
        self.link, self.room = Link(token, ports), room
        self.random = Random(f"{room.plan.seed}:{number}")
        self.prefers_streams = number % 3 == 1
        # Were no turn ever lost, a clock that had stopped for good would pass.
        self.is_dawdler = number % 15 == 0 and number < room.plan.ranked_players
        self.before_a_game: Callable[[str], Awaitable[None]] | None = None

    @property
    def retries(self) -> int:
        return self.link.retries

    def leave(self) -> None:
        self.link.close()

    async def play_ranked(self, ladder: str) -> None:
        queue = f"/ladders/{ladder}/queue"
        while not self.room.is_closing:
            async with self.noting_surprises():
                # 409 is for a game that began while an answer was lost. Its notice is on the way.
                await self.link.call("POST", queue, expect=(200, 409))
                await self.read_notices(wait=POLL_SECONDS)
                if self.diary.games and not self.diary.daily_reward:
                    claim = await self.link.call("POST", "/me/daily-reward", expect=(201,))
                    self.diary.daily_reward = claim.json["amount"]
        async with self.noting_surprises():
            await self.link.call("DELETE", queue, expect=(204, 409))
            await self.read_notices()

    async def enter(self, tournament: str) -> None:
        await self.link.call("POST", f"{tournament}/entry", expect=(201,))
        self.diary.fee = ENTRY_FEE

    async def play_tournament(self) -> None:
        while not self.room.is_tournament_over:
            async with self.noting_surprises():
                await self.read_notices(wait=POLL_SECONDS)

    async def read_notices(self, *, wait: int = 0) -> None:
        """Plays any game that they announce."""
        notices = await self._next_notices(wait)
        self.diary.notices += notices
        for notice in notices:
            if notice["type"] in ("match_found", "pairing") and notice["game"]:
                await self.play(notice["game"])

    async def ask_for_quick_play(self) -> str:
        answer = await self.link.call("POST", "/quick-play", CORRESPONDENCE, expect=(201,))
        return str(answer.json["id"])

    async def play(self, game_id: str) -> None:
        async with self.noting_surprises():
            if self.before_a_game:
                await self.before_a_game(game_id)
            await self._sit_at(game_id).play()

    async def _next_notices(self, wait: int) -> list[Json]:
        after = self.diary.notices[-1]["seq"] if self.diary.notices else 0
        notices: list[Json] = (await self.link.get(f"/me/events?after={after}&wait={wait}"))[
            "events"
        ]
        return notices

    def _sit_at(self, game_id: str) -> "Sitting":
        return Sitting(self, game_id)

    @asynccontextmanager
    async def noting_surprises(self) -> AsyncIterator[None]:
        try:
            yield
        except Unexpected as surprise:
            self.diary.surprises.append(str(surprise))
            await asyncio.sleep(1)


class Sitting:
    """One player at one game."""

    diary: GameDiary
    view: Json

    def __init__(self, player: Player, game_id: str) -> None:
        self.player, self.link, self.random = player, player.link, player.random
        self.game_id, self.path = game_id, f"/games/{game_id}"
        self.seq = 0
        self.patience = self.random.randint(4, player.room.plan.longest_game)
        self.ignored_turn: tuple[int, int] | None = None

    async def play(self) -> None:
        await self.link.call("POST", f"{self.path}/join", expect=(200, 409))
        self.view = await self.link.get(self.path)
        self.diary = GameDiary(self.view["you"], self.view["mode"])
        self.player.diary.games[self.game_id] = self.diary
        await self._poll(wait=0)
        while self.view["status"] in ("waiting", "active") or self.seq < self.view["version"]:
            if self.seq < self.view["version"]:
                await self._poll(wait=0)
            elif self.view["seat"] == self.diary.seat and not self._dawdles():
                thought = self.random.uniform(0, self.player.room.plan.longest_thought_seconds)
                await asyncio.sleep(thought)
                await self._move(self._choose())
            elif self.player.prefers_streams:
                await self._listen_until_wanted()
            else:
                await self._poll(wait=POLL_SECONDS)

    def _dawdles(self) -> bool:
        turn = self.view["round"], self.view["turn"]
        if self.player.is_dawdler and not self.ignored_turn and not self.player.room.is_closing:
            self.ignored_turn = turn
            self.diary.turns_left_to_run_out += 1
        return turn == self.ignored_turn

    async def _move(self, moves: list[Json]) -> None:
        request = "POST", f"{self.path}/moves", {"version": self.view["version"], "moves": moves}
        status, answer = await self.link.call(*request, expect=(200, 409))
        if status == 200:
            events = answer["events"]
            self._keep_receipt(moves, events)
            if self.random.random() < REPEAT_CHANCE:  # As if the answer had been lost.
                self.link.close()
                if (await self.link.call(*request)).json["events"] != events:
                    self.player.diary.surprises.append(f"{request} was answered in two ways.")
        elif answer["code"] != "stale_version":
            raise Unexpected(f"{request}: {answer}")
        self._take(answer, is_a_move=True)

    def _keep_receipt(self, moves: list[Json], events: list[Json]) -> None:
        self.diary.receipts.append(Receipt(len(moves), [written(event) for event in events]))
        self.diary.coins_spent += sum(e["price"] for e in events if e["type"] == "summon")
        self.player.room.moves += len(moves)

    def _choose(self) -> list[Json]:
        if self.player.room.is_closing or len(self.diary.receipts) >= self.patience:
            return [{"type": "resign"}]
        price = self.view["summon_price"]
        may_summon = self.view["phase"] == "play" and price is not None and price <= DEAREST_SUMMON
        if may_summon and self.random.random() < SUMMON_CHANCE:
            return [{"type": "summon"}]
        return sound_moves(self.view)

    async def _poll(self, *, wait: int) -> None:
        path = f"{self.path}/events?after={self.seq}&wait={wait}"
        status, update = await self.link.call("GET", path, expect=(200, 409))
        if status == 409:
            self.player.diary.surprises.append(f"{path}: the game has gone back.")
            self.seq, self.view = update["cursor"], await self.link.get(self.path)
        else:
            self._take(update)

    async def _listen_until_wanted(self) -> None:
        async with aclosing(self.link.stream(f"{self.path}/events", after=self.seq)) as events:
            async for event in events:
                self._hear(event)
                if event.get("next_seat") == self.diary.seat:
                    break
        await self._poll(wait=0)

    def _take(self, update: Json, *, is_a_move: bool = False) -> None:
        self.view = update["game"]
        events = update.get("events", ())
        # A move's answer has only its own events, and leaves any before them to the next poll.
        if not (is_a_move and events and events[0]["seq"] > self.seq + 1):
            for event in events:
                self._hear(event)
        # If the game has gone back, the diary will show it. Meanwhile play goes on.
        self.seq = min(self.seq, self.view["version"])

    def _hear(self, event: Json) -> None:
        self.diary.heard.append(written(event))
        self.seq = event["seq"]
