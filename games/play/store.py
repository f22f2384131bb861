"""Reads and writes games, always by the list, so that many moves share one query and one fsync."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, groupby, islice, takewhile
from operator import call, itemgetter
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.db.models import Exists, F, IntegerField, QuerySet, Subquery
from django.db.models.functions import Greatest

from accounts.models import Renaming
from common import clock
from common.api.streams import SLICE
from common.db import lists, prepared
from common.db.batching import Batcher, DatabaseThreads
from common.db.prepared import ON_POSTGRESQL
from common.db.reads import KeyedRead, Read
from common.realtime import wakeups
from common.realtime.watching import Watcher
from common.scheduling.sweeps import all_sweeps
from common.uptime import heartbeat
from games.play import pace, packs
from games.play.models import Game, PackedSteps, Reminder, Seat, StoredStep
from games.play.signals import games_made
from games.play.snapshots import Change, GameSnapshot, Step
from games.play.viewing.names import with_present_names

TOPIC = "games"
CPU_SWEEP = "games.play.tasks.play_cpu_turns"

encode = msgspec.msgpack.Encoder(uuid_format="bytes").encode
decode_game = msgspec.msgpack.Decoder(GameSnapshot).decode
decode_step = msgspec.msgpack.Decoder(Step).decode

history_threads = DatabaseThreads("history", count=2)

# The last column says whether anybody's old name may still be in an ended game.
load_undecoded = KeyedRead(
    Game.objects.values_list("id", "snapshot", Exists(Renaming.objects.all())), key="id"
)
_read_versions = KeyedRead(Game.objects.values_list("id", "version"), key="id")

# A locked row is skipped like a stale one, so it stalls no neighbour and nothing can deadlock.
_SAVE = prepared.Statement("""
    WITH incoming AS MATERIALIZED (
        SELECT change.*
        FROM unnest(%b::uuid[], %b::int[], %b::int[], %b::text[], %b::bytea[], %b::text[],
                    %b::timestamptz[], %b::bytea[])
             AS change (id, follows, version, status, "table", duty, due_at, step),
             LATERAL (SELECT FROM play_game WHERE id = change.id AND version = change.follows
                      FOR NO KEY UPDATE SKIP LOCKED) AS still_current
    ), updated AS (
        UPDATE play_game
        SET version = incoming.version, status = incoming.status, "table" = incoming."table",
            duty = incoming.duty, due_at = incoming.due_at
        FROM incoming
        WHERE play_game.id = incoming.id
    )
    INSERT INTO play_storedstep (game_id, version, step)
    SELECT id, version, step FROM incoming
    RETURNING game_id
