"""Making tournaments, and changing their terms."""

from collections.abc import Mapping
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum

from accounts import inbox
from accounts.models import Player
from common import audit, clock
from common.refusals import Conflict, InvalidRequest, Refusal
from common.wording import Shown, say, verbatim
from games.ladders.models import Ladder
from games.tournaments import selectors, wording
from games.tournaments.models import Entry, Terms, Tournament
from games.tournaments.notices import TournamentEvent
from games.tournaments.pairing import PLANS
from games.tournaments.services import access, field, money
from games.tournaments.services.locking import Work, locked
from games.tournaments.shapes import TournamentRef

FURTHEST_START = timedelta(days=2 * 366)
# The rest are what players agreed to by entering, or are built into the pairings.
CHANGEABLE_ONCE_STARTED = (
    "name",
    "description",
    "late_entry",
    "prizes_need_sign_off",
    "turn_seconds",
    "join_seconds",
    "break_seconds",
    "round_minutes",
)


@transaction.atomic
def create(staff: Player, terms: Mapping[str, Any], *, house_money: int = 0) -> Tournament:
    """The tournament is open for entry at once, and `staff` directs it."""
    tournament = _open(staff, {**usual_terms(terms.get("format")), **terms}, house_money)
    audit.record("create_tournament", tournament, actor_id=staff.id, terms=dict(terms))
    return tournament


@transaction.atomic
def clone(staff: Player, tournament_id: UUID, changes: Mapping[str, Any]) -> Tournament:
    """The same terms, with no schedule, entrants or house money."""
    original = selectors.tournament_with_id(tournament_id)
    access.require_director(staff, original)
    tournament = _open(staff, {**terms_for_a_copy(original), **changes}, 0)
    audit.record("clone_tournament", tournament, actor_id=staff.id, original=original.id)
    return tournament


def edit(
    staff: Player, tournament_id: UUID, terms: Mapping[str, Any], *, move_series: bool = False
) -> Tournament:
    """A new start moves this tournament alone, unless `move_series`."""
    with access.directing(staff, tournament_id) as work:
        tournament, before = work.tournament, copy(work.tournament)
        changes = {name: to for name, to in terms.items() if getattr(tournament, name) != to}
        asked = changes | ({"move_series": True} if move_series else {})
        if not asked:
            return tournament
        is_open = tournament.status == Tournament.Status.OPEN
        if not is_open and (fixed := sorted(asked.keys() - set(CHANGEABLE_ONCE_STARTED))):
            detail = say(
                "This cannot change once the tournament has started: {terms}.",
                terms=", ".join(fixed),
            )
            raise Conflict("already_started", detail, field=f"/{fixed[0]}")
        _set_terms(tournament, changes, slot=None if move_series else tournament.slot)
        if tournament.reopens and tournament.house_money.exists():
            raise InvalidRequest(money.NO_HOUSE_MONEY, field="/reopens")
        paid = tournament.entries.exclude(fee_transfer=None)
        if tournament.house_cut > before.house_cut and paid.exists():
            raise InvalidRequest("The cut cannot rise once a player has paid.", field="/house_cut")
        money.set_cut_aside(tournament)
        said = wording.changes_in_words(before, tournament)
        if "starts_at" in changes and _undo_check_ins(tournament):
            said.append("Earlier check-ins no longer count.")
        if said:
            _tell_entrants(work, said, sorted(changes))
        if is_open:
            if field.free_places(tournament) < 0:
                detail = say(
                    "{entrants} players already have a place.", entrants=tournament.entrants
                )
                raise InvalidRequest(detail, field="/capacity")
            field.promote_from_waiting_list(work)
        audit.record("edit_tournament", tournament, actor_id=staff.id, terms=asked)
    return tournament


