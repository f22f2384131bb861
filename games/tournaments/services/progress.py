"""Moves a tournament on as far as its results and the time allow."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from common import audit, clock
from common.db import lists
from common.uptime import heartbeat
from common.wording import say
from games.tournaments import pairing, selectors
from games.tournaments.models import Entry, Nudge, Standing, Tournament
from games.tournaments.services import (
    arenas,
    field,
    matches,
    money,
    prize_items,
    setup,
    starting,
    wakeups,
)
from games.tournaments.services.locking import Work, locked
from games.tournaments.signals import tournament_ended

Status = Tournament.Status


def advance(tournament_id: UUID) -> None:
    """What a worker does for a tournament that is due. Harmless at any time."""
    with locked(tournament_id) as work:
        _take_wakeups(work)
        if work.tournament.status == Status.OPEN:
            _keep_schedule(work)
        pass_over_the_deleted(work)
        proceed(work)


def proceed_soon(work: Work) -> None:
    if work.tournament.is_under_way and work.tournament.entrants > wakeups.LARGE_FIELD:
        wakeups.request([work.tournament])
    else:
        proceed(work)


def proceed(work: Work) -> None:
    """Counts games, decides matches, pairs whoever is next, and stores the standings."""
    tournament = work.tournament
    if tournament.is_filling:
        _start_if_full(work)
    if tournament.is_under_way:
        (_play_rounds if tournament.has_rounds else _play_arena)(work)


def cancel(work: Work, *, reason: str, actor_id: UUID | None = None) -> None:
    tournament = work.tournament
    matches.call_off(selectors.live_games(tournament))
    prize_items.take_back(work)
    money.unwind(work)
    entries = [entry for entry in tournament.entries.all() if entry.is_in or entry.seed]
    work.tell(
        entries,
        "cancelled",
        say(
            "{tournament} is cancelled, and any fee refunded. {why_key}",
            tournament=tournament,
            why_key=reason,
        ),
    )
    tournament.entries.filter(status=Entry.Status.PLAYING).update(status=Entry.Status.FINISHED)
    tournament.standings.update(prize=0)
    tournament.prizes_paid_at = None
    _end(tournament, Status.CANCELLED)
    audit.record("cancel_tournament", tournament, actor_id=actor_id, reason=reason)


def pay_prizes(work: Work) -> None:
    prize_items.pay(work)
    winners = work.tournament.standings.filter(prize__gt=0)
    money.set_prizes(work, dict(winners.values_list("entry", "prize")))
    money.take_cut(work)
    work.tournament.prizes_paid_at = work.tournament.prizes_paid_at or clock.now()


def pass_over_the_deleted(work: Work) -> None:
    """Shares the pool out afresh, if a winner was deleted while it awaited a sign-off."""
    tournament = work.tournament
    if tournament.awaits_sign_off and _deleted(tournament).filter(standing__prize__gt=0).exists():
        if tournament.has_rounds:
            _share_out(work, pairing.standings(selectors.state_of(tournament)))
        else:
            _share_out(work, arenas.standings(tournament))


def _start_if_full(work: Work) -> None:
    if starting.is_full_and_ready(work):
        setup.open_next_in_series(work.tournament)
        starting.start(work)


def _play_arena(work: Work) -> None:
    tournament = work.tournament
    arenas.count(work)
    if arenas.is_over(tournament):
        arenas.close(tournament)
        _finish(work, arenas.standings(tournament))
        return
    arenas.pair(work)
    if arenas.is_time_to_rank(tournament):
        _store_standings(tournament, arenas.standings(tournament), {})


def _play_rounds(work: Work) -> None:
    tournament = work.tournament
    out_of_time = matches.count_games(tournament)
    # A player's leaving may decide other matches, and byes and walkovers may fill a new round.
    while True:
        if matches.decide(work, out_of_time):
            continue
        state = selectors.state_of(tournament)
        tournament.round = state.latest_round
        if field.follow_results(work, state):
            continue
        if not (state.playing and state.plan.can_pair(state) and _break_is_over(tournament)):
            break
        matches.create(work, state.plan.next_matches(state))

    if not state.playing:
        cancel(work, reason="Nobody is left in it.")
    elif state.plan.is_over(state):
        _finish(work, pairing.standings(state))
    else:
        _carry_on(work, state)


def _take_wakeups(work: Work) -> None:
    taken = list(work.tournament.nudges.all())
    for each in taken:
        if each.leaver_id and not work.tournament.is_over:
            entry = work.tournament.entries.get(player=each.leaver_id)
            if (entry.is_in or entry.is_out_of_arena) and each.disqualifies and entry.seed:
                field.take_out(work, entry, Entry.Status.DISQUALIFIED)
            elif entry.is_in:
                field.take_out(work, entry, Entry.Status.WITHDRAWN)
    Nudge.objects.filter(pk__in=[each.pk for each in taken]).delete()


def _keep_schedule(work: Work) -> None:
    tournament, playable_until = work.tournament, heartbeat.playable_until()
    if tournament.next_round_at and playable_until and tournament.next_round_at <= playable_until:
        setup.open_next_in_series(tournament)
        if not starting.start(work):
            cancel(work, reason="Fewer than two players were ready at the start.")
    elif tournament.is_checking_in and not tournament.check_in_announced:
        tournament.check_in_announced = True
        yet_to = [e for e in tournament.entries.filter(is_checked_in=False) if e.is_in]
        work.tell(
            yet_to,
            "check_in_open",
            say("Check in now to play in {tournament}.", tournament=tournament),
        )


def _break_is_over(tournament: Tournament) -> bool:
    """Starts the break, if it has not begun. There is none before round one."""
    if tournament.ended_at:
        # A correction has reopened it. Its matches are paired at once, so that the director can
        # override them, and are dealt when it is resumed.
        return not tournament.is_held
    now = tournament.paused_at or heartbeat.time_on_the_clocks()
    if tournament.next_round_at is None:
        tournament.next_round_at = now + timedelta(seconds=tournament.break_seconds)
    may_open = tournament.status == Status.RUNNING and not tournament.is_held
    return may_open and (tournament.round == 0 or tournament.next_round_at <= now)


def _carry_on(work: Work, state: pairing.TournamentState) -> None:
    tournament = work.tournament
    if not state.is_decided:
        tournament.next_round_at = None
    if tournament.status == Status.RUNNING:
        matches.deal_games(work)
    tournament.last_round = state.plan.round_count(state)
    _store_standings(tournament, pairing.standings(state), {})
    if tournament.prizes_paid_at:  # A correction has reopened the tournament.
        prize_items.take_back(work)
        money.set_prizes(work, {})
        money.return_cut(work, "the result changed")
        tournament.prizes_paid_at = None


def _finish(work: Work, rows: Sequence[pairing.Standing]) -> None:
    tournament = work.tournament
    if not _share_out(work, rows):
        return
    tournament.entries.filter(status=Entry.Status.PLAYING).update(status=Entry.Status.FINISHED)
    if tournament.ended_at is None:
        work.tell(
            selectors.field_of(tournament),
            "finished",
            say("{tournament} has finished.", tournament=tournament),
        )
    tournament.last_round = tournament.round
    _end(tournament, Status.FINISHED)
    if tournament.prizes_paid_at or not tournament.prizes_need_sign_off:
        pay_prizes(work)


def _share_out(work: Work, rows: Sequence[pairing.Standing]) -> bool:
    """Stores the final standings and prizes. If nobody can win, it cancels and says False."""
    tournament, has_played = work.tournament, any(row.contending for row in rows)
    deleted = set(_deleted(tournament).values_list("pk", flat=True))
    rows = [replace(row, contending=False) if row.player in deleted else row for row in rows]
    _store_standings(
        tournament, rows, pairing.split_prizes(tournament.pool, tournament.prize_shares, rows)
    )
    if any(row.contending for row in rows):
        return True
    cancel(work, reason="Nobody is left in it." if has_played else "Nobody played.")
    return False


def _deleted(tournament: Tournament) -> QuerySet[Entry]:
    """Not those deleted after the payment: taking a prize back would leave a debt for ever."""
    paid_at = tournament.prizes_paid_at or clock.now()
    return tournament.entries.filter(player__deleted_at__lte=paid_at)


def _end(tournament: Tournament, status: Tournament.Status) -> None:
    tournament.status, tournament.ended_at = status, tournament.ended_at or clock.now()
    tournament.next_round_at = tournament.paused_at = None
    tournament.is_held = False
    tournament_ended.send(Tournament, tournament=tournament)


def _store_standings(
    tournament: Tournament, rows: Sequence[pairing.Standing], prizes: Mapping[int, int]
) -> None:
    """A large field's take too long to work out for every reader."""
    tournament.standings.all().delete()
    lists.insert(
        [
            Standing(
                tournament_id=tournament.pk,
                position=position,
                entry_id=row.player,
                rank=row.rank,
                points=row.points,
                tiebreaks=[[each.name, each.value, each.working] for each in row.tiebreaks],
                prize=prizes.get(row.player, 0),
                is_contending=row.contending,
            )
            for position, row in enumerate(rows, 1)
        ]
    )
