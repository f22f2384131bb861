from typing import Annotated

from django.http import HttpResponse
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from common.api import Input, UrgentApiView, operation, reply
from common.api.grouping import Answers, Call, grouped_by
from common.refusals import Refusal
from games.ladders.queueing import quick_play
from games.play import pace
from games.play.api.lobby import TurnSeconds, seen_by_caller
from games.play.viewing.visibility import GameView
from games.rules import RulesetName


class QuickPlay(Input, frozen=True):
    """A null `cpu_after_seconds` is never. Left out, it is 10, or never for turns of an hour up."""

    ruleset: RulesetName
    seats: Annotated[int, Meta(ge=2, le=4)] = 2
    turn_seconds: TurnSeconds = pace.USUAL_TURN_SECONDS
    cpu_after_seconds: (
        Annotated[int, Meta(ge=0, le=pace.LONGEST_TURN_SECONDS)] | UnsetType | None
    ) = UNSET


def _wish(body: QuickPlay) -> quick_play.Wish:
    usual = None if pace.is_correspondence(body.turn_seconds) else quick_play.USUAL_WAIT_SECONDS
    cpu_after = usual if body.cpu_after_seconds is UNSET else body.cpu_after_seconds
    return quick_play.Wish(body.ruleset, body.seats, body.turn_seconds, cpu_after)


def _seat(requests: list[Request], body: QuickPlay) -> list[HttpResponse | Refusal]:
    try:
        wish = _wish(body)
    except Refusal as refusal:
        return [refusal] * len(requests)
    found = quick_play.seat_all({caller_of(request).pk for request in requests}, wish)
    games = [(request, found[caller_of(request).pk]) for request in requests]
    return [
        game if isinstance(game, Refusal) else reply(seen_by_caller(request, game), 201)
        for request, game in games
    ]


def _seat_callers(calls: list[Call]) -> Answers:
    return _seat([call.request for call in calls], calls[0].arguments["body"])


class QuickPlayView(UrgentApiView):
    @grouped_by("body", _seat_callers)
    @operation("quick_play", answers={201: GameView}, refusals={409: ["too_many_games"]})
    def post(self, request: Request, body: QuickPlay) -> HttpResponse:
        """An unrated game with others who ask for the same. Guests may ask too.

        You have joined it. It is `waiting` until people or CPUs fill it. Decline it to leave.
        """
        (answer,) = _seat([request], body)
        if isinstance(answer, Refusal):
            raise answer
        return answer
