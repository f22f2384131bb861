import re
from datetime import timedelta

from common.admin import url_of
from games.fairplay import replay
from games.play.models import Game
from games.play.workers import outages
from tests.games.fairplay.test_replay import data_in, frames_in
from tests.games.play.small_games import DEEP_POSITION, pad


def test_a_padded_round_is_replayed_in_parts_that_miss_nothing(ada, bob, admin_as, monkeypatch):
    monkeypatch.setattr(replay, "MOST_FRAMES", 41)
    game_id = ada.start_game("rivals", bob, position=DEEP_POSITION)["id"]
    for _ in range(2):
        pad(game_id, 40)
        outages.give_back(timedelta(seconds=5))  # An event with no frame, also between two parts.
    ada.resign(game_id)
    support, url = admin_as("support"), url_of(Game, game_id)

    def follow(text, page):
        link = re.search(rf'seq=(\d+)#replay">{text} moves', page)
        return link and support.read(url, round=1, seq=link[1])

    pages = [support.read(url)]
    while later := follow("Later", pages[-1]):
        pages.append(later)

    parts = [frames_in(page) for page in pages]
    assert [len(frames) for frames in parts] == [41, 41, 1]
    assert [frames_in(follow("Earlier", page)) for page in pages[1:]] == parts[:-1]
    assert follow("Earlier", pages[0]) is None
    setting_up = [[event["type"] for event in data_in(page)["earlier"]] for page in pages]
    assert setting_up == [[], ["deal", "undo"], ["deal", "undo", "resign"]]
