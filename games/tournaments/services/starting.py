"""From a list of entrants to a seeded field."""

import secrets
from collections import defaultdict
from datetime import timedelta

from common import clock
from common.wording import Worded, say
from economy import ledger
from games.tournaments import pairing, selectors
from games.tournaments.models import Entry, Tournament
from games.tournaments.services import field, limits
from games.tournaments.services.locking import Work
from games.tournaments.signals import tournament_started

Status = Entry.Status


def start(work: Work) -> bool:
    """Settles who plays, and says whether they are enough. `proceed` then opens round one."""
    tournament = work.tournament
    _leave_out_those_not_ready(work)
    field.promote_from_waiting_list(work)
    waiting = list(tournament.entries.filter(status=Status.WAITING))
    field.leave_out(work, waiting, "no place came free")

    entries = {entry.pk: entry for entry in tournament.entries.filter(status=Status.ENTERED)}
    if len(entries) < tournament.plan.fewest_to_start:
        return False
    ratings = {}
    if tournament.seeding == Tournament.Seeding.RATING:
        rated = selectors.ratings_for(tournament, [entry.player_id for entry in entries.values()])
        ratings = {pk: rated[e.player_id] for pk, e in entries.items() if e.player_id in rated}
    seeds = pairing.draw_seeds(entries, lot=secrets.token_bytes(16), ratings=ratings)
    field.bring_into_play(work, [entries[pk] for pk in seeds])

    tournament.swiss_rounds = tournament.plan.for_field(len(entries)).rounds
    tournament.status = Tournament.Status.RUNNING
    tournament.started_at = tournament.next_round_at = now = clock.now()
    if minutes := tournament.length_in_minutes:
        tournament.ends_at, tournament.next_round_at = now + timedelta(minutes=minutes), None
        tournament.round = tournament.last_round = 1  # All of an arena's tables are numbered in it.
        tournament.rank_at = now
    tournament_started.send(Tournament, tournament=tournament)
    return True


def is_full_and_ready(work: Work) -> bool:
    """For a sit-and-go. It frees the place of anyone who could not start now."""
    if field.free_places(work.tournament) > 0:
        return False
    _leave_out_those_not_ready(work)
    return field.free_places(work.tournament) <= 0


def _leave_out_those_not_ready(work: Work) -> None:
    tournament = work.tournament
    entries = list(tournament.entries.filter(status__in=[Status.ENTERED, Status.WAITING]))
    why_not = field.unavailable(tournament, [entry.player_id for entry in entries])
    held_to_limits = [entry.player_id for entry in entries if not entry.is_invited]
    for player_id, refusal in limits.unqualified(tournament, held_to_limits).items():
        said = refusal.detail
        why_not.setdefault(player_id, Worded(said.lower().removesuffix("."), said.key, said.values))
    ledger.lock_wallets(entry.player_id for entry in entries if entry.fee)

    # A tournament that is started before its check-in opens cannot hold that against anyone.
    must_check_in = tournament.is_checking_in
    not_ready: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if why := why_not.get(entry.player_id):
            not_ready[why].append(entry)
        elif must_check_in and not entry.is_checked_in:
            not_ready[say("not checked in")].append(entry)
    for why, group in not_ready.items():
        field.leave_out(work, group, why)
