"""The director's controls."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import staff_of
from accounts.models import Player
from common.api import ApiView, operation, reply
from economy.shop.owning import item_named
from games.tournaments import selectors
from games.tournaments.api.inputs import (
    AddedTime,
    CorrectionRequest,
    DirectorNote,
    EntrantRemoval,
    HandOver,
    HouseMoneyRequest,
    OverrideRequest,
    PrizeItemRequest,
    ReplayRequest,
)
from games.tournaments.consequences import Consequences
from games.tournaments.services import access, corrections, directing
from games.tournaments.services.corrections import Ruling
from games.tournaments.shapes import EntryView, TournamentView

DIRECTORS_ONLY = ["staff_only", "not_director", "own_event"]


def director_of(request: Request) -> Player:
    return staff_of(request, access.MAY_DIRECT)


def control(name: str, answer: Any, *conflicts: str) -> Callable[[Any], Any]:
    refusals = {403: DIRECTORS_ONLY, 409: ["wrong_status", *conflicts]}
    return operation(name, answers={200: answer}, refusals=refusals)


def ruling_of(request: Request, body: CorrectionRequest) -> Ruling:
    return Ruling(director_of(request), body.reason, body.preview, body.fingerprint)


class StartView(ApiView):
    @control("start_tournament", TournamentView, "too_few_players")
    def post(self, request: Request, tournament_id: UUID) -> HttpResponse:
        """Starts the event now, and opens its first round."""
        return reply(TournamentView.of(directing.start(director_of(request), tournament_id)))


class CancelView(ApiView):
    @control("cancel_tournament", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        """Ends its games, and reverses any prizes and then the fees. Players see the reason."""
        tournament = directing.cancel(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class StopView(ApiView):
    @control("stop_sit_and_gos", TournamentView, "not_sit_and_go")
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        """Given any sit-and-go of a run, cancels the one that is open. The others play on."""
        tournament = directing.stop(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class PauseView(ApiView):
    @control("pause_tournament", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        """Stops every clock and refuses moves."""
        tournament = directing.pause(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class ResumeView(ApiView):
    @control("resume_tournament", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        """Every clock goes on from where it stopped."""
        tournament = directing.resume(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class HoldView(ApiView):
    @control("hold_next_round", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        """This round plays on, and the next waits until it is released."""
        tournament = directing.hold(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class ReleaseView(ApiView):
    @control("release_next_round", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        tournament = directing.release(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class SignOffView(ApiView):
    @control("sign_off_prizes", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: DirectorNote) -> HttpResponse:
        """Pays the prizes of a finished event that was waiting for this."""
        tournament = directing.sign_off(director_of(request), tournament_id, body.reason)
        return reply(TournamentView.of(tournament))


class AddTimeView(ApiView):
    @control("add_tournament_time", TournamentView, "not_playing")
    def post(self, request: Request, tournament_id: UUID, body: AddedTime) -> HttpResponse:
        staff, table = director_of(request), None
        if body.table:
            table = body.round or selectors.tournament_with_id(tournament_id).round, body.table
        tournament = directing.add_time(
            staff,
            tournament_id,
            body.seconds,
            table=table,
            to_turn=body.to_turn,
            reason=body.reason,
        )
        return reply(TournamentView.of(tournament))


class HandOverView(ApiView):
    @control("hand_over_tournament", TournamentView)
    def post(self, request: Request, tournament_id: UUID, body: HandOver) -> HttpResponse:
        """Gives the event to another director."""
        staff = director_of(request)
        tournament = directing.hand_over(staff, tournament_id, body.director, body.reason)
        return reply(TournamentView.of(tournament))


HOUSE_REFUSALS = {403: ["staff_only", "own_event", "second_person_required"], 409: ["wrong_status"]}


class HouseMoneyView(ApiView):
    @operation("add_house_money", answers={200: TournamentView}, refusals=HOUSE_REFUSALS)
    def post(self, request: Request, tournament_id: UUID, body: HouseMoneyRequest) -> HttpResponse:
        """Staff who may grant coins add to the prize pool."""
        staff = staff_of(request, access.MAY_GRANT_COINS)
        tournament = directing.add_house_money(staff, tournament_id, body.amount, body.reason)
        return reply(TournamentView.of(tournament))


class PrizeItemsView(ApiView):
    @operation("add_prize_item", answers={200: TournamentView}, refusals=HOUSE_REFUSALS)
    def post(self, request: Request, tournament_id: UUID, body: PrizeItemRequest) -> HttpResponse:
        """Staff who may grant coins add an item to the prizes. Its price counts as house money."""
        staff = staff_of(request, access.MAY_GRANT_COINS)
        item = item_named(body.item, field="/item")
        tournament = directing.add_prize_item(staff, tournament_id, item, body.places, body.reason)
        return reply(TournamentView.of(tournament))


class CheckInEntrantView(ApiView):
    @control("check_in_entrant", EntryView)
    def post(self, request: Request, tournament_id: UUID, player_id: UUID) -> HttpResponse:
        entry = directing.check_in(director_of(request), tournament_id, player_id)
        return reply(EntryView.of(entry))


class WithdrawEntrantView(ApiView):
    @control("withdraw_entrant", EntryView)
    def post(
        self, request: Request, tournament_id: UUID, player_id: UUID, body: EntrantRemoval
    ) -> HttpResponse:
        """As if the player had withdrawn themselves. They see the reason.

        In an arena under way they are `left_out`, and cannot return until they are reinstated.
        """
        entry = directing.withdraw(director_of(request), tournament_id, player_id, body.reason)
        return reply(EntryView.of(entry))


class DisqualifyView(ApiView):
    @control("disqualify_entrant", Consequences, "stale_preview")
    def post(
        self, request: Request, tournament_id: UUID, player_id: UUID, body: CorrectionRequest
    ) -> HttpResponse:
        """The player gives up any game, ranks last and wins no prize."""
        return reply(corrections.disqualify(ruling_of(request, body), tournament_id, player_id))


class ReinstateView(ApiView):
    @control("reinstate_entrant", Consequences, "stale_preview", "not_in_field")
    def post(
        self, request: Request, tournament_id: UUID, player_id: UUID, body: CorrectionRequest
    ) -> HttpResponse:
        """Undoes a disqualification, a withdrawal or a drop. Forfeited tables stand."""
        return reply(corrections.reinstate(ruling_of(request, body), tournament_id, player_id))


class OverrideView(ApiView):
    @control("override_result", Consequences, "stale_preview", "bye")
    def post(
        self, request: Request, tournament_id: UUID, number: int, table: int, body: OverrideRequest
    ) -> HttpResponse:
        """Sets the result of a table of round `number`, and repairs all that followed from it."""
        ruling, at = ruling_of(request, body), (number, table)
        return reply(
            corrections.override(ruling, tournament_id, at, body.places, game_id=body.game)
        )


class ReplayView(ApiView):
    @control("replay_table", Consequences, "stale_preview", "bye")
    def post(
        self, request: Request, tournament_id: UUID, number: int, table: int, body: ReplayRequest
    ) -> HttpResponse:
        """Has a table of round `number` play again. A finished event reopens, paused."""
        ruling, at = ruling_of(request, body), (number, table)
        return reply(corrections.replay(ruling, tournament_id, at, game_id=body.game))