""")

_EXPIRE, _PLAY_CPU, _SETTLE = Game.Duty.values


class Row(NamedTuple):
    id: UUID
    follows: int
    version: int
    status: str
    snapshot: bytes
    duty: str
    due_at: datetime | None
    step: bytes


def load_games(game_ids: list[UUID]) -> list[GameSnapshot | None]:
    rows = load_undecoded(game_ids)
    games = [decode_game(stored) for _, stored, _ in rows]
    if any(is_renaming for *_, is_renaming in rows):
        games = with_present_names(games)
    found = {game.id: game for game in games}
    return [found.get(game_id) for game_id in game_ids]


async def load_game_async(game_id: UUID) -> GameSnapshot | None:
    game, is_renaming = await _load_on_the_loop(game_id)
    if game and is_renaming and not game.is_live:
        (game,) = await history_threads.run(with_present_names, [game])
    return game


@Batcher
async def _load_on_the_loop(game_ids: list[UUID]) -> list[tuple[GameSnapshot | None, bool]]:
    rows = await load_undecoded.fetch(game_ids)
    found = {pk: (decode_game(stored), is_renaming) for pk, stored, is_renaming in rows}
    return [found.get(game_id, (None, False)) for game_id in game_ids]


def correct_names(rows: Sequence[Game]) -> None:
    """For rows that were read through the ORM, before their players are shown. It saves nothing."""
    games = with_present_names([decode_game(row.snapshot) for row in rows])
    for row, game in zip(rows, games, strict=True):
        row.snapshot = encode(game)


def load_game(game_id: UUID) -> GameSnapshot | None:
    return load_games([game_id])[0]


def lock_games(game_ids: Iterable[UUID], statuses: Collection[str] = ()) -> list[GameSnapshot]:
    """Until the transaction ends nobody else can change these, so their `save` cannot fail.

    With `statuses`, any other game is left out and not waited for. An ended game comes early in the
    lock order, so whoever holds a tournament or a player must leave those out.
    """
    rows = lock_undecoded(game_ids, statuses)
    return with_present_names([decode_game(stored) for _, stored in rows])


def lock_undecoded(game_ids: Iterable[UUID], statuses: Collection[str] = ()) -> list[prepared.Row]:
    return _lock(game_ids, statuses or Game.Status.values)


@Read
def _lock(game_ids: Iterable[UUID], statuses: Collection[str]) -> QuerySet[Game, Any]:
    rows = Game.objects.filter(pk__in=game_ids, status__in=statuses).order_by("pk")
    return rows.select_for_update(no_key=True).values_list("id", "snapshot")


def lock_free_games(game_ids: Iterable[UUID]) -> list[GameSnapshot]:
    """Leaves out those that another transaction holds. It never waits, so it cannot deadlock."""
    rows = Game.objects.filter(pk__in=game_ids).select_for_update(no_key=True, skip_locked=True)
    return [decode_game(stored) for stored in rows.values_list("snapshot", flat=True)]


def load_last_steps(games: Iterable[GameSnapshot]) -> dict[UUID, Step]:
    """For games that are being settled, and so are not yet packed."""
    return {pk: decode_step(step) for pk, step in _read_last_steps([game.id for game in games])}


@Read
def _read_last_steps(game_ids: list[UUID]) -> QuerySet[StoredStep, Any]:
    steps = StoredStep.objects.filter(game__in=game_ids, version=F("game__version"))
    return steps.values_list("game", "step")


def load_steps(game_id: UUID, *, after: int = 0, limit: int | None = None) -> list[Step]:
    """The steps that hold the events past `after`."""
    game = load_game(game_id)
    return list(islice(steps_of(game, after=after), limit)) if game else []


def load_slice(game: GameSnapshot, after: int) -> list[Step]:
    """The steps that hold about a slice of the events past `after`, up to the game's version.

    Packs are read second, so a game that is packed meanwhile is found in one place or the other.
    """
    if after >= game.version:
        return []
    last = min(after + SLICE, game.version)
    if stored := _read_slice(game.id, after, last):
        return [decode_step(step) for step in stored]
    for pack in _read_next_pack(game.id, after):
        steps = packs.unpack(pack, after=after)
        return [next(steps), *takewhile(lambda step: step.version <= last, steps)]
    return []


@Read
def _read_slice(game_id: UUID, after: int, last: int) -> QuerySet[StoredStep, Any]:
    later = StoredStep.objects.filter(game=game_id, version__gt=after).order_by("version")
    first = Subquery(later.values("version")[:1])  # That step may be longer than a slice.
    steps = later.filter(version__lte=Greatest(last, first, output_field=IntegerField()))
    return steps.values_list("step", flat=True)


@Read
def _read_next_pack(game_id: UUID, after: int) -> QuerySet[PackedSteps, Any]:
    later = PackedSteps.objects.filter(game=game_id, version__gt=after).order_by("version")
    return later.values_list("pack", flat=True)[:1]


def steps_of(game: GameSnapshot, *, after: int = 0) -> Iterator[Step]:
    """All of those steps, read a slice at a time, so that a game of any length fits in memory."""
    while steps := load_slice(game, after):
        yield from steps
        after = steps[-1].version


def histories_of(
    games: Collection[GameSnapshot], *, together_up_to: int = SLICE
) -> dict[UUID, Iterator[Step]]:
    """`steps_of` each game. Most are short, and those share their queries."""
    histories = {game.id: steps_of(game) for game in games}
    short = {game.id for game in games if game.version <= together_up_to}
    for game_id, rows in groupby(_read_all_steps(short), itemgetter(0)):
        histories[game_id] = map(decode_step, [step for _, step in rows])
        short.remove(game_id)
    for game_id, rows in groupby(_read_all_packs(short), itemgetter(0)):
        histories[game_id] = chain(*[packs.unpack(pack) for _, pack in rows])
    return histories


@Read
def _read_all_steps(game_ids: set[UUID]) -> QuerySet[StoredStep, Any]:
    steps = StoredStep.objects.filter(game__in=game_ids)
    return steps.order_by("game_id", "version").values_list("game", "step")


@Read
def _read_all_packs(game_ids: set[UUID]) -> QuerySet[PackedSteps, Any]:
    packed = PackedSteps.objects.filter(game__in=game_ids)
    return packed.order_by("game_id", "version").values_list("game", "pack")


@transaction.atomic(savepoint=False)
def insert(snapshots: Sequence[GameSnapshot]) -> None:
    now, games, seats = clock.now(), [], []
    for snapshot in snapshots:
        duty, due_at = _next_duty(snapshot, now)
        games.append(
            Game(
                id=snapshot.id,
                ruleset=snapshot.terms.ruleset,
                mode=snapshot.terms.mode,
                creator_id=snapshot.creator,
                code=snapshot.code or "",
                version=snapshot.version,
                status=snapshot.status,
                snapshot=encode(snapshot),
                duty=duty,
                due_at=due_at,
            )
        )
        seats += [
            Seat(game_id=snapshot.id, number=number, player_id=occupant.player.id)
            for number, occupant in enumerate(snapshot.seats)
            if occupant.player
        ]
    lists.insert(games)
    lists.insert(seats)
    slow = [each for each in snapshots if pace.is_correspondence(each.turn_seconds)]
    lists.insert([Reminder(game_id=each.id, due_at=now) for each in slow])
    games_made.send(Game, games=snapshots)


def drop_vacated_seats(player_id: UUID, games: Iterable[GameSnapshot]) -> None:
    """For games that this player may just have left, giving their seat to whoever comes next."""
    if left := [game.id for game in games if game.seat_of(player_id) is None]:
        Seat.objects.filter(player=player_id, game__in=left).delete()


def save(changes: list[Change]) -> list[bool]:
    """Writes each change whose game is still at the version that it follows, and says which."""
    if not changes:
        return []
    group = _Group(changes)
    written = _SAVE.run(group.columns()) if ON_POSTGRESQL else _write_to_sqlite(group.rows)
    return group.announce(written, wakeups.send_on_commit, transaction.on_commit)


async def _save_on_the_loop(changes: list[Change]) -> list[bool]:
    group = _Group(changes)
    return group.announce(await _SAVE.run_async(group.columns()), wakeups.send_from_loop, call)


async def _save_between_heartbeats(changes: list[Change]) -> list[bool]:
    """SQLite's lock has no queue. From another thread, busy moves would starve the heartbeat."""
    return await heartbeat.thread.run(save, changes)


