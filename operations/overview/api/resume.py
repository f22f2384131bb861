"""All that a waking app needs, and all that a home screen shows, in one call."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.api.me import Me
from accounts.auth.authentication import caller_of
from accounts.friends.selectors import friends_online_of
from accounts.models import Inbox, Player
from accounts.shapes import PlayerRef
from common import clock
from common.api import UrgentApiView, operation, reply
from common.api.grouping import Answers, Call, grouped
from common.db.reads import Read
from common.languages import languages_of
from economy import ledger, rewards
from economy.api.wallet import DailyReward
from games.ladders.boards.glance import OwnRating, ratings_at_a_glance
from games.ladders.queueing.tickets import QueueTicket, tickets_of
from games.play.selectors import games_in_play
from games.play.snapshots import GameSnapshot
from games.play.viewing.presence import connected_at
from games.play.viewing.visibility import GameView, view_of
from games.tournaments.coming import ComingEvent, coming_events_of
from games.tournaments.selectors import current_seats
from games.tournaments.shapes import TournamentSeat
from operations import maintenance
from operations.announcements.messages import copies_of
from operations.announcements.shapes import Message

MESSAGES_SHOWN = 3


class LiveGame(GameView, frozen=True, gc=False):
    """`must_join` marks the ready check of a ladder or a tournament that you have yet to pass.

    `connected` is by seat, as in `/games/{id}/presence`.
    """

    your_turn: bool
    must_join: bool
    connected: list[bool | None]


class OpenInvitation(msgspec.Struct):
    """Join the game or decline it before its `deadline`."""

    game: GameView
    inviter: PlayerRef


class Overview(msgspec.Struct):
    """Go on with `/me/events` after `cursor`, and with each game's events after its `version`.

    `maintenance` is the operator's notice while the service is paused. `messages` are the latest
    three that are unread or have a gift to claim.
    """

    games: list[LiveGame]
    invitations: list[OpenInvitation]
    ticket: QueueTicket | None
    tournament: TournamentSeat | None
    balance: int
    now: datetime
    cursor: int
    maintenance: str | None
    profile: Me
    ratings: list[OwnRating]
    daily_reward: DailyReward
    unread_messages: int
    messages: list[Message]
    friends_online: list[PlayerRef]
    coming_events: list[ComingEvent]


def _get_overviews(calls: list[Call]) -> Answers:
    return overviews_for([call.request for call in calls])


class OverviewView(UrgentApiView):
    @grouped(_get_overviews, rest=0.05)
    @operation("get_overview", answers={200: Overview})
    def get(self, request: Request) -> HttpResponse:
        """Call this when the app starts or wakes. Games come oldest first."""
        return reply(overviews_for([request])[0])


def overviews_for(requests: Sequence[Request]) -> list[Overview]:
    """Each statement serves them all, so their number does not grow with the players."""
    player_ids = {caller_of(request).pk for request in requests}
    # First, because an event commits with what it tells of: whatever the reads below are too early
    # to see then has an event past the cursor.
    cursors = dict(_cursors(player_ids))
    playing = _with_presence(games_in_play(player_ids))
    tickets, seats = tickets_of(player_ids), current_seats(player_ids)
    balances, pause = ledger.balances_of(player_ids), maintenance.current()
    players = {player.id: player for player in _players(player_ids)}
    ratings, dailies = ratings_at_a_glance(player_ids), rewards.daily_standings(player_ids)
    copies, friends = copies_of(player_ids), friends_online_of(player_ids)
    events, now = coming_events_of(player_ids), clock.now()

    def overview_for(request: Request) -> Overview:
        caller = caller_of(request)
        pk = caller.pk
        waiting = [copy for copy in copies[pk] if copy.wants_attention][:MESSAGES_SHOWN]
        overview = Overview(
            games=[],
            invitations=[],
            ticket=tickets.get(pk),
            tournament=seats.get(pk),
            balance=balances[pk],
            now=now,
            cursor=cursors.get(pk, 0),
            maintenance=pause.notice if pause else None,
            profile=Me.of(players[pk], caller),
            ratings=ratings[pk],
            daily_reward=DailyReward(*dailies[pk]),
            unread_messages=sum(not copy.is_read for copy in copies[pk]),
            messages=[copy.shown(languages_of(request)) for copy in waiting],
            friends_online=friends[pk],
            coming_events=events[pk],
        )
        for game, connected in playing[pk]:
            _add_game(overview, game, pk, connected)
        return overview

    return [overview_for(request) for request in requests]


def _with_presence(
    playing: Mapping[UUID, Sequence[GameSnapshot]],
) -> dict[UUID, list[tuple[GameSnapshot, list[bool | None]]]]:
    viewings = [(game, player_id) for player_id, games in playing.items() for game in games]
    by_player = defaultdict(list)
    for (game, player_id), connected in zip(viewings, connected_at(viewings), strict=True):
        by_player[player_id].append((game, connected))
    return by_player


@Read
def _players(player_ids: Collection[UUID]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=player_ids)


@Read
def _cursors(player_ids: Collection[UUID]) -> QuerySet[Inbox, tuple[UUID, int]]:
    return Inbox.objects.filter(pk__in=player_ids).values_list("player", "last_seq")


def _add_game(
    overview: Overview, game: GameSnapshot, player_id: UUID, connected: list[bool | None]
) -> None:
    view = view_of(game, game.seat_of(player_id), overview.now)
    assert view.you is not None
    must_join = view.status == "waiting" and not view.seats[view.you].joined
    if must_join and (inviter := _creator_of(game)):
        overview.invitations.append(OpenInvitation(view, inviter))
    else:
        your_turn = view.seat == view.you and not view.paused
        fields = msgspec.structs.asdict(view)
        fields["connected"] = connected
        overview.games.append(LiveGame(**fields, your_turn=your_turn, must_join=must_join))


def _creator_of(game: GameSnapshot) -> PlayerRef | None:
    seated = (occupant.player for occupant in game.seats if occupant.player)
    return next((player for player in seated if player.id == game.creator), None)
