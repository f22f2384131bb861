"""Endpoints that change nothing: records, hints and simulation."""

from typing import Annotated
from uuid import UUID

import msgspec
from django.http import HttpResponse, StreamingHttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from accounts.auth.scopes import Scope, needs_scope
from common.api import ApiView, Input, operation, reply
from common.api.replies import streamed_reply
from common.refusals import Forbidden, NotFound
from common.wording import say
from games import rules
from games.cpu import Hint, find_hints
from games.play import store
from games.play.refusals import refereed
from games.play.selectors import GameRecord, record_of
from games.play.snapshots import GameSnapshot
from games.play.starting import lobby
from games.play.viewing.access import as_key, as_viewer
from games.rules import Mode, Position, SeatedMove, Simulation


class SimulationRequest(Input, frozen=True):
    position: Position
    mode: Mode = "exhibition"
    moves: Annotated[list[SeatedMove], msgspec.Meta(max_length=1000)] = []


class Hints(msgspec.Struct):
    hints: list[Hint]


class RecordView(ApiView):
    @operation("get_game_record", answers={200: GameRecord}, refusals={409: ["not_finished"]})
    def get(self, request: Request, game_id: UUID) -> StreamingHttpResponse:
        """The seed, the terms, every move and the result of a finished game."""
        stored, caller = store.load_game(game_id), caller_of(request)
        game = as_key(stored) if caller.is_key else as_viewer(stored, caller.pk)[0]
        return streamed_reply(msgspec.structs.asdict(record_of(game)))


def _hints_for(game: GameSnapshot, viewer: int | None) -> list[Hint]:
    state = game.state
    if game.terms.mode != "exhibition":
        raise Forbidden("hints_not_allowed", "Hints are given in exhibition games only.")
    if game.status != "active" or state is None or (state.seat, state.phase) != (viewer, "play"):
        raise Forbidden("hints_not_allowed", "Hints are given on your turn, after you have drawn.")
    return list(find_hints(game.terms.ruleset, rules.view_of(state, viewer)))


class HintsView(ApiView):
    @operation("get_hints", answers={200: Hints}, refusals={403: ["hints_not_allowed"]})
    def get(self, request: Request, game_id: UUID) -> HttpResponse:
        """The plays open to your hand, best first: in an exhibition game, after your draw."""
        return reply(Hints(_hints_for(*as_viewer(store.load_game(game_id), caller_of(request).pk))))


class SimulationView(ApiView):
    @needs_scope(Scope.READ)
    @operation("simulate", answers={200: Simulation})
    def post(self, request: Request, ruleset: str, body: SimulationRequest) -> HttpResponse:
        """Runs the referee on a position, up to the first refusal, and stores nothing."""
        if ruleset not in rules.RULESETS:
            raise NotFound(
                say("The rule sets are {rulesets}.", rulesets=" and ".join(rules.RULESETS))
            )
        terms = lobby.terms_for(ruleset, body.mode)
        return reply(refereed(rules.simulate)(terms, body.position, body.moves))
