"""Quick play: an exhibition game with whoever else asks for the same, or failing that with CPUs.

The answer to a request is already a game, so people are seated as they come, at the oldest table.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import fmean
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from accounts.blocking.selectors import blocks_among
from accounts.players import lock_players
from common import clock
from common.db import lists
from common.db.reads import Read
from common.ids import new_id
from common.refusals import InvalidRequest, NotAuthenticated, Refusal
from common.scheduling.faults import logged_and_skipped
from common.wording import say
from games import rules
from games.ladders.locks import lock_quick_play
from games.ladders.models import Career, QuickGame
from games.ladders.rating import cpus
from games.ladders.rating.skill import FIRST_RATING, Skill
from games.play import pace, store
from games.play.models import Game
from games.play.snapshots import GameSnapshot, Occupant
from games.play.starting import lobby
from games.rules import RulesetName, Terms

USUAL_WAIT_SECONDS = 10
# So that a table is not called off in the moment at which CPUs were to fill it.
TIME_TO_FILL = timedelta(minutes=1)
BATCH_SIZE = 100


@dataclass(frozen=True)
class Wish:
    ruleset: RulesetName
    seats: int
    turn_seconds: int
    cpu_after_seconds: int | None

    def __post_init__(self) -> None:
        if self.seats not in (allowed := rules.RULESETS[self.ruleset].seats):
            detail = say(
                "The number of seats in {ruleset} is {allowed}, not {given}.",
                ruleset=self.ruleset,
                allowed=" or ".join(map(str, allowed)),
                given=self.seats,
            )
            raise InvalidRequest(detail, field="/seats")
        longest = round(pace.time_to_join(self.turn_seconds).total_seconds())
        if (self.cpu_after_seconds or 0) > longest:
            detail = say("A table with these turns waits at most {most} seconds.", most=longest)
            raise InvalidRequest(detail, field="/cpu_after_seconds")


@dataclass
class _Table:
    game: GameSnapshot
    listing: QuickGame
    newcomers: list[Occupant] = field(default_factory=list)

    @property
    def people(self) -> list[UUID]:
        return [seat.player.id for seat in (*self.game.seats, *self.newcomers) if seat.player]

    @property
    def empty_seats(self) -> int:
        return sum(not seat.joined for seat in self.game.seats) - len(self.newcomers)


@transaction.atomic(savepoint=False)
def seat_all(player_ids: Collection[UUID], wish: Wish) -> dict[UUID, GameSnapshot | Refusal]:
    """Each player's game. One who is already waiting for such a game is given that again."""
    lock_quick_play()
    players, now = lock_players(player_ids), clock.now()
    tables = _lock_tables(_listed(wish.ruleset, wish.seats, wish.turn_seconds))
    tables = [table for table in tables if not table.game.is_overdue(now)]
    blocks = blocks_among({*players, *(pk for table in tables for pk in table.people)})
    at_limit = lobby.with_too_many_games(players.keys())
    terms = lobby.terms_for(wish.ruleset, "exhibition")

    def welcomes(table: _Table, pk: UUID) -> bool:
        agrees = table.listing.wants_cpus == (wish.cpu_after_seconds is not None)
        is_blocked = any((pk, other) in blocks or (other, pk) in blocks for other in table.people)
        return table.empty_seats > 0 and (agrees or table.empty_seats == 1) and not is_blocked

    refused: dict[UUID, Refusal] = {}
    seated = {pk: table for table in tables for pk in table.people if pk in players}
    for pk, player in players.items():
        if pk in seated:
            continue
        if not player.is_active:
            refused[pk] = NotAuthenticated("not_authenticated", "This account is closed.")
        elif pk in at_limit:
            refused[pk] = at_limit[pk]
        else:
            if not (table := next((each for each in tables if welcomes(each, pk)), None)):
                tables.append(table := _new_table(terms, wish, now))
            table.newcomers.append(lobby.seat_for(player))
            seated[pk] = table

    theirs = list({table.game.id: table for table in seated.values()}.values())
    if wish.cpu_after_seconds is not None:
        for table in theirs:
            _bring_cpus_by(table, now + timedelta(seconds=wish.cpu_after_seconds))
    store.insert([table.game for table in theirs if table.game.version == 0])
    _save(theirs, now)
    return {**refused, **{pk: table.game for pk, table in seated.items()}}


