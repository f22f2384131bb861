from datetime import timedelta

import pytest

from accounts.models import Player
from common import clock
from economy.models import Policy
from games.fairplay.evidence import examination, passed_coins
from games.fairplay.models import Appearance, Finding
from tests.games.fairplay.events import finish_event, start_event

pytestmark = pytest.mark.embedded_only


@pytest.mark.parametrize(
    ("days_old", "fee", "how", "results", "finding"),
    [
        (30, 10, "early", "ab ac ad", "a is 30 calicoins up on fees paid by accounts"),
        (30, 400, "early", "ab", "left every game early: 1 in all"),
        (0, 200, "", "ab ac", "a is 400 calicoins up on fees paid by accounts"),
        (
            30,
            80,
            "",
            "ab ab ab ab ab",
            "a is 400 calicoins up on b, having won their fee in 5 of 5",
        ),
        (30, 1000, "", "ab", "a is 1,000 calicoins up on b"),
        (30, 300, "", "ab ac ab", None),
        (0, 200, "", "ab da ac", None),
    ],
)
def test_coins_that_go_one_way(api, days_old, fee, how, results, finding):
    Policy.objects.create(welcome_grant=1000)
    players = {name: api.player(f"player-{name}") for name in set(results) - {" "}}
    Player.objects.update(created_at=clock.now() - timedelta(days=days_old))

    for winner, loser in results.split():
        pair = [players[winner], players[loser]]
        last = finish_event(start_event(pair, entry_fee=fee), pair)
        Appearance.objects.filter(game=last, place=2).update(exit=how)
        examination.examine_new_games()
        examination.examine_prizes()

    found = [str(each) for each in Finding.objects.filter(flag__kind="coins_passed")]
    assert [finding in text.replace("player-", "") for text in found] == [True] * bool(finding)


@pytest.mark.parametrize(("idlers", "is_flagged"), [(1, False), (2, True)])
def test_a_large_field_is_flagged_only_if_most_of_it_did_not_play(
    api, monkeypatch, idlers, is_flagged
):
    monkeypatch.setattr(passed_coins, "LARGEST_FIELD", 3)
    players = [api.player() for _ in range(4)]
    Player.objects.update(created_at=clock.now() - timedelta(days=30))
    finish_event(start_event(players, entry_fee=400), players)
    Appearance.objects.update(exit="")
    Appearance.objects.filter(player__in=[p.id for p in players[-idlers:]]).update(exit="early")

    examination.examine_new_games()
    examination.examine_prizes()

    found = Finding.objects.filter(flag__kind="coins_passed")
    assert [str(each.player_id) for each in found] == [players[0].id] * is_flagged
