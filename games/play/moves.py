"""A player's moves: judged, stored, and only then answered."""

from collections import OrderedDict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from accounts.auth.scopes import Scope, missing_scope
from common import clock
from common.db.batching import DatabaseThreads
from common.ids import time_of
from common.refusals import Conflict, InvalidRequest, PaymentRequired, Refusal
from economy import ledger
from economy.models import Kind
from economy.promotions.terms import terms_at
from games import rules
from games.play import limits, store, transitions
from games.play.models import Game
from games.play.refusals import refereed
from games.play.snapshots import QUIET_EVENTS, Change, GameSnapshot, Step
from games.play.viewing.access import as_seated
from games.play.viewing.visibility import view_of
from games.play.workers import clocks
from games.rules import PlayerMove, Resign, Summon, Summoned

# A version of a game never changes, so the next move can be judged on the game as the last one
# left. If another process has moved the game on meanwhile, the save fails and nothing is harmed.
REMEMBERED_GAMES = 5_000

_remembered: OrderedDict[UUID, GameSnapshot] = OrderedDict()
_careful_threads = DatabaseThreads("careful_moves", count=4)


class Accepted(NamedTuple):
    game: GameSnapshot
    seat: int
    step: Step


async def submit_async(
    player_id: UUID,
    game_id: UUID,
    version: int | None,
    moves: Sequence[PlayerMove],
    *,
    may_spend: bool,
) -> Accepted:
    """The usual move takes no lock, and shares its read and its commit with other games' moves."""
    arrived, game = clock.now(), _remembered.pop(game_id, None)
    accepted = await _try_unlocked(game, player_id, version, moves, arrived)
    if not accepted:
        game = await store.load_game_async(game_id)
        accepted = await _try_unlocked(game, player_id, version, moves, arrived)
    if not accepted and _careful_threads.are_all_busy:
        # The end of an outage locks every game. Taken one by one, the moves that it holds up would
        # be late enough to make another outage. So they wait it out, and go on together.
        await _careful_threads.run(lambda: None)
        game = await store.load_game_async(game_id)
        accepted = await _try_unlocked(game, player_id, version, moves, clock.now())
    return accepted or await _careful_threads.run(
        submit, player_id, game_id, version, moves, arrived=arrived, may_spend=may_spend
    )


async def _try_unlocked(
    game: GameSnapshot | None,
    player_id: UUID,
    version: int | None,
    moves: Sequence[PlayerMove],
    now: datetime,
) -> Accepted | None:
    if game is None or not game.is_current(version) or game.is_overdue(now):
        return None  # It may be a repeat, or lose to the clock.
    try:
        game, seat, moves = _read_request(game, player_id, version, moves)
        change = _judge(game, seat, version, moves, now)
    except Refusal:
        return None  # It must be worded from the game as it is now, not as it was remembered.
    if _is_paid_for(change.step) or not await store.save_async(change):
        return None
    _remember(change.game)
    return Accepted(change.game, seat, change.step)


def submit(
    player_id: UUID,
    game_id: UUID,
    version: int | None,
    moves: Sequence[PlayerMove],
    *,
    arrived: datetime | None = None,
    may_spend: bool = True,
) -> Accepted:
    """Takes any move: a late one, a repeat, one that costs coins, or one that lost a race."""
    game, seat, moves = _read_request(store.load_game(game_id), player_id, version, moves)
    clocks.expire_if_overdue(game, arrived or clock.now())

    with transaction.atomic():
        (game,) = store.lock_games([game_id])
        sent_at = game.seats[seat].resigned_from if moves == [Resign()] else version
        if earlier := _already_applied(game, seat, sent_at, moves):
            return Accepted(game, seat, earlier)
        change = _judge(game, seat, version, moves, clock.now())
        _pay_for_summons(player_id, change, may_spend=may_spend)
        store.save_locked([change])
    return Accepted(change.game, seat, change.step)


def _remember(game: GameSnapshot) -> None:
    _remembered[game.id] = game
    if len(_remembered) > REMEMBERED_GAMES:
        _remembered.popitem(last=False)


@refereed
def _read_request(
    game: GameSnapshot | None, player_id: UUID, version: int | None, moves: Sequence[PlayerMove]
) -> tuple[GameSnapshot, int, list[PlayerMove]]:
    """The guards that every request passes, even a repeat. Gives the seat and the cleaned moves."""
    game, seat = as_seated(game, player_id)
    cleaned = [
        rules.clean_move(game.terms.ruleset, move, pointer=f"/moves/{index}")
        for index, move in enumerate(moves)
    ]
    if version is None and cleaned != [Resign()]:
        raise InvalidRequest("Only a lone `resign` may leave out `version`.", field="/version")
    return game, seat, cleaned


@refereed
def _judge(
    game: GameSnapshot, seat: int, version: int | None, moves: Sequence[PlayerMove], now: datetime
) -> Change:
    """The guards that every new move passes, with or without a lock."""
    if game.state is None:
        raise Conflict("not_started", "No cards have been dealt.")
    if game.paused_at:
        raise Conflict("paused", "The game is paused.")
    if version is not None and not game.is_current(version):
        raise Conflict("stale_version", "The game has moved on.", game=view_of(game, seat, now))
    change = transitions.play(game, seat, moves, now)
    limits.require_within(game, seat, change)
    return change


def _already_applied(
    game: GameSnapshot, seat: int, version: int | None, moves: Sequence[PlayerMove]
) -> Step | None:
    if version is None or game.is_current(version):
        return None
    sent = tuple(rules.seated(seat, move) for move in moves)
    for step in store.steps_of(game, after=version):
        if not isinstance(step.events[-1], QUIET_EVENTS):
            return step if step.follows >= version and step.moves == sent else None
    return None


def _is_paid_for(step: Step) -> bool:
    return any(isinstance(event, Summoned) and event.price for event in step.events)


def _perk_in(game: GameSnapshot, price: int) -> ledger.Perk | None:
    """A game keeps a promotion's price after its end, and so its Misties count for it."""
    terms = terms_at(time_of(game.id))
    is_its_price = terms.policy.summon_price == game.terms.summon_price
    return terms.summon_perk(price) if is_its_price else None


def _pay_for_summons(player_id: UUID, change: Change, *, may_spend: bool) -> None:
    step = change.step
    indexes = (index for index, move in enumerate(step.moves) if isinstance(move, Summon))
    for seq, event in enumerate(step.events, step.follows + 1):
        if not isinstance(event, Summoned):
            continue
        index = next(indexes)
        if event.price and not may_spend:
            raise missing_scope(Scope.SPEND, index=index)
        try:
            if event.price:
                ledger.transfer(
                    source=player_id,
                    target=ledger.SUMMONS,
                    amount=event.price,
                    kind=Kind.SUMMON,
                    key=f"summon:{change.game.id}:{seq}",
                    cause=Game(pk=change.game.id),
                    perk=_perk_in(change.game, event.price),
                )
        except PaymentRequired as refusal:
            refusal.extra["index"] = index
            raise
