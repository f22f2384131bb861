"""Each function gives a sentence for every breach of one promise."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise, zip_longest

import msgspec

from games import rules
from harness.arena import miscounts
from harness.backend import facts_in
from harness.client import Json
from harness.faults import crowd, gifts, shopping
from harness.faults.diaries import GameDiary
from harness.faults.evidence import Account, Evidence
from harness.faults.plan import ENTRY_FEE, HOUSE_CUT, WELCOME_GRANT, WIN_REWARD


def moves_lost(evidence: Evidence) -> Iterator[str]:
    for where, diary, history in sittings(evidence):
        kept = set(history)
        for receipt in diary.receipts:
            if not kept.issuperset(receipt.events):
                yield f"{where}: the acknowledged {receipt.events[0].decode()} is gone."


def coins_astray(evidence: Evidence) -> Iterator[str]:
    if evidence.faults_in_the_books:
        yield evidence.faults_in_the_books
    standings = evidence.tournament.standings + evidence.arena.standings
    prizes = {row["player"]["name"]: row["prize"] for row in standings}
    fees = sum(account.diary.fee for account in evidence.accounts)
    cut = evidence.plan.arena_players * ENTRY_FEE * HOUSE_CUT // 100
    if sum(prizes.values()) != fees - cut:
        yield f"Fees of {fees}, less a cut of {cut}, paid prizes of {sum(prizes.values())}."
    for account in evidence.accounts:
        diary = account.diary
        prize = sum(notice["amount"] for notice in diary.notices if notice["type"] == "prize")
        if prize != prizes.get(diary.name, 0):
            yield f"{diary.name} was told of a prize of {prize}, which the standings do not show."
        earned = (
            diary.daily_reward
            + diary.gift_coins
            + prize
            + WIN_REWARD * _rated_wins(account, evidence)
        )
        spent = diary.fee + sum(game.coins_spent for game in diary.games.values())
        spent += shopping.PRICE * len(diary.bought_items)
        if account.balance != (due := WELCOME_GRANT + earned - spent):
            yield f"{diary.name} has {account.balance} coins, and should have {due}."


def gifts_astray(evidence: Evidence) -> Iterator[str]:
    for account in evidence.accounts:
        for slug in account.items.intersection(gifts.ITEMS) ^ account.diary.gift_items:
            yield f"{account.diary.name} either claimed or owns {slug}, but not both."


def items_astray(evidence: Evidence) -> Iterator[str]:
    for account in evidence.accounts:
        for slug in account.items.intersection(shopping.ITEMS) ^ account.diary.bought_items:
            yield f"{account.diary.name} either paid for or owns {slug}, but not both."


def turns_lost(evidence: Evidence) -> Iterator[str]:
    """Players come to every game, and move at once unless they mean to let the turn run out."""
    for where, diary, history in sittings(evidence):
        events = decoded(history)
        own = [event for event in events if event["seat"] == diary.seat]
        timeouts = [event["at"] for event in own if event["type"] == "timeout"]
        if len(timeouts) != diary.turns_left_to_run_out:
            yield f"{where}: meant {diary.turns_left_to_run_out} timeouts, and had {timeouts}."
        if not _was_declined(events) and not any(event["type"] == "join" for event in own):
            yield f"{where}: the ready check ran out."
        for deadline, event in deadlines_before(events):
            if event["type"] == "timeout" and datetime.fromisoformat(event["at"]) < deadline:
                yield f"{where}: timed out at {event['at']}, before the deadline."


def cooldowns_given(evidence: Evidence) -> Iterator[str]:
    """A player earns one only by leaving the queue, as the run ends, once a match is found."""
    for account in evidence.accounts:
        for notice in account.notices:
            history = account.histories.get(notice.get("game", ""), [])
            if notice.get("cooldown_until") and not _was_declined(decoded(history)):
                yield f"{account.diary.name} got a cooldown for {notice['game']}."


def abandoned_work_done(evidence: Evidence) -> Iterator[str]:
    rushes = evidence.damage.rushes
    for (_, left), next_rush in zip_longest(rushes, rushes[1:]):
        since = [at for at in evidence.crowd_games_made_at if at > left + crowd.TIME_TO_NOTICE]
        late = sum(next_rush is None or at < next_rush[0] for at in since)
        if late > crowd.MOST_IN_PROGRESS:
            yield f"{late} games were made for a crowd that had left at {left:%X}."


def events_skipped(evidence: Evidence) -> Iterator[str]:
    for where, diary, history in sittings(evidence):
        if diary.heard != history or not _counts_from_one(decoded(history)):
            yield f"{where}: the {len(diary.heard)} events heard are not the {len(history)} kept."
    for account in evidence.accounts:
        if account.diary.notices != account.notices or not _counts_from_one(account.notices):
            yield f"{account.diary.name}: the notices heard are not those kept."


def games_not_settled_once(evidence: Evidence) -> Iterator[str]:
    played = {game_id for account in evidence.accounts for game_id in account.diary.games}
    for game_id in played.symmetric_difference(evidence.settled_by_game):
        yield f"Game {game_id} is known to only one of the database and the players."
    yield from (f"Game {pk} is unsettled." for pk, ok in evidence.settled_by_game.items() if not ok)
    for account in evidence.accounts:
        diary, ratings = account.diary, _ratings(account)
        ranked = [pk for pk, game in diary.games.items() if game.mode == "ranked"]
        if Counter(n["game"] for n in ratings) != Counter(evidence.records.keys() & ranked):
            yield f"{diary.name} was not rated once for each ranked game."
        if any(one["rating_after"] != other["rating_before"] for one, other in pairwise(ratings)):
            yield f"{diary.name} has a rating that does not start from the one before."
    for table in evidence.tournament.pairings + evidence.arena.pairings:
        games = [evidence.records.get(game_id) for game_id in table["games"]]
        if games and [_places(table)] != [
            game and _places(game | game["result"]) for game in games
        ]:
            yield f"Round {table['round']}, table {table['table']} does not show its game's result."


def arena_points_miscounted(evidence: Evidence) -> Iterator[str]:
    arena = evidence.arena
    yield from miscounts(arena.standings, arena.pairings, arena.views)


def games_that_do_not_replay(evidence: Evidence) -> Iterator[str]:
    for game_id, record in evidence.records.items():
        try:
            rules.verify(msgspec.convert(record, rules.Record))
        except rules.BadRecord as fault:
            yield f"Game {game_id}: {fault}"
    for account in evidence.accounts:
        for game_id, diary in account.diary.games.items():
            heard = {event["type"]: event for event in decoded(diary.heard)}
            if "deal" in heard and not _agrees(evidence.records.get(game_id), heard, diary):
                yield f"{account.diary.name} did not play the game that {game_id} records."


def feed_misread(evidence: Evidence) -> Iterator[str]:
    return _untruths(evidence.hearsay.read, evidence.hearsay.stored)


def webhooks_misheard(evidence: Evidence) -> Iterator[str]:
    yield from _untruths(evidence.hearsay.received, evidence.hearsay.stored)
    if unverified := evidence.hearsay.requests_unverified:
        yield f"{unverified} requests were not rightly signed."


def _untruths(events: list[Json], stored: list[str]) -> Iterator[str]:
    told, true = facts_in(events), Counter(stored)
    yield from (f"Never told: {fact}" for fact in true - told)
    yield from (f"Told, but did not happen, or not so often: {fact}" for fact in told - true)


def surprises(evidence: Evidence) -> Iterator[str]:
    yield from (f"{name} died without being killed." for name in evidence.damage.died_unaided)
    for account in evidence.accounts:
        yield from (f"{account.diary.name}: {surprise}" for surprise in account.diary.surprises)


def sittings(evidence: Evidence) -> Iterator[tuple[str, GameDiary, list[bytes]]]:
    for account in evidence.accounts:
        for game_id, diary in account.diary.games.items():
            yield f"{account.diary.name} in {game_id}", diary, account.histories[game_id]


def decoded(events: list[bytes]) -> list[Json]:
    return [msgspec.json.decode(event) for event in events]


def deadlines_before(events: list[Json]) -> Iterator[tuple[datetime, Json]]:
    """Each event that set a deadline, with the deadline that held until then."""
    for earlier, event in pairwise(event for event in events if event.get("deadline")):
        yield datetime.fromisoformat(earlier["deadline"]), event


def _was_declined(events: list[Json]) -> bool:
    return any(event.get("reason") == "declined" for event in events)


def _agrees(record: Json | None, heard: dict[str, Json], diary: GameDiary) -> bool:
    if record is None or "game_end" not in heard:
        return False
    moves = [m for m in record["moves"] if m["seat"] == diary.seat and m["type"] != "timeout"]
    return bool(
        record["commitment"] == heard["deal"]["commitment"]
        and record["result"] == heard["game_end"]["result"]
        and len(moves) == sum(receipt.moves for receipt in diary.receipts)
    )


def _places(table: Json) -> dict[str, int]:
    return dict(zip((p["id"] for p in table["players"]), table["places"] or (), strict=False))


def _ratings(account: Account) -> list[Json]:
    return [notice for notice in account.diary.notices if notice["type"] == "game_rated"]


def _rated_wins(account: Account, evidence: Evidence) -> int:
    wins = 0
    earned = (each for each in _ratings(account) if each["rated"] and not each["handed_over"])
    for game_id in {notice["game"] for notice in earned}:
        if (record := evidence.records.get(game_id)) and (game := account.diary.games.get(game_id)):
            places = record["result"]["places"]
            wins += places[game.seat] == 1 and places.count(1) == 1
    return wins


def _counts_from_one(events: list[Json]) -> bool:
    return [event["seq"] for event in events] == list(range(1, len(events) + 1))
