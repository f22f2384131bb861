"""Making games, and getting their players to the table."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import compress, zip_longest
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet

from accounts import inbox
from accounts.blocking.selectors import blocks_among
from accounts.models import Player
from accounts.players import lock_player
from accounts.shapes import PlayerRef
from common import clock
from common.db import lists
from common.db.reads import Read
from common.ids import new_id
from common.refusals import Conflict, InvalidRequest, NotFound, Refusal
from common.signals import refusals_from
from common.wording import say
from economy.promotions.terms import terms_at
from games import rules
from games.cpu import Level
from games.play import pace, selectors, store, transitions
from games.play.models import LIVE, Game, Seat
from games.play.notices import Invitation
from games.play.refusals import refereed
from games.play.signals import players_joining, position_set_up
from games.play.snapshots import Change, GameSnapshot, Occupant
from games.play.starting import invitations
from games.play.viewing.access import as_seated
from games.play.workers import clocks
from games.rules import Mode, Position, RulesetName, Terms

MAX_OPEN_GAMES = 100
# 40 bits, with no 0, O, 1 or I to misread.
CODE_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
CODE_LENGTH = 8


def terms_for(ruleset: RulesetName, mode: Mode, *, paid_summons: bool = True) -> Terms:
    """Today's prices. A game keeps them to its end."""
    return Terms(ruleset, mode, terms_at().policy.summon_price, paid_summons)


def seat_for(player: Player) -> Occupant:
    return Occupant(player=PlayerRef.of(player))


def ready_check(
    terms: Terms, players: Sequence[Player | Level], *, turn_seconds: int, time_to_join: timedelta
) -> GameSnapshot:
    """A game for a ladder or a tournament, seated in the order given. Pass it to `store.insert`."""
    return GameSnapshot(
        id=new_id(),
        terms=terms,
        seats=tuple(
            seat_for(who) if isinstance(who, Player) else Occupant(cpu=who, joined=True)
            for who in players
        ),
        turn_seconds=turn_seconds,
        deadline=clock.now() + time_to_join,
    )


@refereed
@transaction.atomic
def create_game(
    creator_id: UUID,
    terms: Terms,
    opponents: Sequence[Occupant],
    *,
    turn_seconds: int | None,
    position: Position | None = None,
    seed: bytes | None = None,
    rematch_of: UUID | None = None,
    chose_cards: bool = True,
) -> GameSnapshot:
    """A game that a player asks for. Its creator has joined it."""
    creator = lock_player(creator_id)  # So that parallel requests cannot pass the limit together.
    seats = [seat_for(creator), *opponents]
    _check_seats(terms, seats)
    if position is None:
        secrets.SystemRandom().shuffle(seats)
    else:
        _check_position(terms, position, len(seats))
    _check_clock(terms, turn_seconds)
    if refusal := with_too_many_games([creator.id]).get(creator.id):
        raise refusal
    for invitee in filter(None, (seat.player for seat in opponents)):
        invitations.require_welcome(creator.id, invitee.id, invitee.name)

    has_open_seat = any(seat.player is None and seat.cpu is None for seat in seats)
    game = GameSnapshot(
        id=new_id(),
        terms=terms,
        seats=tuple(Occupant(seat.player, seat.cpu, joined=bool(seat.cpu)) for seat in seats),
        turn_seconds=turn_seconds,
        deadline=clock.now() + pace.time_to_join(turn_seconds),
        creator=creator.id,
        code=_new_code() if has_open_seat else None,
        position=position,
    )
    store.insert([game])
    if position and chose_cards and turn_seconds:  # A lesson has no clock, and no choice of cards.
        position_set_up.send(Game, game=game)
    game = _join(game, creator.id, seed)

    host = PlayerRef.of(creator)
    invitation = Invitation(game.id, host, terms.ruleset, terms.mode, game.deadline, rematch_of)
    if invited := [seat.player.id for seat in opponents if seat.player]:
        inbox.notify([(player_id, invitation) for player_id in invited])
    return game


