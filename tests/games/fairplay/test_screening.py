"""The evidence that comes from reviews. `python -m benchmarks.cheats` measures it on real play."""

from uuid import UUID, uuid4

import pytest

from common.admin import url_of
from games.analysis import working
from games.analysis.models import GameReview
from games.fairplay.evidence import flags
from games.fairplay.models import Flag, Screening
from games.fairplay.screening import screenings
from games.fairplay.screening.patterns import ReviewedGame, patterns_around
from games.ladders.boards import rewards, seasons
from games.ladders.models import Season
from games.ladders.selectors import season_of
from games.play import interventions
from games.play.models import Game
from games.play.workers import settlement
from games.review import ChoiceEvidence, Findings, Review, SeatReview
from games.review.findings import DiscardEvidence
from games.tournaments.admin.controls import SignOff
from tests.games.fairplay.events import finish_event, start_event
from tests.games.ladders import ranked

ONE, TWO = UUID(int=1), UUID(int=2)


def findings(losses=(), *, matching=0, fitting=0, could_win=False, first_turn=3, seats=(0,)):
    """Those seats each made a close play for each loss, and discarded to the other."""
    turns = [(seat, at, lost) for seat in seats for at, lost in enumerate(losses)]
    return Findings(
        Review((SeatReview(90, 0.1, sum(losses)),) * 2, (), ()),
        tuple(
            ChoiceEvidence(
                *(1, first_turn + at, seat, "play", lost, False, ("hard",) * (at < matching)),
                could_win=could_win,
            )
            for seat, at, lost in turns
        ),
        tuple(
            DiscardEvidence(1, first_turn + at, seat, 1 - seat, at < fitting, 0.2)
            for seat, at, _ in turns
        ),
    )


def games(count, *losses, other=TWO, places=(2, 1), **counts):
    found = findings(losses, **counts)
    return [ReviewedGame(uuid4(), (ONE, other), places, found) for _ in range(count)]


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("played", "kinds"),
    [
        (games(12, *[0.02] * 4, fitting=2), ["fed_discards"]),
        (games(20, *[0.02] * 4, fitting=1), []),
        (games(12, *[0] * 4, fitting=2), []),
        (games(1, *[0.02] * 40, fitting=40) + games(9, 0.02), []),
        (games(7, 0.02, fitting=1), ["fed_discards"]),
        (games(20, 0.02, fitting=1, first_turn=2), []),
        (games(6, 0.1, could_win=True) + games(14, 0.1), ["thrown_games"]),
        (games(6, 0.1, could_win=True) + games(3, 0, could_win=True, places=(1, 2)), []),
        (games(6, 0.1, could_win=True) + games(3, 0.1, could_win=True, other=None), []),
        (games(5, 0.3, 0.3), ["thrown_games"]),
        (games(5, 0.3, 0.3, places=(1, 2)), []),
        (games(5, 0.3, 0.3) + games(10, 0.3, 0.3, other=None), []),
        (games(5, 0.2, 0.2, 0.2), []),
        (games(10, *[0] * 7, matching=7), ["matches_cpu"]),
        (games(5, *[0] * 7, matching=7), []),
        (games(20, *[0] * 100, matching=92), []),
        (games(4, *[0] * 100, matching=100), []),
    ],
)
def test_the_patterns_and_what_falls_short_of_them(played, kinds):
    assert [found.kind for found in patterns_around(ONE, played)] == kinds


@pytest.mark.embedded_only
def test_whoever_gained_is_screened_for_what_others_did():
    (found,) = patterns_around(TWO, games(12, *[0.02] * 4, fitting=2))

    assert (found.player, found.other, len(found.games)) == (ONE, TWO, 12)


