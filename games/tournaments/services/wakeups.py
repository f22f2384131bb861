"""Asks a worker to advance a tournament, without taking its lock."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet

from accounts.models import Player
from common import clock
from common.db import lists
from common.db.reads import Read
from games.play.snapshots import GameSnapshot
from games.tournaments import selectors
from games.tournaments.models import Nudge, Tournament

# Standings cost time in proportion to the field, so in a large one what players do is taken in
# batches: every three seconds for a thousand players.
LARGE_FIELD = 64
DELAY_FOR_EACH_ENTRANT = timedelta(milliseconds=3)


def request(tournaments: Iterable[Tournament]) -> None:
    now = clock.now()
    lists.insert(
        [
            # An arena pairs at once, and puts off only its standings.
            Nudge(tournament=each, due_at=now + delay_for(each.entrants) * each.has_rounds)
            for each in tournaments
        ]
    )


def note_games_ended(games: Iterable[GameSnapshot]) -> None:
    if ids := [game.id for game in games if game.terms.mode == "tournament"]:
        request(_tournaments_of(ids))


@Read
def _tournaments_of(game_ids: list[UUID]) -> QuerySet[Tournament]:
    theirs = Tournament.objects.filter(pairings__games__game__in=game_ids)
    return theirs.only("entrants", "format").distinct()


def note_player_barred(player: Player, *, disqualifies: bool) -> None:
    Nudge.objects.bulk_create(
        Nudge(
            tournament_id=entry.tournament_id,
            leaver=player,
            disqualifies=disqualifies,
            due_at=clock.now(),
        )
        for entry in [*selectors.current_entries(player.id), *selectors.unpaid_wins(player.id)]
    )


def delay_for(entrants: int) -> timedelta:
    return DELAY_FOR_EACH_ENTRANT * entrants * (entrants > LARGE_FIELD)
