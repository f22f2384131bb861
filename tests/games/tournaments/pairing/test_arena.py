import pytest

from games.tournaments.pairing import Match, Sheet, Waiter, pair_arena, rank_arena, scored

ME = 1
# My place and theirs, and whether the loser left early. None is a no-show.
RESULTS = {
    "win": (1, 2, False),
    "draw": (1, 1, False),
    "loss": (2, 1, False),
    "gift": (1, 2, True),
    "quit": (2, 1, True),
    "alone": (1, None, False),
    "absent": (None, 1, False),
}


def points_for(results, opponents=range(2, 100)):
    sheet, made = Sheet(), []
    for name, other in zip(results.split(), opponents, strict=False):
        own, theirs, was_left_early = RESULTS[name]
        places = {who: place for who, place in ((ME, own), (other, theirs)) if place}
        match = Match(1, 1, (ME, other)).with_result(places)
        before, sheet = sheet, scored(sheet, ME, match, was_left_early=was_left_early)
        made.append(sheet.points - before.points)
    return made


@pytest.mark.parametrize(
    ("results", "points"),
    [
        ("win win win win draw win", [2, 2, 4, 4, 2, 2]),
        ("win win loss win", [2, 2, 0, 2]),
        ("gift alone gift win", [1, 1, 1, 2]),
        ("win win gift win", [2, 2, 1, 4]),
        ("win win quit win absent", [2, 2, -1, 2, -1]),
        ("quit absent win", [0, 0, 2]),
    ],
)
def test_points(results, points):
    assert points_for(results) == points


def test_one_opponent_can_hand_over_one_point():
    assert points_for("gift gift alone win", opponents=[2] * 4) == [1, 0, 0, 2]


def pairs(*waiters, has_others=True):
    found = pair_arena([Waiter(*each) for each in waiters], has_others=has_others)
    return sorted(map(sorted, found))


def test_the_closest_in_points_meet_and_any_two_do_before_long():
    field = [(player, Sheet(points), 0) for player, points in enumerate([0, 30, 2, 28, 90])]

    assert pairs(*field) == [[0, 2], [1, 3]]
    assert pairs((1, Sheet(0), 5), (2, Sheet(90), 0)) == [[1, 2]]


def test_a_rematch_waits_for_someone_else_unless_there_is_nobody():
    def just_met(seconds):
        return (1, Sheet(last_opponent=2), seconds), (2, Sheet(last_opponent=1), seconds)

    assert pairs(*just_met(0)) == []
    assert pairs(*just_met(5)) == pairs(*just_met(0), has_others=False) == [[1, 2]]


def test_only_those_who_stayed_at_a_game_contend():
    sheets = {1: Sheet(), 2: Sheet(games=1), 3: Sheet(9, games=3), 4: Sheet(2, games=1)}

    rows = rank_arena(sheets | {5: sheets[4]}, disqualified={3})

    assert [(row.player, row.rank, row.contending) for row in rows] == [
        (4, 1, True),
        (5, 1, True),
        (2, 3, True),
        (1, 4, False),
        (3, 5, False),
    ]