@pytest.fixture
def copiers(api, ada, monkeypatch):
    """Ada's five ranked games, whose reviews will say that both seats copied the CPU."""
    copied = findings([0] * 20, matching=20, seats=(0, 1))
    monkeypatch.setattr(working, "review_apart", lambda record, report: copied)
    played = []
    for _ in range(5):
        played.append(UUID(ranked.deal(ada, api.player(), slug="classic")))
        interventions.end_now(played[-1:])
        settlement.settle(played[-1])
    return played


def flag_for_stalling(player, game_ids):
    stalled = flags.Suspicion(Flag.Kind.STALLING, UUID(player.id), None, "", "", game_ids, 1)
    flags.raise_flag(stalled)


def test_a_flagged_players_games_are_reviewed_as_evidence(ada, copiers, workers, admin_as):
    flag_for_stalling(ada, copiers)
    for _ in range(2):
        workers.sweep("screen_players")
        workers.sweep("review_games")

    moderator = admin_as("moderator")
    page = moderator.read(url_of(Flag.objects.get(kind="choices", players=ada.id)))
    assert "ada chose as the hard CPU would in 100 of 100 close choices, over 5 games." in page
    assert "Close choices" in moderator.read(url_of(Game(pk=copiers[0])))
    assert not Screening.objects.exists()


def test_a_voided_game_is_no_evidence(api, ada, copiers, workers):
    api.staff().post(f"/games/{copiers[0]}/void", {"reason": "Testing"})
    flag_for_stalling(ada, copiers)

    workers.sweep("screen_players")

    assert not GameReview.objects.exists()
    assert not Screening.objects.exists()


@pytest.fixture
def closing(ada, copiers):
    season = season_of("classic")
    season.standings.filter(player=ada.id).update(is_listed=True)
    seasons.close_early(season, actor_id=None, reason="Test")
    rewards.pay_due_rewards()
    assert Season.objects.get(pk=season.pk).status == Season.Status.PAYING
    return season


def test_a_season_reward_waits_for_the_reviews_and_is_then_held(ada, closing, workers):
    workers.sweep("review_games")
    rewards.pay_due_rewards()

    assert [str(row.player_id) for row in rewards.held_rewards()] == [ada.id]


def test_it_does_not_wait_for_ever(ada, closing, workers):
    workers.wait(screenings.LONGEST_WAIT_FOR_REWARDS.seconds + 1)
    rewards.pay_due_rewards()

    assert closing.standings.get(player=ada.id).reward > 0
    assert Screening.objects.filter(player=ada.id).exists()


def test_a_tournaments_prize_winners_are_screened(api):
    entrants = [api.player() for _ in range(2)]

    finish_event(start_event(entrants, entry_fee=100, prize_shares=[100]), entrants)

    assert [str(each.pk) for each in Screening.objects.all()] == [entrants[0].id]


@pytest.mark.embedded_only
def test_so_are_the_winners_of_an_item(api, staff_with):
    entrants = [api.player() for _ in range(2)]
    tournament, prize = start_event(entrants), {"item": "champion", "reason": "A draw"}
    staff_with("support").post(f"/tournaments/{tournament.id}/prize-items", prize)

    finish_event(tournament, entrants)

    assert [str(each.pk) for each in Screening.objects.all()] == [entrants[0].id]


@pytest.mark.embedded_only
def test_whoever_signs_prizes_off_is_told_of_the_screening_and_its_flags(api, workers, admin_as):
    entrants, administrator = [api.player() for _ in range(2)], admin_as("administrator")
    tournament = start_event(entrants, entry_fee=100, prizes_need_sign_off=True)
    game_id = finish_event(tournament, entrants)

    def warnings():
        page = administrator.read(SignOff.url(tournament))
        return [words for words in ("still being screened", "open fair-play flag") if words in page]

    assert warnings() == ["still being screened"]
    flag_for_stalling(entrants[1], [game_id])
    workers.sweep("screen_players")
    assert warnings() == []
    flag_for_stalling(entrants[0], [game_id])
    workers.sweep("screen_players")
    assert warnings() == ["open fair-play flag"]
