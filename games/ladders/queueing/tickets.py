"""A ticket as its owner sees it."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from common import clock
from common.db.reads import Read
from games.ladders.models import Ticket
from games.ladders.queueing import ready_checks, seating
from games.play import store


class QueueTicket(msgspec.Struct, frozen=True):
    """`window` is the widest gap in rating that is now accepted for you, and null once matched.

    `ladder` is where you asked first, until another of the ticket's ladders gives you a match.
    """

    ladder: str
    status: Literal["searching", "matched"]
    game: UUID | None
    queued_at: datetime
    rating: int
    window: int | None
    also: list[str]
    cpu_after_seconds: int | None

    def is_on(self, slug: str) -> bool:
        return slug == self.ladder or slug in self.also


def tickets_of(player_ids: Collection[UUID]) -> dict[UUID, QueueTicket]:
    """As of now, though a worker may not yet have settled a ticket's game."""
    tickets, shown = held_by(player_ids), {}
    game_ids = [ticket.match_id for ticket in tickets if ticket.match_id]
    games = dict(zip(game_ids, store.load_games(game_ids), strict=True)) if game_ids else {}
    for ticket in tickets:
        game = games[ticket.match_id] if ticket.match_id else None
        if game and not game.is_playing(ticket.pk):
            if game.state or ticket.pk in ready_checks.at_fault(game, ready_checks.last_step(game)):
                continue
            ticket.match = None
        shown[ticket.pk] = show_ticket(ticket)
    return shown


@Read
def held_by(player_ids: Collection[UUID]) -> QuerySet[Ticket]:
    return Ticket.objects.select_related("ladder").filter(pk__in=player_ids)


@Read
def all_searching() -> QuerySet[Ticket]:
    return Ticket.objects.select_related("ladder").filter(match=None)


def seconds_waited(ticket: Ticket) -> float:
    return (clock.now() - ticket.queued_at).total_seconds()


def show_ticket(ticket: Ticket) -> QueueTicket:
    window = seating.window(ticket.deviation, seconds_waited(ticket), ticket.ladder.seats)
    return QueueTicket(
        ladder=ticket.ladder.slug,
        status="matched" if ticket.match_id else "searching",
        game=ticket.match_id,
        queued_at=ticket.queued_at,
        rating=ticket.rating,
        window=None if ticket.match_id else window,
        also=list(ticket.searches)[1:],
        cpu_after_seconds=ticket.cpu_after_seconds,
    )
