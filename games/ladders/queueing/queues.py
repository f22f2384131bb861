"""Getting a ticket, keeping it and losing it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery

from accounts import inbox
from accounts.models import Player
from accounts.players import lock_player, lock_players, require_registered
from accounts.sanctions.services import sanctioned_among
from common import clock
from common.db import lists
from common.db.reads import Read
from common.refusals import Conflict, NotAuthenticated, Refusal
from common.signals import refusals_from
from common.uptime import heartbeat
from common.wording import say
from games.ladders.models import Ladder, Ticket, Wait
from games.ladders.notices import LeavingReason, QueueLeft
from games.ladders.queueing import ready_checks
from games.ladders.queueing.tickets import held_by
from games.ladders.selectors import busy_players, skills_by_ladder
from games.ladders.signals import players_queueing
from games.play import interventions, store
from games.play.models import Game, Seat
from games.play.starting import lobby

LAPSES_AFTER = timedelta(seconds=60)
# Fresher than this is fresh enough, so that polling is not a stream of writes.
SEEN_LATELY = timedelta(seconds=5)
BATCH_SIZE = 500

News = list[tuple[UUID, inbox.BaseNotice]]


class Wish(NamedTuple):
    """What a player asks of a ticket."""

    ladder: Ladder
    also: Sequence[Ladder] = ()
    cpu_after_seconds: int | None = None

    @property
    def ladders(self) -> list[Ladder]:
        return [self.ladder, *self.also]


@transaction.atomic
def enqueue(
    player_id: UUID,
    ladder: Ladder,
    also: Sequence[Ladder] = (),
    cpu_after_seconds: int | None = None,
) -> Ticket:
    """A player who is already searching here keeps their place, on any new terms that they give."""
    wishes = {player_id: Wish(ladder, also, cpu_after_seconds)}
    if refusal := _barred([lock_player(player_id)]).get(player_id):
        raise refusal
    if ticket := _held_ticket(player_id):
        if ladder.slug not in ticket.searches:
            detail = say("You are already in the queue for {ladder}.", ladder=ticket.ladder)
            raise Conflict("already_playing", detail)
        if ticket.match_id is None and (also or cpu_after_seconds is not None):
            if refusal := _closed(wishes).get(player_id):
                raise refusal
            _set_terms([ticket], wishes)
            ticket.save()
        keep_alive([player_id])
        return ticket

    if refusal := _hindered(wishes).get(player_id):
        raise refusal
    return _issue(wishes)[player_id]


@transaction.atomic(savepoint=False)
def enqueue_at_once(wishes: Mapping[UUID, Wish]) -> dict[UUID, Ticket]:
    """New tickets for all who can have one without waiting. `enqueue` deals with the others."""
    players = _lock_free_players(wishes.keys())
    free = {player.id: wishes[player.id] for player in players}
    holders = [ticket.pk for ticket in held_by(free.keys())]
    left_out = {*holders, *_barred(players), *_hindered(free)}
    return _issue({pk: wish for pk, wish in free.items() if pk not in left_out})


@transaction.atomic
def leave(player_id: UUID, ladder: Ladder) -> None:
    """Gives up the whole ticket, by any of its ladders. Once a match is found, this declines it."""
    lock_player(player_id)
    if not any(ladder.slug in ticket.searches for ticket in held_by([player_id])):
        return
    if (ticket := _held_ticket(player_id)) and ticket.match_id:
        lobby.decline(player_id, ticket.match_id)
    if ticket := _held_ticket(player_id):
        ticket.delete()


@transaction.atomic
def remove_from_queues(player_ids: Collection[UUID], reason: LeavingReason | None) -> None:
    """They are told the `reason`, if there is one."""
    if news := take_tickets(player_ids, reason):
        inbox.notify(news)


def take_tickets(player_ids: Collection[UUID], reason: LeavingReason | None) -> News:
    """Calls off their ready checks too, at no cost to anyone. A game that is dealt plays on.

    The caller sends the news with its own, last in its transaction, since that locks inboxes.
    """
    lock_players(player_ids)
    tickets = list(_locked(Ticket.objects.filter(pk__in=player_ids)))
    game_ids = [ticket.match_id for ticket in tickets if ticket.match_id]
    # Not a dealt game: its settlement may be waiting for these players, or a summon for a wallet.
    waiting = store.lock_games(game_ids, [Game.Status.WAITING])
    interventions.end_now([game.id for game in waiting])
    dealt = {game.id for game in store.load_games(game_ids) if game and game.state}
    return _take_away([ticket for ticket in tickets if ticket.match_id not in dealt], reason)


def keep_alive(player_ids: Collection[UUID]) -> None:
    now, ids = clock.now(), list(player_ids)
    for start in range(0, len(ids), BATCH_SIZE):
        if stale := _last_seen_before(ids[start : start + BATCH_SIZE], now - SEEN_LATELY):
            _update_unlocked(Ticket.objects.filter(pk__in=stale), seen_at=now)


def lapse_abandoned() -> None:
    """Like a turn's clock, a ticket's runs only while its owner could have reached the API."""
    playable_until = heartbeat.playable_until()
    if playable_until is None:
        return
    abandoned = Ticket.objects.filter(match=None, seen_at__lt=playable_until - LAPSES_AFTER)
    while abandoned.exists():
        with transaction.atomic():
            batch = list(_locked(abandoned, skip_locked=True)[:BATCH_SIZE])
            inbox.notify(_take_away(batch, "lapsed"))
        if len(batch) < BATCH_SIZE:
            return


def give_back(gap: timedelta) -> None:
    """Every owner gets a whole minute to come back. Their window does not widen for the gap."""
    _update_unlocked(
        Ticket.objects.all(), seen_at=clock.now(), queued_at=F("queued_at") + gap, saw_outage=True
    )


def _barred(players: Collection[Player]) -> dict[UUID, Refusal]:
    """Those who may not play ranked games at all, each with why."""
    refusals: dict[UUID, Refusal] = {**sanctioned_among([p.id for p in players], "ranked")}
    for player in players:
        try:
            if not player.is_active:
                raise NotAuthenticated("not_authenticated", "This account is closed.")
            require_registered(player)
        except Refusal as refusal:
            refusals[player.id] = refusal
    return refusals


def _hindered(wishes: Mapping[UUID, Wish]) -> dict[UUID, Refusal]:
    """Those who cannot have a new ticket now. Of several reasons, the last one here is given."""
    player_ids = list(wishes)
    refusals = ready_checks.cooling_down(player_ids)
    refusals |= refusals_from(players_queueing, Player, player_ids=player_ids)
    return refusals | dict.fromkeys(busy_players(player_ids), _already_playing()) | _closed(wishes)


def _closed(wishes: Mapping[UUID, Wish]) -> dict[UUID, Refusal]:
    return {
        player_id: Conflict("ladder_closed", say("{ladder} is closed.", ladder=ladder))
        for player_id, wish in wishes.items()
        for ladder in wish.ladders
        if not ladder.is_open
    }


def _issue(wishes: Mapping[UUID, Wish]) -> dict[UUID, Ticket]:
    if not wishes:
        return {}
    opponents = _last_opponents(wishes.keys())
    issued = [Ticket(player_id=pk, last_opponents=opponents.get(pk, [])) for pk in wishes]
    _set_terms(issued, wishes)
    lists.insert(issued)
    return {ticket.pk: ticket for ticket in issued}


def _set_terms(tickets: Sequence[Ticket], wishes: Mapping[UUID, Wish]) -> None:
    ladder_ids = {ladder.pk for wish in wishes.values() for ladder in wish.ladders}
    skills = skills_by_ladder(ladder_ids, wishes.keys())
    for ticket in tickets:
        wish = wishes[ticket.pk]
        own = {ladder.slug: skills[ladder.pk][ticket.pk] for ladder in wish.ladders}
        searches = {slug: (skill.rating, skill.deviation) for slug, skill in own.items()}
        ticket.search_on(searches, first=wish.ladder)
        allowed = any(ladder.allows_cpus for ladder in wish.ladders)
        ticket.cpu_after_seconds = wish.cpu_after_seconds if allowed else None


def _held_ticket(player_id: UUID) -> Ticket | None:
    """The locked player's ticket, if searching or in a ready check. Refuses if they are playing.

    It catches up with their game, which a worker may not yet have settled.
    """
    tickets = _locked(Ticket.objects.filter(pk=player_id))
    ticket = tickets.first()
    game = store.load_game(ticket.match_id) if ticket and ticket.match_id else None
    if ticket is None or game is None or game.status == "waiting":
        return ticket
    if game.is_playing(player_id):
        raise _already_playing()
    if game.status == "aborted":
        ready_checks.return_tickets(game, [ticket])
    else:
        ticket.delete()
    return tickets.first()


def _already_playing() -> Conflict:
    detail = "You are in a ranked or tournament game. Finish it, or resign."
    return Conflict("already_playing", detail)


def _last_opponents(player_ids: Collection[UUID]) -> dict[UUID, list[str]]:
    tables = defaultdict(list)
    for game_id, player_id in _seats_at_last_games(player_ids):
        tables[game_id].append(player_id)
    # A player may also have sat at somebody else's last game, but their own is the later.
    return {
        player_id: [str(other) for other in seated if other != player_id]
        for _, seated in sorted(tables.items())
        for player_id in seated
    }


@Read
def _seats_at_last_games(player_ids: Collection[UUID]) -> QuerySet[Seat, tuple[UUID, UUID]]:
    waits = Wait.objects.filter(player=OuterRef("pk")).order_by("-id")
    last = waits.exclude(match__game__status=Game.Status.ABORTED).values("match")[:1]
    games = Player.objects.filter(pk__in=player_ids).values(last=Subquery(last))
    return Seat.objects.filter(game__in=games).values_list("game", "player")


@Read
def _lock_free_players(player_ids: Collection[UUID]) -> QuerySet[Player]:
    players = Player.objects.filter(pk__in=player_ids)
    return players.select_for_update(no_key=True, skip_locked=True)


@Read
def _last_seen_before(player_ids: Collection[UUID], time: datetime) -> QuerySet[Ticket, UUID]:
    return Ticket.objects.filter(pk__in=player_ids, seen_at__lt=time).values_list("pk", flat=True)


def _take_away(tickets: Collection[Ticket], reason: LeavingReason | None) -> News:
    Ticket.objects.filter(pk__in=[ticket.pk for ticket in tickets]).delete()
    return [(t.pk, QueueLeft(t.ladder.slug, reason)) for t in tickets] if reason else []


def _locked(tickets: QuerySet[Ticket], *, skip_locked: bool = False) -> QuerySet[Ticket]:
    return tickets.select_related("ladder").select_for_update(of=["self"], skip_locked=skip_locked)


@transaction.atomic
def _update_unlocked(tickets: QuerySet[Ticket], **changes: object) -> None:
    # These writers hold no player's lock, so they must never wait for somebody who does.
    free = tickets.select_for_update(skip_locked=True).values("pk")
    Ticket.objects.filter(pk__in=free).update(**changes)
