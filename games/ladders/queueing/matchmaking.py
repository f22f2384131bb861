"""Turns tickets into games. Tables are chosen with no lock held, and checked again under one."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from statistics import fmean
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from msgspec.structs import replace

from accounts import inbox
from accounts.blocking.selectors import blocks_among
from accounts.models import Player
from accounts.players import lock_players
from common import clock
from common.db import lists
from common.db.reads import Read
from common.scheduling.faults import logged_and_skipped
from games.cpu import Level
from games.ladders.models import Ladder, Match, Ticket, Wait
from games.ladders.notices import MatchFound
from games.ladders.queueing import pools, queues, repeats, seating
from games.ladders.queueing.pools import Pool, Seating
from games.ladders.queueing.seating import Seeker
from games.ladders.queueing.tickets import all_searching
from games.ladders.rating import cpus
from games.ladders.selectors import busy_players
from games.play import store
from games.play.snapshots import GameSnapshot
from games.play.starting import lobby

TIME_TO_JOIN = timedelta(seconds=20)
GAMES_A_TRANSACTION = 100

Group = Seating[Ladder, UUID]


def run_pass() -> None:
    """Harmless when several run at once."""
    tickets, ladders = all_searching(), _open_ladders()
    slugs = {ladder.slug for ladder in ladders}
    if shut_out := [ticket.pk for ticket in tickets if slugs.isdisjoint(ticket.searches)]:
        queues.remove_from_queues(shut_out, "ladder_closed")
    _match(ladders, tickets)


def match_players(ladder: Ladder) -> None:
    _match([ladder], all_searching())


def _match(ladders: Sequence[Ladder], tickets: Sequence[Ticket]) -> None:
    by_ladder = defaultdict(list)
    for group in pools.seat_everyone(_pools(ladders, tickets)):
        by_ladder[group.pool].append(group)
    for ladder, groups in by_ladder.items():
        with logged_and_skipped("Matchmaking", ladder):
            for start in range(0, len(groups), GAMES_A_TRANSACTION):
                _seat(ladder, groups[start : start + GAMES_A_TRANSACTION])


@Read
def _open_ladders() -> QuerySet[Ladder]:
    return Ladder.objects.filter(is_open=True).order_by("pk")


@Read
def _lock_searching(player_ids: Collection[UUID]) -> QuerySet[Ticket]:
    searching = Ticket.objects.filter(pk__in=player_ids, match=None).select_related("ladder")
    return searching.select_for_update(of=["self"])


def _pools(ladders: Sequence[Ladder], tickets: Sequence[Ticket]) -> dict[Ladder, Pool[UUID]]:
    blocked = defaultdict(set)
    for blocker, target in blocks_among([t.pk for t in tickets]) if len(tickets) > 1 else ():
        blocked[blocker].add(target)
    unrated = defaultdict(set)
    for first, second in repeats.over_limit_among([ticket.pk for ticket in tickets]):
        unrated[first].add(second)
    with_cpus = {ladder.slug for ladder in ladders if ladder.allows_cpus}
    now, seekers = clock.now(), defaultdict(list)
    for ticket in tickets:
        for preference, (slug, (rating, deviation)) in enumerate(ticket.searches.items()):
            seeker = Seeker(
                ticket.pk,
                rating,
                deviation,
                waited=(now - ticket.queued_at).total_seconds(),
                goes_first=ticket.goes_first,
                last_opponents=[UUID(opponent) for opponent in ticket.last_opponents],
                blocked=blocked.get(ticket.pk, ()),
                unrated_against=unrated.get(ticket.pk, ()),
                cpu_after=ticket.cpu_after_seconds if slug in with_cpus else None,
                preference=preference,
            )
            seekers[slug].append(seeker)
    return {ladder: Pool(ladder.seats, seekers[ladder.slug]) for ladder in ladders}


@transaction.atomic
def _seat(ladder: Ladder, groups: Sequence[Group]) -> None:
    player_ids = [seeker.player for group in groups for seeker in group.people]
    players = lock_players(player_ids)
    tickets = {t.pk: t for t in _lock_searching(player_ids) if ladder.slug in t.searches}
    free = set(tickets)
    busy = busy_players(free)
    free -= busy
    blocks = blocks_among(free)

    def still_fits(group: Group) -> bool:
        ids = [seeker.player for seeker in group.people]
        return (
            free.issuperset(ids)
            and blocks.isdisjoint((a, b) for a in ids for b in ids)
            and not (group.cpus and any(tickets[pk].cpu_after_seconds is None for pk in ids))
        )

    news = queues.take_tickets(busy, "tournament") if busy else []
    fitting = list(filter(still_fits, groups))
    inbox.notify(news + _start_ready_checks(ladder, fitting, players, tickets))


def _start_ready_checks(
    ladder: Ladder, groups: list[Group], players: dict[UUID, Player], tickets: dict[UUID, Ticket]
) -> queues.News:
    terms = lobby.terms_for(ladder.ruleset_name, "ranked", paid_summons=ladder.paid_summons)
    now, games, waits = clock.now(), [], []
    news: queues.News = []
    over_limit = repeats.over_limit_at(
        [[seeker.player for seeker in group.people] for group in groups if not group.cpus]
    )
    for group in groups:
        level = cpus.nearest_level(ladder.ruleset_name, fmean(s.rating for s in group.people))
        by_lot: list[Player | Level] = [players[seeker.player] for seeker in group.people]
        by_lot += [level] * group.cpus
        secrets.SystemRandom().shuffle(by_lot)
        game = lobby.ready_check(
            terms, by_lot, turn_seconds=ladder.turn_seconds, time_to_join=TIME_TO_JOIN
        )
        games.append(_with_stakes(game, group, over_limit))
        for seeker in group.people:
            ticket = tickets[seeker.player]
            ticket.search_on(ticket.searches, first=ladder)
            ticket.match_id = game.id
            news.append((seeker.player, MatchFound(ladder.slug, game.id, game.deadline)))
            waits.append(
                Wait(
                    match_id=game.id,
                    ladder_id=ladder.pk,
                    player_id=seeker.player,
                    seconds=max(0, seeker.waited),
                    rating_gap=seating.rating_gap(group.people),
                    matched_at=now,
                )
            )
    store.insert(games)
    lists.insert([Match(game_id=game.id, ladder_id=ladder.pk) for game in games])
    lists.insert(waits)
    lists.upsert([tickets[wait.player_id] for wait in waits], key=["player"])
    return news


def _with_stakes(
    game: GameSnapshot, group: Group, over_limit: Collection[repeats.Pair]
) -> GameSnapshot:
    """Writes into each person's seat which results will not count for them."""
    ratings = {seeker.player: seeker.rating for seeker in group.people}
    people = {n: seat.player.id for n, seat in enumerate(game.seats) if seat.player}
    seats = list(game.seats)
    for seat, pk in people.items():
        if group.cpus and not cpus.is_rated(ratings[pk], group.pool.cpu_ceiling):
            ignored = [other for other in range(len(seats)) if other != seat]
        else:
            ignored = [
                n for n, other in people.items() if (min(pk, other), max(pk, other)) in over_limit
            ]
        seats[seat] = replace(seats[seat], unrated_against=tuple(ignored))
    return replace(game, seats=tuple(seats))
