"""Entering a tournament, and who has."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of, player_of
from accounts.auth.scopes import Scope
from accounts.models import Player
from common.api import (
    ApiView,
    Page,
    PageQuery,
    UrgentApiView,
    no_content,
    operation,
    paginate,
    reply,
)
from common.api.grouping import Answers, Call, grouped_by
from common.db.reads import Read
from common.refusals import NotFound, Refusal
from games.tournaments import selectors
from games.tournaments.api.directing import DIRECTORS_ONLY, director_of
from games.tournaments.api.inputs import NewEntrants
from games.tournaments.models import Entry
from games.tournaments.services import entries, invitations
from games.tournaments.services.invitations import EntrantImport
from games.tournaments.shapes import Eligibility, EntryView


class EntriesQuery(PageQuery, frozen=True):
    status: Entry.Status | None = None


def _enter_all(calls: list[Call]) -> Answers:
    ids = [caller_of(call.request).pk for call in calls]
    players = {player.id: player for player in _players(ids)}
    applicants = [
        entries.Applicant(players[pk], _may_spend(call.request))
        for pk, call in zip(ids, calls, strict=True)
    ]
    try:
        outcomes = entries.enter_all(applicants, calls[0].arguments["tournament_id"])
    except NotFound:
        return [None] * len(calls)
    return [each if isinstance(each, Refusal) else _entered(*each) for each in outcomes]


def _withdraw_all(calls: list[Call]) -> Answers:
    try:
        for call in calls:
            entries.withdraw(caller_of(call.request).pk, call.arguments["tournament_id"])
    except NotFound:
        return [None] * len(calls)
    return [no_content() for _ in calls]


@Read
def _players(player_ids: list[UUID]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=player_ids)


def _may_spend(request: Request) -> bool:
    return Scope.SPEND in caller_of(request).access.scopes


def _entered(entry: Entry, is_new: bool) -> HttpResponse:
    made = 202 if entry.status == Entry.Status.WAITING else 201
    return reply(EntryView.of(entry), made if is_new else 200)


class OwnEntryView(UrgentApiView):
    @operation("get_entry", answers={200: EntryView})
    def get(self, request: Request, tournament_id: UUID) -> HttpResponse:
        tournament = selectors.tournament_with_id(tournament_id)
        return reply(EntryView.of(selectors.entry_of(tournament, caller_of(request).pk)))

    @grouped_by("tournament_id", _enter_all)
    @operation(
        "enter_tournament",
        answers={200: EntryView, 201: EntryView, 202: EntryView},
        refusals={
            402: ["insufficient_funds"],
            403: [
                "registration_required",
                "too_few_rated_games",
                "rating_out_of_range",
                "own_event",
                "disqualified",
                "withdrawn_by_director",
                "sanctioned",
            ],
            409: ["entry_closed", "tournament_full", "already_playing"],
        },
    )
    def post(self, request: Request, tournament_id: UUID) -> HttpResponse:
        """Enters you and takes the fee, which needs the `spend` scope. A repeat answers 200.

        If the event is full it answers 202: you are on its waiting list, and pay only if you get
        a place. In a Swiss or an arena under way, this enters you late or brings you back. If
        you just missed a sit-and-go, the refusal has the `next_tournament`.
        """
        player, may_spend = player_of(request), _may_spend(request)
        return _entered(*entries.enter(player, tournament_id, may_spend=may_spend))

    @grouped_by("tournament_id", _withdraw_all)
    @operation("withdraw_from_tournament", answers={204: None})
    def delete(self, request: Request, tournament_id: UUID) -> HttpResponse:
        """Before the start your fee is refunded. After it, you give up any game in progress.

        In an arena it is a pause: you keep your points, and a game that you have joined goes on.
        """
        entries.withdraw(caller_of(request).pk, tournament_id)
        return no_content()


class EligibilityView(ApiView):
    @operation("get_eligibility", answers={200: Eligibility})
    def get(self, request: Request, tournament_id: UUID) -> HttpResponse:
        """Whether you would be let in now, given a free place and the fee. It changes nothing."""
        return reply(Eligibility.of(entries.why_not_admitted(player_of(request), tournament_id)))


class CheckInView(ApiView):
    @operation("check_in", answers={200: EntryView}, refusals={409: ["check_in_closed"]})
    def post(self, request: Request, tournament_id: UUID) -> HttpResponse:
        """Where an event has a check-in, whoever misses it is refunded and left out."""
        return reply(EntryView.of(entries.check_in(caller_of(request).pk, tournament_id)))


class OwnEntriesView(ApiView):
    @operation("list_own_entries", answers={200: Page[EntryView]})
    def get(self, request: Request, query: EntriesQuery) -> HttpResponse:
        """Your tournament entries, newest first."""
        rows = selectors.entries_of(caller_of(request).pk)
        if query.status:
            rows = rows.filter(status=query.status)
        return reply(paginate(request, query, rows, order=["-id"], show=EntryView.of))


class EntriesView(ApiView):
    @operation("list_entries", answers={200: Page[EntryView]})
    def get(self, request: Request, tournament_id: UUID, query: EntriesQuery) -> HttpResponse:
        """In the order of entry, which is the order of the waiting list."""
        rows = selectors.tournament_with_id(tournament_id).entries.select_related("player")
        if query.status:
            rows = rows.filter(status=query.status)
        return reply(paginate(request, query, rows, order=["entered_at", "id"], show=EntryView.of))

    @operation(
        "add_entrants",
        answers={200: EntrantImport},
        refusals={403: DIRECTORS_ONLY, 409: ["entry_closed"]},
    )
    def post(self, request: Request, tournament_id: UUID, body: NewEntrants) -> HttpResponse:
        """The director enters players, who pay no fee."""
        staff = director_of(request)
        if body.csv is None:
            rows = invitations.rows_of_list(body.players or [])
        else:
            rows = invitations.rows_of_file(body.csv.encode())
        options = {"preview": body.preview, "skip_errors": body.skip_errors}
        return reply(invitations.add_entrants(staff, tournament_id, rows, **options))
