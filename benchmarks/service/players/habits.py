"""What the players of the mix do. Every game is classic, which has the fewest moves to a game."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from benchmarks.service.players.phone import Phone
from benchmarks.service.players.sitting import Sitting
from harness.client import Json

SECONDS_A_MOVE = 2
MOVES_A_SEAT = 20
GREETING, GREETING_CHANCE = {"emote": "good-luck"}, 0.5


@dataclass
class Visitor:
    phone: Phone
    tournament: str
    is_served: asyncio.Event  # Set once their first ticket, game or entry is answered.
    games: int = 0

    async def play(self, view: Json) -> bool:
        """Whether it was played to an end.

        A game outlasts a run. So a player's first is as if already under way: one seat resigns
        after some part of it, and games end at their usual rate from the start.
        """
        is_cut_short = self.games == 0 and (view["you"] == 0 or view["mode"] == "exhibition")
        self.games += 1
        if view["status"] == "active" and random.random() < GREETING_CHANCE:
            # 0.1.0, the baseline, has no emotes.
            await self.phone.send("POST", f"/games/{view['id']}/emotes", GREETING, allow=404)
        sitting = Sitting(self.phone, view, seconds_a_move=SECONDS_A_MOVE)
        await sitting.play(resign_after=random.randrange(MOVES_A_SEAT) if is_cut_short else None)
        return sitting.is_finished

    async def join(self, notice: Json) -> bool:
        return await self.play(await self.phone.call("POST", f"/games/{notice['game']}/join"))


async def arrive(phone: Phone) -> None:
    await phone.send("GET", "/config", allow=404)  # 0.1.0, the baseline, has none.
    tokens = await phone.call("POST", "/auth/refresh", {"refresh_token": phone.refresh_token})
    phone.token, phone.refresh_token = tokens["access_token"], tokens["refresh_token"]
    await phone.send("GET", "/me/overview")
    phone.open_inbox()


async def play_ranked(visitor: Visitor) -> None:
    phone = visitor.phone
    with phone.tally.timing("a match"):
        await phone.send("POST", "/ladders/classic/queue")
        visitor.is_served.set()
        found = await phone.notices["match_found"].get()
    if await visitor.join(found):
        with phone.tally.timing("a rating"):
            await phone.notices["game_rated"].get()


async def play_the_cpu(visitor: Visitor) -> None:
    terms = {"ruleset": "classic", "mode": "exhibition", "opponents": [{"cpu": "hard"}]}
    view = await visitor.phone.call("POST", "/games", terms)
    visitor.is_served.set()
    await visitor.play(view)


async def play_anyone(visitor: Visitor) -> None:
    view = await visitor.phone.call("POST", "/quick-play", {"ruleset": "classic"}, allow=404)
    if "seats" not in view:  # 0.1.0, the baseline, has no quick play.
        await play_in_the_tournament(visitor)
        return
    visitor.is_served.set()
    await visitor.play(view)


async def play_in_the_tournament(visitor: Visitor) -> None:
    if not visitor.is_served.is_set():
        await visitor.phone.send("POST", f"{visitor.tournament}/entry")
        visitor.is_served.set()
        visitor.games = 1  # The round starts during the run, so its games are whole.
    pairing = await visitor.phone.notices["pairing"].get()
    if pairing["game"]:
        await visitor.join(pairing)


Habit = Callable[[Visitor], Awaitable[None]]
# A player repeats one habit for the whole run.
SHARES: dict[Habit, int] = {
    play_ranked: 10,
    play_the_cpu: 4,
    play_anyone: 1,
    play_in_the_tournament: 5,
}