save_async: Batcher[Change, bool] = Batcher(
    _save_on_the_loop if ON_POSTGRESQL else _save_between_heartbeats
)


class _Group:
    """Changes that are written together. Of two to one game, only the first can win."""

    def __init__(self, changes: list[Change]) -> None:
        self._changes = changes
        self._contenders = {change.game.id: change for change in reversed(changes)}
        self.rows = [_row(change) for change in self._contenders.values()]

    def columns(self) -> list[list[object]]:
        return [list(column) for column in zip(*self.rows, strict=True)]

    def announce(
        self,
        written: list[prepared.Row],
        send: Callable[[str, list[wakeups.Wakeup]], None],
        once_committed: Callable[[Callable[[], None]], None],
    ) -> list[bool]:
        """Wakes the listeners, and the CPU if a game now awaits it. Says which changes won."""
        winners = {game_id: self._contenders[game_id] for (game_id,) in written}
        won = [row for row in self.rows if row.id in winners]
        send(TOPIC, [wakeups.Wakeup(row.id.bytes, row.version, row.step) for row in won])
        if any(row.duty == _PLAY_CPU for row in won):
            once_committed(all_sweeps()[CPU_SWEEP].hurry)
        return [winners.get(change.game.id) is change for change in self._changes]


def save_locked(changes: list[Change]) -> None:
    if not all(save(changes)):
        raise RuntimeError("A game changed although it was locked.")


def overwrite_ended(games: Iterable[GameSnapshot]) -> None:
    """For locked games. One that has ended takes no more events, so this raises no version."""
    key = Game._meta.pk.get_db_prep_value
    with connection.cursor() as cursor:
        cursor.executemany(
            'UPDATE play_game SET "table" = %s WHERE id = %s',
            [(encode(game), key(game.id, connection)) for game in games],
        )


def _row(change: Change) -> Row:
    game, step = change.game, change.step
    duty, due_at = _next_duty(game, step.at)
    return Row(
        game.id, step.follows, game.version, game.status, encode(game), duty, due_at, encode(step)
    )


def _next_duty(game: GameSnapshot, now: datetime) -> tuple[str, datetime | None]:
    if not game.is_live:
        return _SETTLE, now
    if game.paused_at:
        return "", None
    if game.cpu_on_turn:
        return _PLAY_CPU, now
    return _EXPIRE, game.deadline


@transaction.atomic
def _write_to_sqlite(rows: list[Row]) -> list[prepared.Row]:
    steps = [
        StoredStep(game_id=game_id, version=version, step=step)
        for game_id, follows, version, status, snapshot, duty, due_at, step in rows
        if Game.objects.filter(pk=game_id, version=follows).update(
            version=version, status=status, snapshot=snapshot, duty=duty, due_at=due_at
        )
    ]
    return [(step.game_id,) for step in StoredStep.objects.bulk_create(steps)]


def _versions(keys: list[bytes]) -> list[tuple[bytes, int]]:
    rows = _read_versions([UUID(bytes=key) for key in keys])
    return [(game_id.bytes, version) for game_id, version in rows]


watcher = Watcher(TOPIC, _versions)
