"""Counts the games that an upgraded server had already stored, from the latest backwards."""

import time

from django.db import transaction
from django.db.models import Q

from common.db.turns import take_turns_at
from common.scheduling.faults import logged_and_skipped
from games.fairplay.models import Voiding
from games.play import store
from games.play.models import Game
from games.statistics import counting
from games.statistics.models import Backlog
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

    voided = set(Voiding.objects.filter(pk__in=batch).values_list("pk", flat=True))
    games = [
        game for game in store.load_games(list(batch.keys() - voided)) if game and counts(game)
    ]
    histories, performances = histories_for(games), []
    for game in games:
        with logged_and_skipped("Counting the statistics", game.id):
            performances += performances_in(game, histories.get(game.id, ()), batch[game.id])
    counting.add(performances, are_older=True)
    backlog.game, backlog.settled_at = batch.popitem()
    backlog.save()
    return True
