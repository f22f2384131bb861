from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Min

from accounts import inbox
from accounts.inbox import BaseNotice
from common import clock
from common.db import lists
from games.tournaments import selectors
from games.tournaments.models import Entry, Tournament
from games.tournaments.notices import NewsKind, TournamentEvent
from games.tournaments.shapes import TournamentRef


@dataclass
class Work:
    """One transaction on a tournament. Players are told last, since that locks their inboxes."""

    tournament: Tournament
    deliveries: list[tuple[UUID, BaseNotice]] = field(default_factory=list)

    @property
    def ref(self) -> TournamentRef:
        return TournamentRef.of(self.tournament)

    def tell(
        self, entries: Iterable[Entry], news: NewsKind, detail: str, *, terms: Sequence[str] = ()
    ) -> None:
        notice = TournamentEvent(self.ref, news, detail, tuple(terms), self.tournament.starts_at)
        self.deliveries += [(entry.player_id, notice) for entry in entries]

    def set_status(self, entries: Iterable[Entry], status: Entry.Status) -> None:
        changed = list(entries)
        for entry in changed:
            entry.status = status
        Entry.objects.filter(pk__in=[entry.pk for entry in changed]).update(status=status)


@contextmanager
def locked(tournament_id: UUID) -> Iterator[Work]:
    """Saves the tournament afterwards, with when a worker must next look at it."""
    with transaction.atomic():
        work = Work(tournament := selectors.lock_tournament(tournament_id))
        yield work
        tournament.entrants = selectors.count_entrants(tournament)
        tournament.due_at = _next_due(tournament)
        lists.upsert([tournament])
        if work.deliveries:
            inbox.notify(work.deliveries)


def _next_due(tournament: Tournament) -> datetime | None:
    if tournament.is_due_to_start:
        return clock.now()
    if tournament.status == Tournament.Status.OPEN:
        to_announce = tournament.starts_at and not tournament.check_in_announced
        return (tournament.check_in_opens_at if to_announce else None) or tournament.next_round_at
    if tournament.status != Tournament.Status.RUNNING:
        return None
    if tournament.next_round_at:
        return None if tournament.is_held else tournament.next_round_at
    first: datetime | None = selectors.open_matches(tournament).aggregate(at=Min("ends_at"))["at"]
    times = (first or tournament.ends_at, tournament.pair_at, tournament.rank_at)
    return min(filter(None, times), default=None)
