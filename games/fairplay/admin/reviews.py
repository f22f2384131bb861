"""A reviewed game's figures, on its page."""

from collections.abc import Iterator

from django.http import HttpRequest

from common.admin import Grid, section
from games.analysis.selectors import findings_of
from games.fairplay import replay
from games.play import store
from games.play.models import Game
from games.review import Findings

_COLUMNS = ["Player", "Accuracy", "Luck", "Given away", "Close choices", "As hard", "As expert"]


@section(Game, permission="fairplay.view_flag", order=15)
def review(request: HttpRequest, game: Game) -> Iterator[object]:
    if findings := findings_of([game.pk]).get(game.pk):
        names = replay.seat_names(store.decode_game(game.snapshot))
        rows = [[name, *_figures(findings, seat)] for seat, name in enumerate(names)]
        yield Grid([*_COLUMNS, "Discards that fitted"], rows, title="Review")


def _figures(findings: Findings, seat: int) -> list[object]:
    own = findings.review.seats[seat]
    close = [one for one in findings.evidence if one.seat == seat and not one.obvious]
    discards = [one for one in findings.discards if one.seat == seat]
    fitted = sum(one.fits for one in discards)
    by_chance = sum(one.share_fitting for one in discards)
    return [
        own.accuracy,
        f"{own.luck:+.0%}",
        f"{own.lost:.0%}",
        len(close),
        *(sum(level in one.matched for one in close) for level in ("hard", "expert")),
        f"{fitted}, against {by_chance:.1f} by chance",
    ]
