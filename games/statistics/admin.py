from collections.abc import Iterator

from django.http import HttpRequest

from accounts.models import Player
from common.admin import Grid, section
from games.statistics.selectors import stats_of

COLUMNS = {
    "Games": "games",
    "Won": "wins",
    "Drawn": "draws",
    "Lost": "losses",
    "Streak": "streak",
    "Best streak": "best_streak",
    "Best round": "best_round",
    "Went out": "times_gone_out",
    "Turns to go out": "turns_to_go_out",
}


@section(Player, permission="accounts.view_player", order=12)
def statistics(request: HttpRequest, player: Player) -> Iterator[Grid]:
    rows = [
        [stats.ruleset.capitalize(), *(getattr(stats, field) for field in COLUMNS.values())]
        for stats in stats_of(player.id, player.id)
        if stats.games
    ]
    if rows:
        yield Grid(["Rule set", *COLUMNS], rows, "Statistics")
