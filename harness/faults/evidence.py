"""What the service says happened, once the run is over."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from harness.backend import Hearsay
from harness.client import Json
from harness.faults.chaos import Damage
from harness.faults.diaries import Diary, written
from harness.faults.link import Link, Unexpected
from harness.faults.plan import Plan
from harness.faults.players import Player


@dataclass
class Account:
    """A player's diary, beside what the service now tells that player."""

    diary: Diary
    histories: dict[str, list[bytes]]
    notices: list[Json]
    balance: int
    items: set[str]


@dataclass
class Tournament:
    status: str
    pairings: list[Json]
    standings: list[Json]


@dataclass
class Arena(Tournament):
    views: dict[str, Json]  # Of its games, by id.
    pauses: int


@dataclass
class Evidence:
    plan: Plan
    damage: Damage
    accounts: list[Account]
    tournament: Tournament
    arena: Arena
    records: dict[str, Json]
    settled_by_game: dict[str, bool]
    crowd_games_made_at: list[datetime]
    faults_in_the_books: str
    hearsay: Hearsay


async def account_of(player: Player) -> Account:
    link, histories = player.link, {}
    with suppress(Unexpected):  # Its inbox has gone back, which the notices will show.
        await player.read_notices()
    for game_id in player.diary.games:
        events = (await link.get(f"/games/{game_id}/events?after=0"))["events"]
        histories[game_id] = [written(event) for event in events]
    player.diary.retries = player.retries
    notices = (await link.get("/me/events?after=0"))["events"]
    balance = (await link.get("/me/wallet"))["balance"]
    items = {item["slug"] for item in await link.listed("/me/items")}
    return Account(player.diary, histories, notices, balance, items)


async def tournament_at(path: str, link: Link) -> Tournament:
    status = (await link.get(path))["status"]
    pairings, standings = [await link.listed(f"{path}/{of}") for of in ("pairings", "standings")]
    return Tournament(status, pairings, standings)


async def arena_at(path: str, link: Link, pauses: int) -> Arena:
    found = await tournament_at(path, link)
    views = {pk: await link.get(f"/games/{pk}") for row in found.pairings for pk in row["games"]}
    return Arena(**vars(found), views=views, pauses=pauses)


async def records_of(game_ids: list[str], link: Link) -> dict[str, Json]:
    """A game that was called off has none."""
    answers = {
        game_id: await link.call("GET", f"/games/{game_id}/record", expect=(200, 404, 409))
        for game_id in game_ids
    }
    return {game_id: record for game_id, (status, record) in answers.items() if status == 200}
