"""What a backend reads: the feed, and what it needs to catch up without it."""

import time
from datetime import datetime
from typing import Annotated
from uuid import UUID

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import caller_of, staff_of
from accounts.identities import openid
from accounts.listening import Listener
from accounts.selectors import player_or_404
from common.api import ApiView, AsyncApiView, Page, PageQuery, operation, paginate, reply, streams
from common.api.parsing import Moment, within_reach
from common.realtime.watching import Watcher
from common.refusals import InvalidRequest
from games.fairplay.models import Voiding
from games.ladders.models import Match, RatingChange
from games.play import store
from games.play.models import Game
from operations.feed import cursors, log
from operations.feed.events import TYPES, FeedEvent, GameFinishedData

MAY_READ_FEED, MAY_READ = "feed.view_event", "feed.read_players_and_games"
STAFF_ONLY = {403: ["staff_only"]}

# It only polls: a wake-up would cost every writer a message, whether or not anyone listened.
_watcher = Watcher(
    "feed",
    lambda keys: [(key, log.latest_position()) for key in keys],
    poll_seconds=0.2,
    relayed_poll_seconds=0,
)


class FeedQuery(msgspec.Struct, frozen=True):
    after: Annotated[str, Meta(description="The last `cursor`, or `latest` to skip the past.")] = ""
    wait: streams.Wait = 0
    types: Annotated[str, Meta(description="Any of the types, separated by commas.")] = ""
    limit: Annotated[int, Meta(ge=1, le=1000)] = 1000


class FeedPage(msgspec.Struct):
    events: list[FeedEvent]
    cursor: str


class FinishedGamesQuery(PageQuery, frozen=True):
    since: Annotated[Moment, Meta(description="Settled at this time or later.")] | None = None
    until: Annotated[Moment, Meta(description="Settled before this time.")] | None = None


class FinishedGame(GameFinishedData, frozen=True):
    """What `game.finished` said of a game. Staff may have `voided` it since."""

    settled_at: datetime
    voided: bool


class StudioAccount(msgspec.Struct):
    issuer: str
    subject: str


class FeedView(AsyncApiView):
    @operation(
        "read_feed",
        answers={200: FeedPage},
        refusals={**STAFF_ONLY, 409: ["cursor_expired", "cursor_restored"]},
    )
    async def get(self, request: Request, query: FeedQuery) -> FeedPage:
        """What happened on the whole server, oldest first. Following `cursor` misses nothing."""
        types = [kind for named in query.types.split(",") if (kind := named.strip())]
        if not TYPES.keys() >= set(types):
            raise InvalidRequest(f"The types are {', '.join(TYPES)}.", field="/types")

        def read(after: str) -> tuple[log.Stretch, str]:
            staff_of(request, MAY_READ_FEED)
            return cursors.read_after(after, types, query.limit)

        until = time.monotonic() + query.wait
        with Listener(caller_of(request), _watcher, b"") as listener:
            stretch, cursor = await streams.read_in_turn(read, query.after)
            while not stretch.events and await listener.wait(
                past=stretch.reached, seconds=until - time.monotonic()
            ):
                stretch, cursor = await streams.read_in_turn(read, cursor)
        return FeedPage([msgspec.Raw(event.json) for event in stretch.events], cursor)


class FinishedGamesView(ApiView):
    @operation("list_finished_games", answers={200: Page[FinishedGame]}, refusals=STAFF_ONLY)
    def get(self, request: Request, query: FinishedGamesQuery) -> HttpResponse:
        """Everyone's, in every mode, oldest first."""
        staff_of(request, MAY_READ)
        rows = Game.objects.filter(settled_at__isnull=False, status=Game.Status.FINISHED)
        if query.since:
            rows = rows.filter(settled_at__gte=within_reach(query.since))
        if query.until:
            rows = rows.filter(settled_at__lt=within_reach(query.until))
        page = paginate(request, query, rows, order=["settled_at", "id"], show=lambda row: row)
        return reply(Page(_finished_games(page.results), page.next))


class StudioAccountsView(ApiView):
    @operation("list_studio_accounts", answers={200: Page[StudioAccount]}, refusals=STAFF_ONLY)
    def get(self, request: Request, player_id: UUID, query: PageQuery) -> HttpResponse:
        """The OpenID Connect accounts with which a player signs in."""
        staff_of(request, MAY_READ)
        linked = player_or_404(player_id).identities.filter(provider=openid.NAME)
        page = paginate(request, query, linked, order=["id"], show=lambda row: row.subject)
        accounts = [StudioAccount(*openid.issuer_and_subject(each)) for each in page.results]
        return reply(Page(accounts, page.next))


def _finished_games(rows: list[Game]) -> list[FinishedGame]:
    ids = [row.pk for row in rows]
    ladders = dict(Match.objects.filter(pk__in=ids).values_list("pk", "ladder__slug"))
    changes = RatingChange.objects.filter(match__in=ids, reason__in=RatingChange.RATED)
    rated = set(changes.values_list("match", flat=True))
    voided = set(Voiding.objects.filter(pk__in=ids).values_list("pk", flat=True))
    shown = []
    for row in rows:
        game = store.decode_game(row.snapshot)
        told = GameFinishedData.of(game, ladder=ladders.get(row.pk), rated=row.pk in rated)
        assert row.settled_at is not None
        fields = msgspec.structs.asdict(told)
        shown.append(FinishedGame(**fields, settled_at=row.settled_at, voided=row.pk in voided))
    return shown
