"""Counts the games that an upgraded server had already stored, from the latest backwards."""

import time
from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from common.db.turns import take_turns_at
from common.scheduling.faults import logged_and_skipped
from games.play import store
from games.play.models import Game
from games.statistics import counting
from games.statistics.models import Backlog, Performance
from games.statistics.performances import counts, histories_for, performances_in

BATCH_SIZE = 100
SECONDS_A_PASS = 1  # The worker has its players to serve as well.


def count_some() -> None:
    until = time.monotonic() + SECONDS_A_PASS
    while _count_a_batch() and time.monotonic() < until:
        pass


@transaction.atomic
def _count_a_batch() -> bool:
    """Says whether there may be more."""
    take_turns_at(counting.PAST_GAMES)
    if (backlog := Backlog.objects.first()) is None:
        return False
    at = backlog.settled_at
    earlier = Game.objects.filter(Q(settled_at__lt=at) | Q(pk__lt=backlog.game), settled_at__lte=at)
    rows = earlier.order_by("-settled_at", "-pk").values_list("pk", "settled_at")
    if not (batch := {pk: at for pk, at in rows[:BATCH_SIZE] if at}):
        backlog.delete()
        return False
    counting.add(_performances_of(batch), are_older=True)
    backlog.game, backlog.settled_at = batch.popitem()
    backlog.save()
    return True


def _performances_of(settled_at: Mapping[UUID, datetime]) -> list[Performance]:
    """A game that cannot be read is left out, or no older one would ever be counted."""
    standing, games = Game.objects.filter(pk__in=settled_at, voiding=None), []
    for game_id, stored in standing.values_list("pk", "snapshot"):
        with logged_and_skipped("Counting the statistics", game_id):
            if counts(game := store.decode_game(stored)):
                games.append(game)
    histories, performances = histories_for(games), []
    for game in games:
        with logged_and_skipped("Counting the statistics", game.id):
            performances += performances_in(game, histories.get(game.id, ()), settled_at[game.id])
    return performances
