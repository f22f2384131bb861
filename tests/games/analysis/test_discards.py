from uuid import UUID

import pytest

from games.analysis.working import whole_record_of
from games.play import store
from games.review.reviewing import review_game
from tests.games.play.small_games import DRAW, discard

pytestmark = pytest.mark.embedded_only


@pytest.mark.parametrize(("card", "fits"), [("7S", True), ("KD", False)])
def test_a_discard_is_compared_with_the_hand_that_could_take_it(ada, bob, card, fits):
    position = {"hands": [["7S", "KD", "2H"], ["8S", "9S", "4C"]], "stock": ["QC", "3D", "5D"]}
    view = ada.start_game("classic", bob, position=position)
    ada.move(ada.move(view, DRAW)["game"], discard(card))
    bob.resign(view["id"])

    (found,) = review_game(whole_record_of(store.load_game(UUID(view["id"])))).discards

    assert (found.seat, found.to, found.fits, found.share_fitting) == (0, 1, fits, 0.25)
