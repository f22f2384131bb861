"""A tournament as its public page and its desk both show it, in a fixed number of queries."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.http import QueryDict

from accounts.names.spelling import search_key
from accounts.shapes import PlayerRef
from common import clock
from games.play import store
from games.play.snapshots import GameSnapshot
from games.tournaments import drawing, selectors
from games.tournaments.models import Entry, Pairing, Tournament
from games.tournaments.shapes import PairingView
from games.tournaments.wording import TIEBREAK_NAMES, terms_in_words

PLAYERS_A_PAGE = 100
ARENA_TABLES_SHOWN = 24


@dataclass(frozen=True)
class ShownSeat:
    player: PlayerRef
    place: int | None
    score: float | None
    trouble: str
    is_on_turn: bool


@dataclass(frozen=True)
class ShownMatch:
    """`game` is the one being played, if any."""

    id: int
    view: PairingView
    game: GameSnapshot | None
    ends_at: datetime | None
    is_cancelled: bool

    @property
    def seats(self) -> list[ShownSeat]:
        view, game = self.view, self.game
        on_turn = game.seats[game.state.seat].player if game and game.state else None
        return [
            ShownSeat(
                player,
                view.places[index] if view.places and len(view.players) > 1 else None,
                view.score[index] if view.score else None,
                self._trouble(player.id),
                on_turn is not None and on_turn.id == player.id,
            )
            for index, player in enumerate(view.players)
        ]

    @property
    def state(self) -> str:
        view, game = self.view, self.game
        if view.places:
            return "Bye" if len(view.players) == 1 else "Overridden" if view.overridden else "Done"
        if self.is_cancelled:
            return "Cancelled"
        if game is None:
            return "Counting" if self.ends_at else "To be played"
        if game.state is None:
            return "Joining"
        deal = f"Deal {game.state.round}, turn" if game.terms.ruleset == "rivals" else "Turn"
        return f"{deal} {game.state.turn}"

    def _trouble(self, player_id: UUID) -> str:
        game = self.game
        if game is None:
            return "absent" if player_id in self.view.absent else ""
        seat = game.seat_of(player_id)
        if seat is None or not game.seats[seat].joined:
            return "not here yet" if game.is_playing(player_id) else "absent"
        return "" if game.is_playing(player_id) else "left"


class Board:
    """`query` may choose a `round`, a `page` of players, and a `player` to look for."""

    def __init__(self, tournament: Tournament, query: QueryDict) -> None:
        self.tournament = tournament
        self.query = query
        self.sought = query.get("player", "").replace("\0", "").strip()[:100]
        self.rounds = range(1, tournament.round + 1)
        asked = query.get("round")
        self.round = next((n for n in self.rounds if str(n) == asked), tournament.round)
        # A paused tournament's clocks are shown as they were when it stopped.
        self.now = tournament.paused_at or clock.now()

    @property
    def refresh_seconds(self) -> int:
        return 3 + self.tournament.entrants // 200

    @property
    def tiebreak_names(self) -> list[str]:
        return [TIEBREAK_NAMES[name] for name in self.tournament.plan.tiebreak_order]

    @property
    def progress(self) -> str:
        tournament = self.tournament
        if not tournament.round:
            return "Not started"
        return f"{tournament.round} of {tournament.last_round or tournament.round}"

    @cached_property
    def matches(self) -> list[ShownMatch]:
        rows = self._of_the_round() if self.tournament.has_rounds else self._of_the_arena()
        views = selectors.pairing_views(self.tournament, rows)
        latest = [view.games[-1] for view in views if view.games and not view.places]
        live = {game.id: game for game in store.load_games(latest) if game and game.is_live}
        sought = search_key(self.sought)
        return [
            ShownMatch(
                row.pk,
                view,
                live.get(view.games[-1]) if view.games else None,
                row.ends_at,
                self.tournament.status == Tournament.Status.CANCELLED,
            )
            for row, view in zip(rows, views, strict=True)
            if not sought or any(sought in search_key(player.name) for player in view.players)
        ]

    @cached_property
    def standings(self) -> Page[Any]:
        return self._page(selectors.standings_of(self.tournament), "entry__player")

    @cached_property
    def entries(self) -> Page[Any]:
        """Before the start: those with a place, then the waiting list."""
        present = [Entry.Status.ENTERED, Entry.Status.WAITING, Entry.Status.DISQUALIFIED]
        rows = self.tournament.entries.filter(status__in=present).select_related("player")
        return self._page(rows.order_by("status", "entered_at", "pk"), "player")

    @cached_property
    def bracket(self) -> drawing.Drawing | None:
        return drawing.draw(selectors.bracket_of(self.tournament))

    @property
    def terms(self) -> dict[str, str]:
        return terms_in_words(self.tournament) | {"Director": self.tournament.director.name}

    def _of_the_round(self) -> list[Pairing]:
        """The chosen one. The latest round comes with any earlier match that plays again."""
        wanted = Q(round=self.round)
        if self.round == self.tournament.round:
            wanted |= Q(places__isnull=True)
        return list(
            selectors.matches_of(self.tournament).filter(wanted).order_by("round", "number")
        )

    def _of_the_arena(self) -> list[Pairing]:
        """The newest tables, or for players who are sought, more of theirs."""
        newest = selectors.matches_of(self.tournament).order_by("-round", "-number")
        if not self.sought:
            return list(newest[:ARENA_TABLES_SHOWN])
        sought = [line.entry_id for line in self.standings]
        theirs = newest.filter(Q(players__0__in=sought) | Q(players__1__in=sought))
        return list(theirs[:PLAYERS_A_PAGE])

    def _page(self, rows: QuerySet[Any], player: str) -> Page[Any]:
        if self.sought:
            rows = rows.filter(**{f"{player}__search_key__contains": search_key(self.sought)})
        return Paginator(rows, PLAYERS_A_PAGE).get_page(self.query.get("page"))
