"""Finding tournaments and following them."""

from typing import Annotated
from uuid import UUID

import msgspec
from django.http import HttpResponse, HttpResponseBase
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import staff_of
from common.api import ApiView, Page, PageQuery, operation, paginate, reply
from common.api.schema import CsvFile
from common.refusals import InvalidRequest, NotFound
from common.wording import say
from games.tournaments import exports, selectors
from games.tournaments.api.directing import DIRECTORS_ONLY, director_of
from games.tournaments.api.inputs import NewTournament, Number, TournamentChanges, TournamentEdit
from games.tournaments.models import MatchGame, Tournament
from games.tournaments.pairing import Format
from games.tournaments.services import access, setup
from games.tournaments.shapes import (
    BracketBox,
    PairingView,
    TournamentGame,
    TournamentStanding,
    TournamentView,
)


class TournamentsQuery(PageQuery, frozen=True):
    status: Annotated[str, Meta(description="Any of the statuses, separated by commas.")] = ""
    format: Annotated[
        str, Meta(description="Any of the formats, separated by commas. By default, all but arena.")
    ] = ""
    starts_when_full: Annotated[bool, Meta(description="Only sit-and-gos, or none.")] | None = None


class PairingsQuery(PageQuery, frozen=True):
    round: Number | None = None
    live: Annotated[bool, Meta(description="Only the tables that have no result yet.")] = False


class Bracket(msgspec.Struct):
    tables: list[BracketBox]


def _names_in(text: str) -> set[str]:
    return {name.strip() for name in text.split(",")} - {""}


class TournamentsView(ApiView):
    @operation("list_tournaments", answers={200: Page[TournamentView]})
    def get(self, request: Request, query: TournamentsQuery) -> HttpResponse:
        """Newest first."""
        rows = Tournament.objects.select_related("director")
        if statuses := _names_in(query.status):
            if not statuses.issubset(known := Tournament.Status.values):
                raise InvalidRequest(
                    say("The statuses are {statuses}.", statuses=", ".join(known)), field="/status"
                )
            rows = rows.filter(status__in=statuses)
        # An older app may not know the format of an arena.
        formats = _names_in(query.format) or set(Format) - {Format.ARENA}
        if not formats.issubset(Format):
            detail = say("The formats are {formats}.", formats=", ".join(Format))
            raise InvalidRequest(detail, field="/format")
        rows = rows.filter(format__in=formats)
        if query.starts_when_full is not None:
            rows = rows.filter(starts_when_full=query.starts_when_full)
        return reply(paginate(request, query, rows, order=["-id"], show=TournamentView.of))

    @operation(
        "create_tournament",
        answers={201: TournamentView},
        refusals={403: ["staff_only", "may_not_grant", "second_person_required"]},
    )
    def post(self, request: Request, body: NewTournament) -> HttpResponse:
        """Staff open an event for entry, and become its director."""
        staff = staff_of(request, access.MAY_CREATE)
        tournament = setup.create(staff, body.terms, house_money=body.house_money)
        return reply(TournamentView.of(tournament), 201)


class TournamentDetailView(ApiView):
    @operation("get_tournament", answers={200: TournamentView})
    def get(self, request: Request, tournament_id: UUID) -> HttpResponse:
        return reply(TournamentView.of(selectors.tournament_with_id(tournament_id)))

    @operation(
        "edit_tournament",
        answers={200: TournamentView},
        refusals={403: DIRECTORS_ONLY, 409: ["already_started"]},
    )
    def patch(self, request: Request, tournament_id: UUID, body: TournamentEdit) -> HttpResponse:
        """Once it has started, only its name, description, clocks, late entry and sign-off.

        Its entrants are told of any change that matters to them.
        """
        staff = director_of(request)
        edited = setup.edit(staff, tournament_id, body.terms, move_series=body.move_series)
        return reply(TournamentView.of(edited))


class CloneView(ApiView):
    @operation("clone_tournament", answers={201: TournamentView}, refusals={403: DIRECTORS_ONLY})
    def post(self, request: Request, tournament_id: UUID, body: TournamentChanges) -> HttpResponse:
        """A new event with these changes to the terms, and no schedule, entrants or coins."""
        copy = setup.clone(staff_of(request, access.MAY_CREATE), tournament_id, body.terms)
        return reply(TournamentView.of(copy), 201)


class PairingsView(ApiView):
    @operation("list_pairings", answers={200: Page[PairingView]})
    def get(self, request: Request, tournament_id: UUID, query: PairingsQuery) -> HttpResponse:
        """By round, then by table."""
        tournament = selectors.tournament_with_id(tournament_id)
        rows = (selectors.open_matches if query.live else selectors.matches_of)(tournament)
        if query.round:
            rows = rows.filter(round=query.round)
        page = paginate(request, query, rows, order=["round", "number"], show=lambda row: row)
        return reply(Page(selectors.pairing_views(tournament, page.results), page.next))


class TournamentGameView(ApiView):
    @operation("get_tournament_game", answers={200: TournamentGame})
    def get(self, request: Request, game_id: UUID) -> HttpResponse:
        """A game's tournament, round and table, and whether its result counts."""
        if game := MatchGame.objects.select_related("pairing__tournament").filter(game=game_id):
            return reply(TournamentGame.of(game[0]))
        raise NotFound("There is no such game.")


class StandingsView(ApiView):
    @operation("list_tournament_standings", answers={200: Page[TournamentStanding]})
    def get(self, request: Request, tournament_id: UUID, query: PageQuery) -> HttpResponse:
        """Best first. Empty until the event starts."""
        rows = selectors.standings_of(selectors.tournament_with_id(tournament_id))
        return reply(paginate(request, query, rows, order=["position"], show=TournamentStanding.of))


class BracketView(ApiView):
    @operation("get_bracket", answers={200: Bracket})
    def get(self, request: Request, tournament_id: UUID) -> HttpResponse:
        """Every knockout table, played or to come, and where each of its seats is filled from."""
        return reply(Bracket(selectors.bracket_of(selectors.tournament_with_id(tournament_id))))


class StandingsFileView(ApiView):
    @operation("export_tournament_standings", answers={200: CsvFile})
    def get(self, request: Request, tournament_id: UUID) -> HttpResponseBase:
        """As a CSV file."""
        return exports.standings_file(selectors.tournament_with_id(tournament_id))


class PairingsFileView(ApiView):
    @operation("export_pairings", answers={200: CsvFile})
    def get(self, request: Request, tournament_id: UUID) -> HttpResponseBase:
        """As a CSV file, with a row for each seat."""
        return exports.pairings_file(selectors.tournament_with_id(tournament_id))
