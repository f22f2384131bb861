"""What a game's page shows: who sat where, the replay, and what came of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from accounts.models import Player
from common import clock
from common.admin import (
    Banner,
    Block,
    Button,
    Buttons,
    Grid,
    StaffAction,
    link_to,
    page,
    section,
    signed,
    url_of,
)
from common.admin.pages import page_context
from common.refusals import Refusal
from economy.models import Posting
from games import rules
from games.fairplay import replay
from games.fairplay.involvement import is_involved, record_look
from games.fairplay.models import Flag, Report, Voiding
from games.ladders.models import RatingChange
from games.play import store
from games.play.models import Game
from games.play.snapshots import GameSnapshot
from games.play.viewing.visibility import players_seen_by, view_of
from games.tournaments.selectors import tournament_of

MOST_CASES = 20


@dataclass
class Replay(Block):
    template_name = "fairplay/replay.html"
    stylesheets = ("base", "controls", "pages", "cards", "felt", "room", "items")
    game: GameSnapshot
    round: int
    with_hands: bool
    rounds: range = range(0)
    seq: int | None = None  # The event to open at.

    @cached_property
    def part(self) -> replay.Part:
        seq = self.seq or (self.game.version if self.game.is_live else 0)
        return replay.part_of(self.game, self.round, seq)

    @property
    def other_parts(self) -> Iterator[tuple[str, int]]:
        """For a round too long for one page: each link's text, and the event that it opens."""
        if self.part.earlier:
            yield "Earlier moves", self.part.earlier[-1].seq
        if len(self.part.shown) == replay.MOST_FRAMES:
            yield "Later moves", self.part.shown[-1].seq + 1

    @property
    def data(self) -> Any:
        shown = self.part.shown
        usual = len(shown) - 1 if self.game.is_live else 0
        return {
            "game": msgspec.to_builtins(view_of(self.game, None, clock.now())),
            "with_hands": self.with_hands,
            "earlier": list(map(self._served, self.part.earlier)),
            "events": list(map(self._served, shown)),
            "start": next((n for n, moment in enumerate(shown) if moment.seq == self.seq), usual),
        }

    def _served(self, moment: replay.Moment) -> Any:
        event = moment.event if self.with_hands else rules.event_seen_by(moment.event, None)
        return msgspec.to_builtins(event) | {"seq": moment.seq, "at": moment.at}


@section(Game, permission="play.view_game", order=10)
def seats_and_replay(request: HttpRequest, game: Game) -> Iterator[object]:
    snapshot = store.decode_game(game.snapshot)
    if voided := Voiding.objects.filter(game=game).select_related("by").first():
        yield Banner(f"Voided by {voided.by} on {voided.at:%Y-%m-%d}: {voided.reason}", "bad")
    yield _seats(request, snapshot)
    if snapshot.state is not None:
        rounds = range(1, snapshot.state.round + 1)
        usual = rounds[-1] if snapshot.is_live else rounds[0]
        asked = next((n for n in rounds if str(n) == request.GET.get("round")), usual)
        seq = None
        with suppress(KeyError, ValueError):
            seq = int(request.GET["seq"])
            asked = replay.round_at(snapshot, seq) or asked
        yield Replay(snapshot, asked, with_hands=not snapshot.is_live, rounds=rounds, seq=seq)


def _seats(request: HttpRequest, game: GameSnapshot) -> Grid:
    result = game.state.result if game.state else None
    changes = RatingChange.objects.filter(match=game.id, reason__in=RatingChange.RATED)
    ratings = {change.player_id: change for change in changes}
    own_seat = game.seat_of(request.user.pk)
    # Staff who wait at a ranked table learn no more of their opponents here than in the app.
    seen = [s.player for s in game.seats] if own_seat is None else players_seen_by(game, own_seat)

    def row(seat: int, name: str) -> list[object]:
        player = seen[seat]
        who = link_to(request, Player, player.id, player.name) if player else name
        if game.seats[seat].player and not player:
            who = "Hidden until the deal"
        change = ratings.get(player.id) if player else None
        return [
            who,
            result and ordinal(result.places[seat]),
            result and result.scores[seat],
            change and f"{change.rating_before} → {change.rating_after}",
        ]

    rows = [row(seat, name) for seat, name in enumerate(replay.seat_names(game))]
    buttons = []
    if tournament := tournament_of(game.id):
        buttons.append(Button(tournament.name, tournament.get_absolute_url()))
    return Grid(["Player", "Place", "Score", "Rating"], rows, title="Seats", buttons=buttons)


@section(Game, permission="economy.view_posting", order=20)
def coins(request: HttpRequest, game: Game) -> Iterator[object]:
    entries = Posting.objects.filter(transfer__cause_id=game.pk).select_related("transfer")
    rows = [
        [
            link_to(request, entry.transfer, text=entry.transfer.get_kind_display()),
            link_to(request, entry.wallet.player),
            signed(entry.amount),
            entry.transfer.at,
        ]
        for entry in sorted(entries.select_related("wallet__player"), key=lambda entry: entry.pk)
        if entry.wallet
    ]
    if rows:
        yield Grid(["Entry", "Player", "Amount", "At"], rows, title="Calicoins")


@section(Game, permission="fairplay.view_report", order=30)
def cases(request: HttpRequest, game: Game) -> Iterator[object]:
    found: list[Report | Flag] = [
        *Flag.objects.seen_by(request.user)
        .filter(findings__games=game)
        .distinct()[: MOST_CASES + 1],
        *Report.objects.seen_by(request.user)
        .filter(game=game)
        .select_related("player")[: MOST_CASES + 1],
    ]
    if found:
        rows = [[link_to(request, c), c.get_status_display(), c.opened_at] for c in found]
        yield Grid(["Case", "State", "Opened at"], rows, title="Reports and flags", most=MOST_CASES)


@page
class SeeLiveHands(StaffAction):
    name = "see_live_hands"
    title = "See the hands"
    permission = "fairplay.see_live_hands"
    model = Game
    explanation = "This shows every hand up to this moment, once. Each look is in the audit log."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Game) -> bool:
        if subject.status != Game.Status.ACTIVE:
            return False
        return not is_involved(request.user, store.decode_game(subject.snapshot))  # type: ignore[arg-type]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Answers with the hands rather than redirecting, so that no address leads to them."""
        form = self.get_form(data=request.POST)
        if not form.is_valid():
            return super().post(request, *args, **kwargs)
        game = store.decode_game(self.subject.snapshot)
        if game.state is None:
            raise Refusal("not_started", "No cards have been dealt.")
        record_look(self.staff, game, reason=form.cleaned_data["reason"])
        blocks = [
            Banner("This look is in the audit log. Later moves are not shown.", "warning"),
            Replay(game, game.state.round, with_hands=True),
            Buttons([Button("Back to the game", url_of(self.subject))]),
        ]
        context = page_context(request, self.title, self.subject) | {"blocks": blocks}
        return TemplateResponse(request, "staff/page.html", context)
