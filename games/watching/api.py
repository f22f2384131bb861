from collections.abc import Sequence
from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.presence.selectors import spectators_of
from accounts.shapes import PlayerRef
from common.api import ApiView, Page, PageQuery, operation, paginate, reply
from games.play import store
from games.play.models import Game
from games.rules import Mode, RulesetName
from games.watching.models import Listing

_TOURNAMENT = "match_game__pairing__tournament"


class WatchedTournament(msgspec.Struct, frozen=True):
    id: UUID
    name: str


class GameToWatch(msgspec.Struct, frozen=True, kw_only=True):
    """`players` is by seat, with null for the CPU. `rating` is their average as the game began."""

    id: UUID
    ruleset: RulesetName
    mode: Mode
    ladder: str | None
    tournament: WatchedTournament | None
    players: list[PlayerRef | None]
    rating: int
    spectators: int


class WatchView(ApiView):
    @operation("list_games_to_watch", answers={200: Page[GameToWatch]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """The ranked and tournament games that are being played, with the best players first."""
        dealt = Listing.objects.filter(game__status=Game.Status.ACTIVE)
        page = paginate(request, query, dealt, order=["-rating", "game_id"], show=lambda row: row)
        return reply(Page(_show(page.results), page.next))


def _show(listings: Sequence[Listing]) -> list[GameToWatch]:
    game_ids = [listing.game_id for listing in listings]
    rows = Game.objects.filter(pk__in=game_ids).values_list(
        "pk", "snapshot", "match__ladder__slug", _TOURNAMENT, f"{_TOURNAMENT}__name"
    )
    about, spectators = {pk: rest for pk, *rest in rows}, spectators_of(game_ids)
    shown = []
    for listing in listings:
        snapshot, ladder, tournament_id, name = about[listing.game_id]
        game = store.decode_game(snapshot)
        shown.append(
            GameToWatch(
                id=game.id,
                ruleset=game.terms.ruleset,
                mode=game.terms.mode,
                ladder=ladder,
                tournament=WatchedTournament(tournament_id, name) if tournament_id else None,
                players=[seat.player for seat in game.seats],
                rating=listing.rating,
                spectators=spectators.get(game.id, 0),
            )
        )
    return shown