def open_next_in_series(tournament: Tournament) -> None:
    """House money is repeated only if the director added it, and may still grant coins.

    Call it before the start, because a granter's lock comes before those of players and wallets.
    """
    director, slot = tournament.director, tournament.following_slot()
    if not ((slot or tournament.reopens) and director.has_perm(access.MAY_CREATE)):
        return
    terms = terms_of(tournament) | {"starts_at": slot and slot.astimezone(UTC)}
    coins = tournament.house_money.filter(added_by=director, item=None)
    theirs = coins.aggregate(n=Sum("amount", default=0))
    shortfall = ""
    for house_money in (theirs["n"], 0):
        try:
            following = _open(director, terms, house_money, slot=slot, series=tournament.series)
        except Refusal as refusal:
            shortfall = f"It opened without its {house_money:,} calicoins of house money. "
            shortfall += refusal.detail
            continue
        audit.record(
            "repeat_tournament", following, actor_id=None, reason=shortfall, original=tournament.id
        )
        if shortfall:  # After the commit, since inboxes are locked last.
            ref, start = TournamentRef.of(following), following.starts_at
            notice = TournamentEvent(ref, "changed", verbatim(shortfall), ("house_money",), start)
            notify = partial(transaction.atomic(inbox.notify), [(director.id, notice)])
            transaction.on_commit(notify, robust=True)
        return


def usual_terms(format_name: Any) -> Mapping[str, Any]:
    return PLANS[format_name].usual_terms if format_name in PLANS else {}


def terms_of(tournament: Tournament) -> dict[str, Any]:
    return {name: getattr(tournament, name) for name in Terms.names()}


def terms_for_a_copy(tournament: Tournament) -> dict[str, Any]:
    return terms_of(tournament) | {"starts_at": None, "repeat_days": None}


@transaction.atomic
def _open(
    director: Player,
    terms: Mapping[str, Any],
    house_money: int,
    *,
    slot: datetime | None = None,
    series: UUID | None = None,
) -> Tournament:
    tournament = Tournament(director=director, series=series)
    _set_terms(tournament, terms, slot=slot)
    tournament.save(force_insert=True)
    with locked(tournament.id) as work:
        if house_money:
            money.add_house_money(work, director, house_money, "Added with the event")
    return work.tournament


def _set_terms(tournament: Tournament, terms: Mapping[str, Any], *, slot: datetime | None) -> None:
    """With no `slot`, its start sets the time of its series."""
    for name, value in terms.items():
        setattr(tournament, name, value)
    others = {each.name for each in Tournament._meta.fields}.difference(Terms.names())
    try:
        tournament.clean_fields(exclude=others)
        tournament.check_together()
    except ValidationError as invalid:
        name, (message, *_) = next(iter(invalid.message_dict.items()))
        raise InvalidRequest(message, field=f"/{name}") from None

    if terms.get("ladder") and not Ladder.objects.filter(slug=tournament.ladder).exists():
        raise InvalidRequest("There is no such ladder.", field="/ladder")
    if "starts_at" in terms:
        _check_start(tournament)
        tournament.next_round_at = tournament.starts_at
    if terms.keys() & {"starts_at", "check_in_minutes"}:
        tournament.check_in_announced = False
    tournament.slot = (slot or tournament.starts_at) if tournament.repeat_days else None
    tournament.series = (
        (tournament.series or tournament.id) if tournament.starts_when_full else None
    )


def _undo_check_ins(moved: Tournament) -> bool:
    """A check-in says "I am here now", so it survives only a move that leaves the check-in open."""
    if moved.starts_at and moved.is_checking_in:
        return False
    return bool(moved.entries.filter(is_checked_in=True).update(is_checked_in=False))


def _tell_entrants(work: Work, said: list[str], terms: list[str]) -> None:
    tournament = work.tournament
    news = "The terms have changed.{changes}"
    if tournament.status == Tournament.Status.OPEN:
        news = (
            "The terms have changed.{changes} If you withdraw before the start, any fee comes back."
        )
    detail = say(news, changes="".join(f" {change}" for change in said))
    concerned = [Entry.Status.WAITING, Entry.Status.ENTERED, Entry.Status.PLAYING]
    work.tell(tournament.entries.filter(status__in=concerned), "changed", detail, terms=terms)


def _check_start(tournament: Tournament) -> None:
    now, starts_at = clock.now(), tournament.starts_at
    if starts_at and not now < starts_at < now + FURTHEST_START:
        shown = wording.time_in_words(now, tournament)
        detail = say(
            "The start must be in the next two years. It is now {now}.", now=Shown(now, shown)
        )
        raise InvalidRequest(detail, field="/starts_at")
