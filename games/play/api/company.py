"""The other people at a table: whether they are there, and playing them again."""

from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from common.api import ApiView, Page, operation, reply
from games.play import store
from games.play.api.lobby import seen_by_caller
from games.play.starting import rematch
from games.play.starting.opponents import RecentOpponent, recent_opponents
from games.play.viewing import presence
from games.play.viewing.access import as_seated
from games.play.viewing.visibility import GameView


class GamePresence(msgspec.Struct):
    """By seat. Null is the CPU, someone who has not joined or has left, or a hidden opponent."""

    connected: list[bool | None]


class PresenceView(ApiView):
    @operation("get_game_presence", answers={200: GamePresence}, refusals={403: ["not_seated"]})
    def get(self, request: Request, game_id: UUID) -> HttpResponse:
        """Who is waiting for events, to within a few seconds. It never changes `version`."""
        player_id = caller_of(request).pk
        game, _ = as_seated(store.load_game(game_id), player_id)
        return reply(GamePresence(presence.connected_at([(game, player_id)])[0]))


class RematchView(ApiView):
    @operation(
        "ask_for_rematch",
        answers={200: GameView, 201: GameView},
        refusals={
            403: ["not_seated"],
            409: ["not_finished", "too_many_games", "player_blocked", "game_aborted"],
            422: ["no_such_player"],
        },
    )
    def post(self, request: Request, game_id: UUID) -> HttpResponse:
        """Invites the same opponents to a new game (201), or joins the one on offer (200)."""
        game, is_new = rematch.ask(caller_of(request).pk, game_id)
        return reply(seen_by_caller(request, game), 201 if is_new else 200)


class OpponentsView(ApiView):
    @operation("list_recent_opponents", answers={200: Page[RecentOpponent]})
    def get(self, request: Request) -> HttpResponse:
        """Up to 50 people from your last 200 games, latest first, less those whom you block."""
        return reply(Page(recent_opponents(caller_of(request).pk), None))
