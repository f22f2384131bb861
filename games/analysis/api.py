from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from common.api import ApiView, Input, operation, reply
from games.analysis import asking, selectors
from games.analysis.trying_again import try_again
from games.cpu import Level
from games.play import store
from games.play.api.lobby import seen_by_caller
from games.play.viewing.access import as_viewer
from games.play.viewing.visibility import GameView
from games.review import Review


class ReviewProgress(msgspec.Struct, frozen=True):
    """`progress` goes from 0, while the review waits its turn, to 1."""

    progress: float


class TurnToTry(Input, frozen=True):
    """`cpu` is the level that plays the other seats."""

    turn: int
    round: int = 1
    cpu: Level = "hard"


class ReviewView(ApiView):
    @operation(
        "get_game_review",
        answers={200: Review, 202: ReviewProgress},
        refusals={409: ["not_finished", "review_failed"], 429: ["too_many_reviews"]},
    )
    def get(self, request: Request, game_id: UUID) -> HttpResponse:
        """Each seat's luck and accuracy in a finished game. Ask again while the answer is 202."""
        player_id = caller_of(request).pk
        game, _ = as_viewer(store.load_game(game_id), player_id)
        review = asking.ask(game, player_id)
        if review.findings:
            return reply(selectors.unpack(review.findings).review)
        answer = reply(ReviewProgress(review.progress), 202)
        answer["Retry-After"] = "1"
        return answer


class TryAgainView(ApiView):
    @operation(
        "try_turn_again",
        answers={201: GameView},
        refusals={409: ["not_finished", "too_many_games"], 422: ["invalid_position"]},
    )
    def post(self, request: Request, game_id: UUID, body: TurnToTry) -> HttpResponse:
        """Starts a demo game from a turn of a finished one. You take the seat whose turn it was."""
        player_id = caller_of(request).pk
        game, _ = as_viewer(store.load_game(game_id), player_id)
        demo = try_again(game, player_id, (body.round, body.turn), body.cpu)
        return reply(seen_by_caller(request, demo), 201)
