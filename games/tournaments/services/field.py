"""Who has a place, and who is playing. A player plays in one tournament at a time."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet

from accounts.models import Player
from accounts.sanctions.models import Sanction
from common import clock
from common.db import lists
from common.refusals import Refusal
from common.wording import say
from economy import ledger
from games.ladders.queueing import queues
from games.ladders.selectors import busy_players
from games.play import interventions
from games.tournaments import pairing, selectors
from games.tournaments.models import Entry, Tournament
from games.tournaments.services import money
from games.tournaments.services.locking import Work

Status = Entry.Status

BUSY = "still playing in another tournament"
IN_RANKED_GAME = "still playing a ranked game"
BARRED = "not allowed to play"


def unavailable(tournament: Tournament, player_ids: Collection[UUID]) -> dict[UUID, str]:
    """Those who cannot play now, each with why. The players stay locked, so the answer holds."""
    players = Player.objects.filter(pk__in=player_ids).order_by("pk").select_for_update(no_key=True)
    closed = [pk for pk, is_active in players.values_list("pk", "is_active") if not is_active]
    barred = Sanction.objects.barring("tournaments").filter(player__in=player_ids)
    busy = Entry.objects.filter(player__in=player_ids, status=Status.PLAYING)
    elsewhere = busy.exclude(tournament=tournament).values_list("player", flat=True)
    not_allowed = [*closed, *barred.values_list("player", flat=True)]
    # Nobody knows when a sit-and-go will start, so nobody can be expected to have kept free for it.
    ranked = busy_players(player_ids, ["ranked"]) if tournament.is_filling else ()
    return (
        dict.fromkeys(ranked, say(IN_RANKED_GAME))
        | dict.fromkeys(elsewhere, say(BUSY))
        | dict.fromkeys(not_allowed, say(BARRED))
    )


def free_places(tournament: Tournament) -> int:
    return tournament.places - selectors.count_places_taken(tournament)


def bring_into_play(work: Work, entries: Sequence[Entry]) -> None:
    """Newcomers are seeded last, in the order given. None of them may be `unavailable`."""
    last_seed = work.tournament.entries.aggregate(seed=Max("seed", default=0))["seed"]
    newcomers = [entry for entry in entries if entry.seed is None]
    for seed, entry in enumerate(newcomers, last_seed + 1):
        entry.seed = seed
    lists.upsert(newcomers, fields=["seed"])
    work.set_status(entries, Status.PLAYING)
    work.deliveries += queues.take_tickets([entry.player_id for entry in entries], "tournament")


def leave_out(work: Work, entries: Sequence[Entry], why: str) -> None:
    money.refund_fees(work, entries, f"{work.tournament}: left out")
    work.set_status(entries, Status.LEFT_OUT)
    work.tell(
        entries,
        "left_out",
        say(
            "You are left out of {tournament}: {why_key}.", tournament=work.tournament, why_key=why
        ),
    )


def promote_from_waiting_list(work: Work) -> None:
    """First come, first served. Whoever cannot pay their fee loses their turn."""
    if (free := free_places(work.tournament)) <= 0:
        return
    waiting = list(_waiting_list(work.tournament))
    ledger.lock_wallets(entry.player_id for entry in waiting[:free] if entry.fee)
    while waiting and free:
        entry = waiting.pop(0)
        try:
            with transaction.atomic():
                money.charge_fees(work, [entry])
        except Refusal:
            leave_out(work, [entry], "a place came free, but your fee could not be paid")
        else:
            work.set_status([entry], Status.ENTERED)
            work.tell(
                [entry],
                "entered",
                say("A place came free: you are in {tournament}.", tournament=work.tournament),
            )
            free -= 1


def take_out(work: Work, entry: Entry, status: Entry.Status) -> None:
    """Before the start the fee comes back. After it, any game in progress is given up."""
    tournament = work.tournament
    work.set_status([entry], status)
    if status == Status.DISQUALIFIED:
        work.tell(
            [entry],
            "disqualified",
            say("You are disqualified from {tournament}.", tournament=tournament),
        )
    if tournament.status == Tournament.Status.OPEN:
        if first := _waiting_list(tournament).first():
            ledger.lock_wallets([entry.player_id, first.player_id])
        money.refund_fees(work, [entry], f"{tournament}: left before the start")
        promote_from_waiting_list(work)
    else:
        theirs = selectors.live_games(tournament).filter(game__seats__player=entry.player_id)
        interventions.remove_player(entry.player_id, theirs.values_list("game", flat=True))


def drop_no_shows(work: Work, entry_ids: Collection[int]) -> bool:
    still_in = [Status.PLAYING, Status.FINISHED]
    dropped = list(work.tournament.entries.filter(pk__in=entry_ids, status__in=still_in))
    work.set_status(dropped, Status.NO_SHOW)
    news = "You missed your game, and are dropped from {tournament}."
    if not work.tournament.has_rounds:
        news = "You missed your game, and are paused in {tournament} until you return."
    work.tell(dropped, "no_show", say(news, tournament=work.tournament))
    return bool(dropped)


def reinstate(work: Work, entries: Sequence[Entry]) -> None:
    """`follow_results` then calls back those who have anything left to play."""
    work.set_status(entries, Status.FINISHED)
    Entry.objects.filter(pk__in=[entry.pk for entry in entries]).update(entered_at=clock.now())
    tournament = work.tournament
    news = "You are back in {tournament}."
    if tournament.takes_entries and not tournament.has_rounds:  # An arena leaves them paused.
        news = "You may enter {tournament} again."
    work.tell(entries, "reinstated", say(news, tournament=tournament))


def follow_results(work: Work, state: pairing.TournamentState) -> bool:
    """Frees whoever has nothing left to play, and calls back whoever a correction has given more.

    Says whether anyone could not come back, and so was withdrawn.
    """
    tournament, needed = work.tournament, state.plan.still_needed(state)
    playing = set(tournament.entries.filter(status=Status.PLAYING).values_list("pk", flat=True))
    if done := playing - needed:
        tournament.entries.filter(pk__in=done).update(status=Status.FINISHED)
    if tournament.ended_at or not (missing := needed.intersection(state.playing) - playing):
        return (
            False  # A tournament that a correction has reopened calls nobody until it is resumed.
        )

    recalled = list(tournament.entries.filter(pk__in=missing))
    why_not = unavailable(tournament, [entry.player_id for entry in recalled])
    bring_into_play(work, [entry for entry in recalled if entry.player_id not in why_not])
    for entry in recalled:
        if why := why_not.get(entry.player_id):
            work.set_status([entry], Status.WITHDRAWN)
            work.tell(
                [entry],
                "withdrawn",
                say(
                    "You are withdrawn from {tournament}: {why_key}.",
                    tournament=tournament,
                    why_key=why,
                ),
            )
    return bool(why_not)


def _waiting_list(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.filter(status=Status.WAITING).order_by("entered_at", "pk")
