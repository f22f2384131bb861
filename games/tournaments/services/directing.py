"""A director's controls. Repeating one that has already taken effect changes nothing."""

from datetime import timedelta
from uuid import UUID

from django.db.models import F, Q

from accounts.models import Player
from common import audit, clock
from common.refusals import Conflict, InvalidRequest, NotFound
from common.uptime import heartbeat
from common.wording import say
from economy.shop.models import Item
from games.play import interventions
from games.tournaments import selectors
from games.tournaments.models import Entry, Tournament
from games.tournaments.services import access, field, money, prize_items, progress, setup, starting
from games.tournaments.services.access import directing, require_status
from games.tournaments.services.locking import locked

Status = Tournament.Status

MOST_SECONDS_ADDED = 86_400


def start(staff: Player, tournament_id: UUID) -> Tournament:
    with directing(staff, tournament_id) as work:
        if not work.tournament.is_under_way:
            require_status(work.tournament, Status.OPEN)
            setup.open_next_in_series(work.tournament)
            if not starting.start(work):
                raise Conflict("too_few_players", "Fewer than two players are ready to play.")
            audit.record("start_tournament", work.tournament, actor_id=staff.id)
            progress.proceed(work)
    return work.tournament


def cancel(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    with directing(staff, tournament_id) as work:
        if work.tournament.status != Status.CANCELLED:
            progress.cancel(work, reason=reason, actor_id=staff.id)
    return work.tournament


def stop(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    """Ends a run of sit-and-gos, given any of them, by cancelling the one that is open."""
    given = selectors.tournament_with_id(tournament_id)
    access.require_director(staff, given)
    if given.series is None:
        raise Conflict("not_sit_and_go", "Only a sit-and-go can be stopped.")
    while open_id := selectors.open_in_series(given):
        with directing(staff, open_id) as work:
            if work.tournament.status == Status.OPEN:  # Or it has just filled, and opened another.
                progress.cancel(work, reason=reason, actor_id=staff.id)
    return selectors.tournament_with_id(tournament_id)


def pause(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    """Stops every clock: the turns, the waits for no-shows, the round and the break."""
    with directing(staff, tournament_id) as work:
        tournament = work.tournament
        if tournament.status != Status.PAUSED:
            require_status(tournament, Status.RUNNING)
            interventions.pause(selectors.live_game_ids(tournament))
            tournament.status, tournament.paused_at = Status.PAUSED, heartbeat.time_on_the_clocks()
            work.tell(
                selectors.playing_in(tournament),
                "paused",
                say("{tournament} is paused.", tournament=tournament),
            )
            audit.record("pause_tournament", tournament, actor_id=staff.id, reason=reason)
    return tournament


def resume(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    with directing(staff, tournament_id) as work:
        tournament = work.tournament
        if tournament.status != Status.RUNNING:
            require_status(tournament, Status.PAUSED)
            assert tournament.paused_at is not None
            interventions.resume(selectors.live_game_ids(tournament))
            postpone(tournament, heartbeat.time_on_the_clocks() - tournament.paused_at)
            tournament.status = Status.RUNNING
            tournament.paused_at = tournament.ended_at = None
            progress.proceed(work)
            work.tell(
                selectors.playing_in(tournament),
                "resumed",
                say("{tournament} has resumed.", tournament=tournament),
            )
            audit.record("resume_tournament", tournament, actor_id=staff.id, reason=reason)
    return tournament


def hold(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    """This round plays on, and the next waits for `release`."""
    with directing(staff, tournament_id) as work:
        require_status(work.tournament, Status.RUNNING, Status.PAUSED)
        if not work.tournament.is_held:
            work.tournament.is_held = True
            audit.record("hold_round", work.tournament, actor_id=staff.id, reason=reason)
    return work.tournament


def release(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    with directing(staff, tournament_id) as work:
        if work.tournament.is_held:
            work.tournament.is_held = False
            audit.record("release_round", work.tournament, actor_id=staff.id, reason=reason)
            progress.proceed(work)
    return work.tournament


def add_time(
    staff: Player,
    tournament_id: UUID,
    seconds: int,
    *,
    table: tuple[int, int] | None = None,
    to_turn: bool = False,
    reason: str = "",
) -> Tournament:
    """Lengthens the round at one table or all, or between rounds the break.

    With `to_turn`, the turn in progress or the wait for no-shows gets the time too.
    """
    extra = timedelta(seconds=seconds)
    with directing(staff, tournament_id) as work:
        tournament = work.tournament
        require_status(tournament, Status.RUNNING, Status.PAUSED)
        games = selectors.live_games(tournament)
        if table is None:
            postpone(tournament, extra)
        else:
            row = selectors.match_at(tournament, *table)
            if row.places or row.ends_at is None:
                raise Conflict("not_playing", "That table is not playing.")
            row.ends_at += extra
            row.save(update_fields=["ends_at"])
            games = games.filter(pairing=row)
        if to_turn:
            interventions.add_time(games.values_list("game", flat=True), extra)
        details = {"seconds": seconds, "table": table, "to_turn": to_turn}
        audit.record("add_time", tournament, actor_id=staff.id, reason=reason, **details)
    return tournament


def sign_off(staff: Player, tournament_id: UUID, reason: str = "") -> Tournament:
    with directing(staff, tournament_id) as work:
        require_status(work.tournament, Status.FINISHED)
        progress.pass_over_the_deleted(work)
        if work.tournament.awaits_sign_off:
            progress.pay_prizes(work)
            audit.record("sign_off_prizes", work.tournament, actor_id=staff.id, reason=reason)
    return work.tournament


def add_house_money(staff: Player, tournament_id: UUID, amount: int, reason: str) -> Tournament:
    """For whoever may grant coins, whether or not they direct the tournament."""
    with locked(tournament_id) as work:
        require_status(work.tournament, Status.OPEN, Status.RUNNING, Status.PAUSED)
        money.add_house_money(work, staff, amount, reason)
    return work.tournament


def add_prize_item(
    staff: Player, tournament_id: UUID, item: Item, places: int, reason: str
) -> Tournament:
    """For the same staff as `add_house_money`."""
    with locked(tournament_id) as work:
        require_status(work.tournament, Status.OPEN, Status.RUNNING, Status.PAUSED)
        prize_items.add(work, staff, item, places, reason)
    return work.tournament


def hand_over(staff: Player, tournament_id: UUID, name: str, reason: str = "") -> Tournament:
    successor = Player.objects.named(name)
    with directing(staff, tournament_id) as work:
        if not (successor and successor.is_staff and successor.has_perm(access.MAY_DIRECT)):
            raise InvalidRequest("No director has that name.", field="/director")
        access.require_uninvolved(successor, work.tournament)
        work.tournament.director = successor
        audit.record(
            "hand_over", work.tournament, actor_id=staff.id, reason=reason, to=successor.id
        )
    return work.tournament


def check_in(staff: Player, tournament_id: UUID, player_id: UUID) -> Entry:
    with directing(staff, tournament_id) as work:
        require_status(work.tournament, Status.OPEN)
        entry = selectors.entry_of(work.tournament, player_id)
        if not entry.is_in:
            raise NotFound("That player is not entered in this tournament.")
        if not entry.is_checked_in:
            entry.is_checked_in = True
            entry.save(update_fields=["is_checked_in"])
            audit.record("check_in_entrant", work.tournament, actor_id=staff.id, player=player_id)
    return entry


def withdraw(staff: Player, tournament_id: UUID, player_id: UUID, reason: str) -> Entry:
    """As if they had done it themselves. In an arena that is only a pause, so they are kept out."""
    with directing(staff, tournament_id) as work:
        tournament = work.tournament
        require_status(tournament, Status.OPEN, Status.RUNNING, Status.PAUSED)
        entry = selectors.entry_of(tournament, player_id)
        if entry.is_in or entry.is_paused:
            keeps_out = tournament.is_under_way and not tournament.has_rounds
            status = Entry.Status.LEFT_OUT if keeps_out else Entry.Status.WITHDRAWN
            field.take_out(work, entry, status)
            work.tell(
                [entry],
                "withdrawn",
                say(
                    "You are withdrawn from {tournament}: {reason}",
                    tournament=tournament,
                    reason=reason,
                ),
            )
            audit.record(
                "withdraw_entrant", tournament, actor_id=staff.id, reason=reason, player=player_id
            )
            progress.proceed(work)
    return entry


def postpone(tournament: Tournament, by: timedelta) -> None:
    """Moves the end of the round, of the break, or of an arena."""
    selectors.open_matches(tournament).update(ends_at=F("ends_at") + by)
    if tournament.next_round_at:
        tournament.next_round_at += by
    if tournament.ends_at:
        tournament.ends_at += by
        tournament.pair_at = clock.now()  # Pairing stopped if the old end had passed.


def give_back(gap: timedelta) -> None:
    """After an outage, rounds, breaks and check-ins get the time that nobody could use."""
    now = clock.now()
    may_be_checking_in = Q(
        status=Status.OPEN, check_in_minutes__isnull=False, starts_at__lte=now + timedelta(days=1)
    )
    affected = Tournament.objects.filter(Q(status=Status.RUNNING) | may_be_checking_in)
    for tournament_id in affected.order_by("pk").values_list("pk", flat=True):
        with locked(tournament_id) as work:
            tournament = work.tournament
            if tournament.status == Status.RUNNING:
                postpone(tournament, gap)
            elif tournament.is_checking_in and (start := tournament.next_round_at):
                whole_window = now + tournament.check_in_window
                tournament.next_round_at = max(start, min(start + gap, whole_window))
