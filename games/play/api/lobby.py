from datetime import datetime
from typing import Annotated, Literal, get_args
from uuid import UUID

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from common import clock
from common.api import ApiView, Input, Page, PageQuery, UrgentApiView, operation, paginate, reply
from common.api.grouping import Answers, Call, grouped
from common.http.addresses import address_of
from common.http.rate_limits import RateLimit
from common.refusals import InvalidRequest
from common.wording import say
from games.cpu import Level
from games.play import pace, selectors, store
from games.play.models import Game
from games.play.snapshots import GameSnapshot, Occupant, Status
from games.play.starting import invitations, lobby
from games.play.viewing.visibility import GameView, view_of
from games.rules import Mode, Position, RulesetName

WRONG_CODES_BY_PLAYER = RateLimit("code", per_minute=10, detail="Too many wrong codes.")
WRONG_CODES_BY_ADDRESS = RateLimit(
    "code-address", per_minute=300, detail="Too many wrong codes from this address."
)

TurnSeconds = Annotated[int, Meta(ge=1, le=pace.LONGEST_TURN_SECONDS)]


class Opponent(Input, frozen=True):
    """Exactly one of these. `player` is a name, and `link` is the code of an invitation link.

    `open` leaves the seat for whoever has the game's code.
    """

    cpu: Level | None = None
    player: Annotated[str, Meta(max_length=200)] | None = None
    player_id: UUID | None = None
    link: Annotated[str, Meta(max_length=100)] | None = None
    open: bool = False

    def __post_init__(self) -> None:
        ways = (self.cpu, self.player, self.player_id, self.link)
        if sum(way is not None for way in ways) + self.open != 1:
            fields = "`cpu`, `player`, `player_id`, `link` and `open`"
            raise ValueError(f"An opponent has exactly one of {fields}")


class NewGame(Input, frozen=True):
    ruleset: RulesetName
    opponents: Annotated[list[Opponent], Meta(min_length=1, max_length=3)]
    mode: Literal["demo", "exhibition"] = "exhibition"
    turn_seconds: TurnSeconds = pace.USUAL_TURN_SECONDS
    position: Position | None = None


class JoinCode(Input, frozen=True):
    code: Annotated[str, Meta(max_length=100)]


class GamesQuery(PageQuery, frozen=True):
    status: Annotated[str, Meta(description="Any of the statuses, separated by commas.")] = ""
    mode: Annotated[str, Meta(description="Any of the modes, likewise. A lesson is a `demo`.")] = ""


class ListedGame(GameView, frozen=True, gc=False, kw_only=True):
    created_at: datetime


def seen_by_caller(request: Request, game: GameSnapshot) -> GameView:
    return view_of(game, game.seat_of(caller_of(request).pk), clock.now())


class GamesView(ApiView):
    @operation("list_games", answers={200: Page[ListedGame]})
    def get(self, request: Request, query: GamesQuery) -> HttpResponse:
        """Your games, invitations included, newest first."""
        statuses = {status.strip() for status in query.status.split(",")} - {""}
        if not statuses.issubset(get_args(Status)):
            raise InvalidRequest(
                say("The statuses are {statuses}.", statuses=", ".join(get_args(Status))),
                field="/status",
            )
        seats = selectors.seats_of(caller_of(request).pk, statuses)
        if modes := {mode.strip() for mode in query.mode.split(",")} - {""}:
            if not modes.issubset(get_args(Mode)):
                detail = say("The modes are {modes}.", modes=", ".join(get_args(Mode)))
                raise InvalidRequest(detail, field="/mode")
            seats = seats.filter(game__mode__in=modes)
        page = paginate(request, query, seats, order=["-game_id"], show=lambda seat: seat.game_id)
        views = [seen_by_caller(request, game) for game in store.load_games(page.results) if game]
        made = dict(Game.objects.filter(pk__in=page.results).values_list("pk", "created_at"))
        games = [ListedGame(**msgspec.structs.asdict(v), created_at=made[v.id]) for v in views]
        return reply(Page(games, page.next))

    @operation(
        "create_game",
        answers={201: GameView},
        refusals={
            409: ["too_many_games", "player_blocked"],
            422: ["invalid_position", "no_such_player"],
        },
    )
    def post(self, request: Request, body: NewGame) -> HttpResponse:
        """Cards are dealt once every person in the game has joined. You already have."""
        player_id = caller_of(request).pk
        game = lobby.create_game(
            player_id,
            lobby.terms_for(body.ruleset, body.mode),
            [_occupant(opponent, player_id) for opponent in body.opponents],
            turn_seconds=body.turn_seconds,
            position=body.position,
        )
        return reply(seen_by_caller(request, game), 201)


def _occupant(opponent: Opponent, inviter_id: UUID) -> Occupant:
    if opponent.link is not None:
        return lobby.seat_for(invitations.find_link_owner(inviter_id, opponent.link))
    if (name_or_id := opponent.player_id or opponent.player) is not None:
        return lobby.seat_for(invitations.find_invitee(inviter_id, name_or_id))
    return Occupant(cpu=opponent.cpu)


def _join_games(calls: list[Call]) -> Answers:
    joins = [(caller_of(call.request).pk, call.arguments["game_id"]) for call in calls]
    joined = zip(calls, lobby.join_at_once(joins), strict=True)
    return [seen_by_caller(call.request, game) if game else None for call, game in joined]


class JoinView(UrgentApiView):
    @grouped(_join_games, rest=0.005)
    @operation(
        "join_game",
        answers={200: GameView},
        refusals={409: ["game_aborted", "already_started", "already_playing"]},
    )
    def post(self, request: Request, game_id: UUID) -> HttpResponse:
        """Accepts an invitation, or passes the ready check of a ladder or a tournament."""
        return reply(seen_by_caller(request, lobby.join(caller_of(request).pk, game_id)))


class JoinByCodeView(ApiView):
    @operation(
        "join_game_by_code", answers={200: GameView}, refusals={409: ["game_aborted", "game_full"]}
    )
    def post(self, request: Request, body: JoinCode) -> HttpResponse:
        """Takes an open seat, with the `code` from the creator's view."""
        player_id = caller_of(request).pk
        with (
            WRONG_CODES_BY_PLAYER.counting_failures(player_id),
            WRONG_CODES_BY_ADDRESS.counting_failures(address_of(request)),
        ):
            return reply(seen_by_caller(request, lobby.join_by_code(player_id, body.code)))


class DeclineView(ApiView):
    @operation("decline_game", answers={200: GameView}, refusals={409: ["already_started"]})
    def post(self, request: Request, game_id: UUID) -> HttpResponse:
        """Calls a waiting game off. At a tournament table it makes you a no-show instead.

        In quick play, if others are waiting there, it only gives up your seat.
        """
        return reply(seen_by_caller(request, lobby.decline(caller_of(request).pk, game_id)))
