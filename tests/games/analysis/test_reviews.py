"""Asking for a review, and the line in which it waits."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import UUID

import msgspec
import pytest
from django.db import connection

from common.refusals import TooManyRequests
from games.analysis import asking, reviewer, working
from games.analysis.models import GameReview
from games.play import store
from games.review.reviewing import review_game
from harness.client import play_out
from tests.games.analysis.games import in_this_process, public_game, short_game  # noqa: F401
from tests.games.play.small_games import POSITION


def review(player, game_id, expect):
    return player.get(f"/games/{game_id}/review", expect=expect)


@pytest.mark.embedded_only
def test_a_guests_demo_is_reviewed_in_a_process_of_the_lowest_priority(api, workers, monkeypatch):
    guest, other = api.guest(), api.guest()
    game_id = guest.start_game("classic", other, position=POSITION | {"turn": 115})["id"]
    play_out(game_id, [guest, other])
    priorities, output_of = [], reviewer._output_of

    def watched(child, report):
        priorities.append(os.getpriority(os.PRIO_PROCESS, child.pid))
        return output_of(child, lambda share: (shares.append(share), report(share)))

    shares = []
    monkeypatch.setattr(reviewer, "_output_of", watched)
    monkeypatch.setattr(reviewer, "REPORT_SECONDS", 0.01)

    assert review(guest, game_id, 202) == review(other, game_id, 202) == {"progress": 0}
    workers.sweep()
    workers.wait_and_sweep(60)

    expected = review_game(working.whole_record_of(store.load_game(UUID(game_id)))).review
    assert review(guest, game_id, 200) == msgspec.json.decode(msgspec.json.encode(expected))
    assert priorities == [19]
    assert shares[0] == 0
    assert shares == sorted(shares)


def test_a_live_game_has_none_even_for_a_player_who_left_it(api, ada, bob):
    game_id = ada.start_game("classic", bob, api.player())["id"]
    ada.resign(game_id)

    assert review(ada, game_id, 409)["code"] == "not_finished"
    again = ada.post(f"/games/{game_id}/try-again", {"turn": 1}, expect=409)
    assert again["code"] == "not_finished"
    assert not GameReview.objects.exists()


@pytest.mark.usefixtures("in_this_process")
def test_a_stranger_may_see_a_public_games_and_not_a_private_ones(api, ada, bob, workers):
    stranger, private, public = api.guest(), short_game(ada, bob), public_game(ada, bob)
    review(ada, private, 202)
    review(stranger, public, 202)
    workers.sweep()

    review(stranger, private, 404)
    stranger.post(f"/games/{private}/try-again", {"turn": 1}, expect=404)
    assert set(review(stranger, public, 200)) == {"seats", "deals", "turns"}


@pytest.mark.usefixtures("in_this_process")
def test_only_new_reviews_count_towards_the_limit(ada, bob, workers, settings, monkeypatch):
    first, second, third = (short_game(ada, bob) for _ in range(3))
    settings.RATE_LIMITS = True
    monkeypatch.setattr(asking, "REVIEWS_AN_HOUR", 1)
    review(ada, first, 202)
    review(bob, second, 202)
    workers.wait(600)

    refused = ada.request("GET", f"/games/{third}/review")
    assert (refused.status_code, refused.json()["code"]) == (429, "too_many_reviews")
    assert 2900 < int(refused.headers["Retry-After"]) <= 3000
    assert not GameReview.objects.filter(pk=third).exists()
    review(ada, first, 202)
    review(ada, second, 202)

    workers.wait(3001)
    review(ada, third, 202)


@pytest.mark.postgresql_only
def test_parallel_requests_cannot_pass_the_limit(committing_db, ada, bob, settings, monkeypatch):
    games = [store.load_game(UUID(short_game(ada, bob))) for _ in range(6)]
    settings.RATE_LIMITS = True
    monkeypatch.setattr(asking, "REVIEWS_AN_HOUR", 2)

    def ask(game):
        with suppress(TooManyRequests):
            asking.ask(game, UUID(ada.id))
        connection.close()

    with ThreadPoolExecutor(12) as threads:
        list(threads.map(ask, games * 2))

    assert GameReview.objects.count() == 2


def test_many_requests_and_evidence_keep_no_other_player_waiting(ada, bob):
    evidence, hers, her_second, his = games = [short_game(ada, bob) for _ in range(4)]
    asking.ask_for_evidence([UUID(evidence), UUID(his)])
    for player, game_id in ((ada, hers), (ada, her_second), (bob, his)):
        review(player, game_id, 202)

    assert [str(working._take_next().pk) for _ in games] == [his, hers, her_second, evidence]


@pytest.mark.usefixtures("in_this_process")
def test_a_review_whose_worker_was_killed_is_taken_up_again(ada, bob, workers):
    game_id = short_game(ada, bob)
    review(ada, game_id, 202)
    assert working._take_next()

    workers.sweep()
    review(ada, game_id, 202)
    workers.wait_and_sweep(working.LEASE.seconds)
    review(ada, game_id, 200)


@pytest.mark.usefixtures("in_this_process")
def test_a_game_that_cannot_be_reviewed_says_so_and_is_tried_daily(ada, bob, workers, monkeypatch):
    def crash(record, report):
        raise subprocess.CalledProcessError(-9, "reviewer")

    game_id = short_game(ada, bob)
    with monkeypatch.context() as patch:
        patch.setattr(working, "review_apart", crash)
        for _ in range(3):
            review(ada, game_id, 202)
            workers.wait_and_sweep(11)

    workers.wait_and_sweep(60)
    assert review(ada, game_id, 409)["code"] == "review_failed"
    workers.wait_and_sweep(24 * 3600)
    review(ada, game_id, 200)


@pytest.mark.usefixtures("in_this_process")
def test_a_profile_and_an_export_count_public_games(api, ada, bob, workers):
    profile = f"/players/{ada.id}"
    voided, kept, private = public_game(ada, bob), public_game(ada, bob), short_game(ada, bob)
    assert bob.get(profile)["reviewed"] is None
    for game_id in (voided, kept, private):
        review(ada, game_id, 202)
        workers.sweep()
    assert bob.get(profile)["reviewed"]["games"] == 2

    api.staff().post(f"/games/{voided}/void", {"reason": "Testing"})

    own = review(ada, kept, 200)["seats"][ada.view(kept)["you"]]
    figures = {"accuracy": own["accuracy"], "luck": own["luck"]}
    assert bob.get(profile)["reviewed"] == {"games": 1, **figures}
    export = ada.get("/me/export")
    assert {"game": kept, **own} in export["reviewed_games"]
    assert len(export["reviews_asked_for"]) == 3

    ada.call("DELETE", "/me", expect=204)
    assert not GameReview.objects.filter(asked_by__isnull=False).exists()
    review(bob, kept, 200)
