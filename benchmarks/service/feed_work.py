"""Runs inside an installation, on this machine's PostgreSQL."""

import time

import psutil
from django.db import connection, transaction

from economy.models import Posting
from games.ladders.models import RatingChange
from games.play import store
from operations.feed import log, receivers

GAMES_NUMBERED_AT_ONCE = 100  # The sweep finds more, at twenty games a second.


@transaction.atomic
def repeat(times: int) -> None:
    """Does all of the feed's work for one rewarded game, and prints the CPU of each time in ms."""
    game_id = Posting.objects.filter(transfer__kind="ranked_win").latest("pk").transfer.cause_id
    assert game_id is not None
    games = [game for game in store.load_games([game_id]) if game]
    changes = list(RatingChange.objects.filter(match=game_id).select_related("season__ladder"))
    postings = list(Posting.objects.filter(transfer__cause_id=game_id).select_related("transfer"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        backend = psutil.Process(cursor.fetchone()[0])

    def spent() -> float:
        return time.process_time() + sum(backend.cpu_times()[:2])

    before = spent()
    for number in range(1, times + 1):
        receivers.tell_of_ratings(changes=changes)
        receivers.tell_of_transfers(postings=postings)
        receivers.tell_of_games(games=games, notices=[])
        if number % GAMES_NUMBERED_AT_ONCE == 0:
            log.number_pending()
    print(1000 * (spent() - before) / times)
