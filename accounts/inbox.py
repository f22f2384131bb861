"""What concerns a player outside any one game, in order, for `/me/events`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import receiver

from accounts.models import Inbox, Mention, Notice, Player
from accounts.push.alerts import Alert
from accounts.shapes import PlayerRef
from accounts.signals import players_notified
from common import clock
from common.api.streams import SLICE, Slice
from common.db import lists, pruning
from common.db.reads import Read
from common.realtime import wakeups
from common.realtime.watching import CROWD, MOST_WAVES, WAVE_SECONDS, Watcher
from common.signals import backup_restored

TOPIC = "inboxes"
KEPT_FOR = timedelta(days=30)
# After a restore, numbering goes on from a count of these ticks. They come far faster than one
# player's notices do, and yet fit the 32 bits that clients were promised until 2042.
FIRST_TICK, TICK = datetime(2025, 1, 1, tzinfo=UTC), timedelta(milliseconds=250)


class BaseNotice(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    """Subclass this, with a tag, in an app's `notices` module. `notify` fills these in."""

    seq: int = 0
    at: datetime | None = None

    def alert(self) -> Alert | None:
        """The push notification that goes with it, if any."""
        return None


Delivery = tuple[UUID, BaseNotice]


@transaction.atomic(savepoint=False)
def notify(deliveries: Sequence[Delivery]) -> None:
    """Pass all of a transaction's notices in one call, late in it: this locks inboxes, in order."""
    counts = Counter(player_id for player_id, _ in deliveries)
    inboxes = lists.add((Inbox(player_id=pk, last_seq=n) for pk, n in counts.items()), "last_seq")
    last_seq = {inbox.pk: inbox.last_seq - counts[inbox.pk] for inbox in inboxes}

    now, rows, mentions = clock.now(), [], []
    news: defaultdict[UUID, list[bytes]] = defaultdict(list)
    for player_id, notice in deliveries:
        last_seq[player_id] += 1
        stamped = msgspec.structs.replace(notice, seq=last_seq[player_id], at=now)
        json = msgspec.json.encode(stamped)
        news[player_id].append(json)
        rows.append(Notice(player_id=player_id, seq=stamped.seq, json=json.decode(), at=now))
        mentions += [
            Mention(named=named, reader=player_id, seq=stamped.seq, at=now)
            for named in set(_players_in(notice)) - {player_id}
        ]
    lists.insert(mentions)
    lists.insert(rows)
    players_notified.send(Inbox, deliveries=deliveries)
    woken = [wakeups.Wakeup(pk.bytes, seq, b"\n".join(news[pk])) for pk, seq in last_seq.items()]
    wakeups.send_on_commit(TOPIC, woken)


def time_to_tell(players: int) -> timedelta:
    """The longest that so many may take to hear of one call of `notify`. Add it to a deadline."""
    return timedelta(seconds=MOST_WAVES * WAVE_SECONDS * (players >= CROWD))


def carried(news: Sequence[wakeups.Wakeup], after: int) -> Slice:
    """The notices in these wake-ups, or none if any is missing."""
    notices: list[msgspec.Raw] = []
    for wakeup in news:
        notices += map(msgspec.Raw, (wakeup.news or b"").splitlines())
        if after + len(notices) != wakeup.version:
            return []
    return list(enumerate(notices, after + 1))


def forget_old() -> None:
    """Numbering carries on, so a client that was away for longer finds a gap before its notices."""
    before = clock.now() - KEPT_FOR
    # Notices first: a name may never be left in one with no mention to find it by.
    pruning.delete_older(Notice.objects.all(), before)
    pruning.delete_older(Mention.objects.all(), before)


@receiver(backup_restored)
def skip_issued_seqs(**_: Any) -> None:
    """Clients hold cursors from after the backup, which would hide new notices from them.

    Only the clock knows how far those went: the same backup may have been restored before.
    """
    seq = (clock.now() - FIRST_TICK) // TICK
    Inbox.objects.filter(last_seq__lt=seq).update(last_seq=seq)
    lacking = Player.objects.filter(~Exists(Inbox.objects.filter(player=OuterRef("pk"))))
    remaining = player_ids = lacking.order_by("pk").values_list("pk", flat=True)
    while batch := list(remaining[:1000]):
        Inbox.objects.bulk_create([Inbox(player_id=pk, last_seq=seq) for pk in batch])
        remaining = player_ids.filter(pk__gt=batch[-1])


def _players_in(value: object) -> Iterator[UUID]:
    if isinstance(value, PlayerRef):
        yield value.id
    elif isinstance(value, msgspec.Struct):
        yield from _players_in(msgspec.structs.astuple(value))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _players_in(item)


@Read
def _read_last_seqs(player_ids: list[UUID]) -> QuerySet[Inbox, tuple[UUID, int]]:
    return Inbox.objects.filter(player__in=player_ids).values_list("player", "last_seq")


@Read
def _read_slice(player_id: UUID, after: int) -> QuerySet[Notice, tuple[int, str]]:
    notices = Notice.objects.filter(player=player_id, seq__gt=after).order_by("seq")
    return notices.values_list("seq", "json")[:SLICE]


def _last_seqs(keys: list[bytes]) -> list[tuple[bytes, int]]:
    return [(pk.bytes, seq) for pk, seq in _read_last_seqs([UUID(bytes=key) for key in keys])]


def slice_after(player_id: UUID, after: int) -> Slice:
    return [(seq, msgspec.Raw(json)) for seq, json in _read_slice(player_id, after)]


def news_after(requests: list[tuple[UUID, int]]) -> list[tuple[int, Slice]]:
    """For each player, the latest seq, and the first slice of their notices past a seq."""
    last_seq = Counter[UUID](dict(_read_last_seqs([player_id for player_id, _ in requests])))
    return [
        (last_seq[pk], slice_after(pk, after) if last_seq[pk] > after else [])
        for pk, after in requests
    ]


# Whoever is paired joins at once. A large round's players, all told together, would stall moves.
watcher = Watcher(TOPIC, _last_seqs, poll_seconds=0.2, spreads_crowds=True)
