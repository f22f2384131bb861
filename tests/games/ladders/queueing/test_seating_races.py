from collections import Counter
from functools import partial

import pytest

from games.ladders.models import Ladder, Ticket
from games.ladders.queueing import matchmaking, queues, quick_play
from games.play.models import Game, Seat
from tests.games.ladders.ranked import fill_board


@pytest.fixture(autouse=True)
def _committing(committing_db, api, monkeypatch):
    monkeypatch.setattr("common.scheduling.sweeps.Sweep.hurry", lambda self: None)


def test_matchmakers_at_once_never_seat_a_ticket_on_two_ladders(at_once, monkeypatch, caplog):
    monkeypatch.setattr(matchmaking, "GAMES_A_TRANSACTION", 2)
    first, *others = ladders = list(Ladder.objects.all())
    players = fill_board(range(1500, 1525))
    for player in players:
        queues.enqueue(player.id, first, others, cpu_after_seconds=0)

    # Each looks at other ladders, so they choose different tables for the same tickets.
    passes = [partial(matchmaking.match_players, ladder) for ladder in ladders]
    assert at_once([*passes, matchmaking.run_pass]) == [None] * 4
    matchmaking.run_pass()

    assert not [record for record in caplog.records if record.exc_info]
    seats = sorted(Seat.objects.values_list("player", "game", "game__match__ladder"))
    assert seats == sorted(Ticket.objects.values_list("player", "match", "ladder"))
    assert len(seats) == len(players)


def test_people_who_ask_for_quick_play_at_once_share_tables(at_once):
    wish = quick_play.Wish("classic", 4, 45, None)

    answers = at_once(partial(quick_play.seat_all, [p.id], wish) for p in fill_board([1500] * 8))

    games = Counter(game.id for answer in answers for game in answer.values())
    assert list(games.values()) == [4, 4]
    assert list(Game.objects.values_list("status", flat=True)) == ["active"] * 2