def join(player_id: UUID, game_id: UUID, *, seed: bytes | None = None) -> GameSnapshot:
    """`seed` is for benchmarks and demos. No request can supply one."""
    game, _ = as_seated(store.load_game(game_id), player_id)
    clocks.expire_if_overdue(game, clock.now())
    with transaction.atomic():
        (game,) = store.lock_games([game_id])
        return _join(game, player_id, seed)


def join_at_once(joins: Sequence[tuple[UUID, UUID]]) -> list[GameSnapshot | None]:
    """For each player and game, the game once they have joined it. It waits for no lock.

    None is for `join` to deal with: a refusal, a repeat, a late join, or one that lost a race.
    """
    now = clock.now()
    found = store.load_games(list({game_id for _, game_id in joins}))
    games = {game.id: game for game in found if game and not game.is_overdue(now)}
    refused = _refusals([(pk, games[game_id]) for pk, game_id in joins if game_id in games])
    # A game takes one change to a write, so its players join in turns.
    turns: defaultdict[UUID, list[UUID]] = defaultdict(list)
    for player_id, game_id in joins:
        if game_id in games and (player_id, game_id) not in refused:
            turns[game_id].append(player_id)

    joined = {}
    for turn in zip_longest(*turns.values()):
        changes = {}
        for game_id, player_id in zip(turns, turn, strict=True):
            with suppress(Refusal):
                if player_id and (change := _joining(games[game_id], player_id, None)):
                    changes[player_id, game_id] = change
        saved = store.save(list(changes.values()))
        for key, change in compress(changes.items(), saved):
            games[change.game.id] = joined[key] = change.game
    return [joined.get(key) for key in joins]


def join_by_code(player_id: UUID, code: str) -> GameSnapshot:
    games = Game.objects.filter(code=code.strip().upper(), code__gt="")
    game_id = games.values_list("pk", flat=True).first()
    game = store.load_game(game_id) if game_id else None
    if game is None or _is_barred_from(game, player_id):
        raise NotFound("No game has that code.")
    clocks.expire_if_overdue(game, clock.now())
    with transaction.atomic():
        player = lock_player(player_id)  # Or a new name could miss this game.
        (game,) = store.lock_games([game.id])
        if game.seat_of(player_id) is not None:
            return _join(game, player_id, None)
        _require_not_aborted(game)
        seat = next((n for n, s in enumerate(game.seats) if not s.player and not s.cpu), None)
        if seat is None:
            raise Conflict("game_full", "Every seat at that game is taken.")
        Seat.objects.create(game_id=game.id, number=seat, player=player)
        return _saved(transitions.join(game, seat, PlayerRef.of(player), clock.now()))


def take_open_seats(
    arrivals: Sequence[tuple[GameSnapshot, Sequence[Occupant]]],
) -> list[GameSnapshot]:
    """For locked games and players, each game with room for its newcomers."""
    now = clock.now()
    changes = [transitions.take_open_seats(game, newcomers, now) for game, newcomers in arrivals]
    lists.insert(
        [
            Seat(game_id=before.id, number=number, player_id=seat.player.id)
            for (before, _), change in zip(arrivals, changes, strict=True)
            for number, seat in enumerate(change.game.seats)
            if seat.player and not before.seats[number].player
        ]
    )
    store.save_locked(changes)
    return [change.game for change in changes]


def with_too_many_games(player_ids: Collection[UUID]) -> dict[UUID, Refusal]:
    """Those of the locked players who may ask for no more games, each with the refusal."""
    detail = say(
        "You have {most} games open. Finish, resign or decline one first.", most=MAX_OPEN_GAMES
    )
    full = [pk for pk, games in _games_asked_for(player_ids) if games >= MAX_OPEN_GAMES]
    return dict.fromkeys(full, Conflict("too_many_games", detail))


