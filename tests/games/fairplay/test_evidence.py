from datetime import timedelta
from random import Random

import pytest

from accounts.models import Player
from common import clock
from common.admin import url_of
from common.ids import new_id
from games.fairplay import verdicts
from games.fairplay.evidence import examination, history
from games.fairplay.models import Appearance, Flag
from games.play.models import Game
from tests.fixtures.staff import appoint
from tests.games.fairplay.events import finish_event, start_event
from tests.games.ladders import ranked

pytestmark = pytest.mark.embedded_only  # The demo raises each kind of flag on PostgreSQL.


@pytest.fixture
def people(db):
    names = [f"person {number}" for number in range(40)]
    return Player.objects.bulk_create(Player(name=name, name_key=name) for name in names)


def sit(tables, *, exits=("", ""), rating=1500):
    """Notes games between these pairs, each won by the first."""
    games = Game.objects.bulk_create(Game(id=new_id(), version=0, snapshot=b"") for _ in tables)
    Appearance.objects.bulk_create(
        Appearance(game=game, player=player, place=place, exit=how, ladder="x", rating=rating)
        for game, table in zip(games, tables, strict=True)
        for place, (player, how) in enumerate(zip(table, exits, strict=True), 1)
    )
    return {game.id for game in games}


def by_lot(people, games, seed=0):
    rng = Random(seed)
    return [rng.sample(people, 2) for _ in range(games)]


def in_a_circle(ring):
    return list(zip(ring, ring[1:] + ring[:1], strict=True))


def flags():
    examination.examine_new_games()
    examination.examine_prizes()
    return [(f.kind, set(f.players.all())) for f in Flag.objects.filter(status="open")]


def test_three_who_keep_meeting_in_a_crowd_are_one_flag_with_their_games(people):
    ring = people[:3]
    sit(by_lot(people[3:], 100))
    games = sit(in_a_circle(ring) * 7)

    assert flags() == [("shared_tables", set(ring))]
    findings = Flag.objects.get().findings.all()
    assert set(findings.values_list("games", flat=True)) == games
    # 14 seats faced, and the other holds 14 of the 228 seats that were not one's own.
    assert {str(f).partition(" shared ")[2] for f in findings} == {
        "7 tables on x. The queue explains about 0.9."
    }


@pytest.mark.parametrize("crowd", [2, 4, 12, 40])
def test_pairing_by_lot_raises_nothing_however_small_the_crowd(people, crowd):
    sit(by_lot(people[:crowd], 300, seed=crowd))
    assert flags() == []


def test_the_best_few_meet_often_because_nobody_else_is_near(people):
    sit(by_lot(people[3:], 100))
    sit(in_a_circle(people[:3]) * 7, rating=2100)
    assert flags() == []


def test_after_a_verdict_only_new_games_raise_the_matter_again(people):
    pair = people[:2]
    sit(by_lot(people[2:], 100) + [pair[::-1]] + [pair] * 6)
    flags()
    verdicts.close(Flag.objects.get(), staff=appoint("moderator"), upheld=False, reason="Friends.")

    sit([pair] * 5)
    assert flags() == []
    sit([pair])
    assert flags() == [("shared_tables", set(pair))]


def test_forfeits_that_go_one_way_in_real_games(ada, bob, admin_as):
    games = [ranked.play(ada, bob) for _ in range(4)]
    assert flags() == []

    games.append(ranked.play(ada, bob))

    assert [kind for kind, _ in flags()] == ["one_way_forfeits"]
    assert set(Appearance.objects.values_list("ladder", flat=True)) == {"rivals"}
    page = admin_as("moderator").read(url_of(Flag.objects.get()))
    assert "bob resigned or timed out in 5 of 5 games with ada, who did so in 0." in page
    assert all(url_of(Game, game_id) in page for game_id in games)


def test_forfeits_that_go_both_ways_are_ordinary(people):
    sit([people[:2]] * 6 + [people[1::-1]] * 4, exits=("", "left"))
    assert flags() == []


@pytest.mark.parametrize(
    ("leaving", "kind"), [("early", "one_way_forfeits"), ("left", "feeding"), ("", "feeding")]
)
def test_many_accounts_that_each_lose_once(people, leaving, kind):
    sit([(people[0], giver) for giver in people[1:9]], exits=("", leaving))
    assert flags() == [(kind, {people[0]})]


def test_beating_those_who_win_elsewhere_is_ordinary(people):
    sit(in_a_circle(people[1:9]) + [(people[0], other) for other in people[1:9]])
    assert flags() == []


@pytest.mark.parametrize(("feeders", "is_flagged"), [(2, True), (6, False)])
def test_among_other_games_it_takes_feeders_who_come_back(people, feeders, is_flagged):
    for game in range(6):
        sit([(people[0], people[1 + game % feeders]), (people[10 + game], people[0])])
    assert flags() == [("feeding", {people[0]})] * is_flagged


@pytest.mark.parametrize(("veterans", "is_flagged"), [(1, True), (2, False)])
def test_a_prize_that_new_accounts_paid_for(api, veterans, is_flagged):
    entrants = [api.player() for _ in range(4)]
    old = Player.objects.filter(pk__in=[entrant.id for entrant in entrants[:veterans]])
    old.update(created_at=clock.now() - timedelta(days=8))
    tournament = start_event(entrants, entry_fee=100)
    final = finish_event(tournament, entrants)

    assert flags() == [("new_money", {Player.objects.get(pk=entrants[0].id)})] * is_flagged
    if is_flagged:
        (finding,) = Flag.objects.get(tournament=tournament).findings.all()
        assert "3 accounts under 7 days old paid 300 of the pool of 400" in str(finding)
        assert finding.games.filter(pk=final).exists()


def test_old_games_stop_counting(people, workers):
    sit([people[:2]] * 4, exits=("", "left"))
    flags()
    workers.wait(history.WINDOW.total_seconds() + 1)
    workers.sweep("forget_old_appearances")

    sit([people[:2]], exits=("", "left"))
    assert flags() == []