def fill_due() -> None:
    """All together, or if that fails one at a time, so that a faulty game stops no other."""
    while game_ids := _due(clock.now()):
        with logged_and_skipped("Filling together", f"{len(game_ids)} games"):
            _fill(game_ids)
            if len(game_ids) < BATCH_SIZE:
                return
            continue
        for game_id in game_ids:
            with logged_and_skipped(
                "Filling", game_id, postpone=lambda pk: [QuickGame.objects.filter(pk=pk)]
            ):
                _fill([game_id])


@transaction.atomic
def _fill(game_ids: Collection[UUID]) -> None:
    lock_quick_play()
    tables, now = _lock_tables(_listings(game_ids)), clock.now()
    for table in tables:
        if not table.listing.wants_cpus:  # It is about to be called off, unless time was added.
            table.listing.due_at = max(table.game.deadline or now, now) + TIME_TO_FILL
    _save(tables, now)


def _lock_tables(listings: Sequence[QuickGame]) -> list[_Table]:
    """Oldest first. Listings of games that were called off are dropped."""
    listed = {listing.pk: listing for listing in listings}
    waiting = store.lock_games(listed, [Game.Status.WAITING]) if listed else []
    tables = [_Table(game, listed.pop(game.id)) for game in waiting]
    QuickGame.objects.filter(pk__in=listed).delete()
    return tables


def _new_table(terms: Terms, wish: Wish, now: datetime) -> _Table:
    deadline = now + pace.time_to_join(wish.turn_seconds)
    if wish.cpu_after_seconds is not None:
        deadline = max(deadline, now + timedelta(seconds=wish.cpu_after_seconds) + TIME_TO_FILL)
    game = GameSnapshot(
        id=new_id(),
        terms=terms,
        seats=(Occupant(),) * wish.seats,
        turn_seconds=wish.turn_seconds,
        deadline=deadline,
    )
    listing = QuickGame(
        game_id=game.id,
        ruleset=wish.ruleset,
        seats=wish.seats,
        turn_seconds=wish.turn_seconds,
        wants_cpus=False,
        due_at=deadline,
    )
    return _Table(game, listing)


def _bring_cpus_by(table: _Table, time: datetime) -> None:
    """Never against the wish of someone else at the table."""
    if table.listing.wants_cpus or table.game.version == 0 or len(table.people) == 1:
        table.listing.wants_cpus = True
        table.listing.due_at = min(table.listing.due_at, time)


def _save(tables: Sequence[_Table], now: datetime) -> None:
    _add_cpus([t for t in tables if t.listing.wants_cpus and t.listing.due_at <= now])
    joined = [table for table in tables if table.newcomers]
    games = lobby.take_open_seats([(table.game, table.newcomers) for table in joined])
    for table, game in zip(joined, games, strict=True):
        table.game, table.newcomers = game, []
    lists.upsert([table.listing for table in tables if table.empty_seats])
    QuickGame.objects.filter(pk__in=[t.game.id for t in tables if not t.empty_seats]).delete()


def _add_cpus(tables: Sequence[_Table]) -> None:
    """At the level nearest to the people's ratings in that rule set, if they have any."""
    if not tables:
        return
    ratings = defaultdict(list)
    for player_id, ruleset, mu in _careers({pk for table in tables for pk in table.people}):
        ratings[player_id, ruleset].append(Skill(mu).rating)
    for table in tables:
        played = table.game.terms.ruleset
        mean = fmean(fmean(ratings[pk, played] or [FIRST_RATING]) for pk in table.people)
        table.newcomers += [Occupant(cpu=cpus.nearest_level(played, mean))] * table.empty_seats


@Read
def _listed(ruleset: str, seats: int, turn_seconds: int) -> QuerySet[QuickGame]:
    return QuickGame.objects.filter(ruleset=ruleset, seats=seats, turn_seconds=turn_seconds)


@Read
def _listings(game_ids: Collection[UUID]) -> QuerySet[QuickGame]:
    return QuickGame.objects.filter(pk__in=game_ids)


@Read
def _due(by: datetime) -> QuerySet[QuickGame, UUID]:
    due = QuickGame.objects.filter(due_at__lte=by).order_by("due_at")
    return due.values_list("pk", flat=True)[:BATCH_SIZE]


@Read
def _careers(player_ids: Collection[UUID]) -> QuerySet[Career, tuple[UUID, str, float]]:
    careers = Career.objects.filter(player__in=player_ids)
    return careers.values_list("player", "ladder__ruleset", "mu")