@transaction.atomic
def decline(player_id: UUID, game_id: UUID) -> GameSnapshot:
    game, seat = as_seated(next(iter(store.lock_games([game_id])), None), player_id)
    if game.status == "aborted" or game.seats[seat].declined:
        return game
    if game.status != "waiting":
        raise Conflict("already_started", "The cards are dealt. To leave, resign.")
    game = _saved(transitions.decline(game, seat, clock.now()))
    store.drop_vacated_seats(player_id, [game])
    return game


def _join(game: GameSnapshot, player_id: UUID, seed: bytes | None) -> GameSnapshot:
    change = _joining(game, player_id, seed)
    if change is None:
        return game
    if refusal := _refusals([(player_id, game)]).get((player_id, game.id)):
        raise refusal
    return _saved(change)


def _joining(game: GameSnapshot, player_id: UUID, seed: bytes | None) -> Change | None:
    """None if they have joined already."""
    game, seat = as_seated(game, player_id)
    occupant = game.seats[seat]
    _require_not_aborted(game)
    if occupant.joined:
        return None
    if game.status != "waiting" or occupant.declined:
        raise Conflict("already_started", "The game goes ahead without you.")
    assert occupant.player is not None
    return transitions.join(game, seat, occupant.player, clock.now(), seed=seed)


def _refusals(joins: Sequence[tuple[UUID, GameSnapshot]]) -> dict[tuple[UUID, UUID], Refusal]:
    """What other apps have against these joins, by player and game."""
    return refusals_from(players_joining, Game, joins=joins)


def _is_barred_from(game: GameSnapshot, player_id: UUID) -> bool:
    host = game.creator
    if host is None or game.seat_of(player_id) is not None:
        return False
    return (host, player_id) in blocks_among([host, player_id])


def _saved(change: Change) -> GameSnapshot:
    store.save_locked([change])
    return change.game


def _require_not_aborted(game: GameSnapshot) -> None:
    if game.status == "aborted":
        raise Conflict("game_aborted", "That game was called off.")


def _check_seats(terms: Terms, seats: Sequence[Occupant]) -> None:
    allowed = rules.RULESETS[terms.ruleset].seats
    if len(seats) not in allowed:
        counts = " or ".join(str(count - 1) for count in allowed)
        detail = say(
            "The number of opponents in {ruleset} is {allowed}, not {given}.",
            ruleset=terms.ruleset,
            allowed=counts,
            given=len(seats) - 1,
        )
        raise InvalidRequest(detail, field="/opponents")
    people = [seat.player.id for seat in seats if seat.player]
    if len(set(people)) < len(people):
        raise InvalidRequest("Nobody can have two seats, you included.", field="/opponents")


def _check_position(terms: Terms, position: Position, seats: int) -> None:
    if terms.mode != "demo":
        raise InvalidRequest("Only a demo game can start from a position.", field="/position")
    rules.start_from(terms, position, bytes(rules.SEED_BYTES), pointer="/position")
    if len(position.hands) != seats:
        detail = say(
            "The position has {hands} hands for {seats} players.",
            hands=len(position.hands),
            seats=seats,
        )
        raise Refusal("invalid_position", detail)


def _check_clock(terms: Terms, turn_seconds: int | None) -> None:
    if terms.mode == "demo" and (turn_seconds or 0) > (most := pace.LONGEST_DEMO_TURN_SECONDS):
        detail = say("Only an exhibition game can have turns of over {most} seconds.", most=most)
        raise InvalidRequest(detail, field="/turn_seconds")


@Read
def _games_asked_for(player_ids: Collection[UUID]) -> QuerySet[Seat, Any]:
    """Invitations do not count, or others could use up a player's allowance."""
    asked = Q(creator=OuterRef("player")) | Q(creator=None, mode="exhibition")
    seats = selectors.unsettled_seats(player_ids, asked & Q(status__in=LIVE))
    return seats.values_list("player").annotate(Count("pk"))


def _new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
