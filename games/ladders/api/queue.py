from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Annotated
from uuid import UUID

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from common.api import ApiView, Input, UrgentApiView, no_content, operation, reply
from common.api.grouping import Answers, Call, grouped
from common.refusals import NotFound
from common.wording import say
from games.ladders import selectors
from games.ladders.models import Ladder
from games.ladders.queueing import queues, ready_checks, seating, tickets
from games.ladders.queueing.queues import Wish
from games.ladders.queueing.tickets import QueueTicket

# A ticket waits for the next pass of matching anyway.
REST_SECONDS = seating.PASS_SECONDS / 2
MOST_OTHER_LADDERS = 10
LONGEST_WAIT_FOR_CPUS = 3600


class NewTicket(Input, frozen=True):
    """`also` names more ladders to search on. Without `cpu_after_seconds` you meet no CPU."""

    also: Annotated[
        list[Annotated[str, Meta(max_length=50)]], Meta(max_length=MOST_OTHER_LADDERS)
    ] = []
    cpu_after_seconds: Annotated[int, Meta(ge=0, le=LONGEST_WAIT_FOR_CPUS)] | None = None


def _ladders_in(asked: list[tuple[str, NewTicket]]) -> dict[str, Ladder]:
    slugs = {slug for first, body in asked for slug in (first, *body.also)}
    return {ladder.slug: ladder for ladder in selectors.ladders_named(slugs)}


def _wish(slug: str, body: NewTicket, ladders: Mapping[str, Ladder]) -> Wish:
    for each in (slug, *body.also):
        if each not in ladders:
            raise NotFound(say("There is no ladder called {slug}.", slug=each))
    return Wish(ladders[slug], [ladders[each] for each in body.also], body.cpu_after_seconds)


def _join_queues(calls: list[Call]) -> Answers:
    asked = [(call.arguments["slug"], call.arguments["body"] or NewTicket()) for call in calls]
    callers = [caller_of(call.request).pk for call in calls]
    ladders, wishes, numbers = _ladders_in(asked), {}, {}
    for number, (player_id, (slug, body)) in enumerate(zip(callers, asked, strict=True)):
        with suppress(NotFound):
            wishes[player_id] = _wish(slug, body, ladders)
            numbers[player_id] = number
    issued = {numbers[pk]: ticket for pk, ticket in queues.enqueue_at_once(wishes).items()}
    return [tickets.show_ticket(issued[n]) if n in issued else None for n in range(len(calls))]


def _get_tickets(calls: list[Call]) -> Answers:
    return _polled(_callers_and_slugs(calls))


def _callers_and_slugs(calls: list[Call]) -> list[tuple[UUID, str]]:
    return [(caller_of(call.request).pk, call.arguments["slug"]) for call in calls]


def _polled(polls: list[tuple[UUID, str]]) -> list[QueueTicket | None]:
    held = tickets.tickets_of({player_id for player_id, _ in polls})
    found = {(pk, slug): held[pk] for pk, slug in polls if pk in held and held[pk].is_on(slug)}
    queues.keep_alive({player_id for player_id, _ in found})
    return [found.get(poll) for poll in polls]


class QueueCooldown(msgspec.Struct, frozen=True):
    """`until` is null unless you must wait."""

    until: datetime | None


class CooldownView(ApiView):
    @operation("get_cooldown", answers={200: QueueCooldown})
    def get(self, request: Request) -> HttpResponse:
        """When you may queue again, on any ladder, after missing or declining a match."""
        return reply(QueueCooldown(ready_checks.cooldown_end(caller_of(request).pk)))


class QueueView(UrgentApiView):
    @grouped(_join_queues, rest=REST_SECONDS)
    @operation(
        "join_queue",
        answers={200: QueueTicket},
        refusals={
            403: ["registration_required", "sanctioned"],
            409: ["already_playing", "ladder_closed"],
            429: ["queue_cooldown"],
        },
    )
    def post(self, request: Request, slug: str, body: NewTicket | None) -> HttpResponse:
        """Looks for a game. Poll the ticket or listen on `/me/events`, or it lapses in a minute."""
        body = body or NewTicket()
        wish = _wish(slug, body, _ladders_in([(slug, body)]))
        return reply(tickets.show_ticket(queues.enqueue(caller_of(request).pk, *wish)))

    @grouped(_get_tickets, rest=REST_SECONDS / 5)
    @operation("get_ticket", answers={200: QueueTicket})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Your ticket, which this keeps alive. Once it is `matched`, join its `game`."""
        (ticket,) = _polled([(caller_of(request).pk, slug)])
        if ticket is None:
            raise NotFound("You are not in that queue.")
        return reply(ticket)

    @operation(
        "leave_queue", answers={204: None}, refusals={409: ["already_playing", "already_started"]}
    )
    def delete(self, request: Request, slug: str) -> HttpResponse:
        """Stops looking. If a match has been found this declines it, which brings a cooldown."""
        queues.leave(caller_of(request).pk, selectors.ladder_named(slug))
        return no_content()
