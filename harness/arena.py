"""An arena's points worked out afresh from its games, by the published rules and no shared code."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from harness.client import Json

LAST_EARLY_TURN = 8


def miscounts(
    standings: Sequence[Json], tables: Sequence[Json], views: Mapping[str, Json]
) -> Iterator[str]:
    """A sentence for each line of the standings that the games, given by id, do not bear out."""
    points, has_played = _recount(tables, views)
    merits = [(row["player"]["id"] in has_played, points[row["player"]["id"]]) for row in standings]
    for row, merit in zip(standings, merits, strict=True):
        due = merit[1], 1 + sum(other > merit for other in merits)
        if (shown := (row["points"], row["rank"])) != due:
            yield f"{row['player']['name']} has the points and rank {shown}, and should have {due}."


def _recount(tables: Sequence[Json], views: Mapping[str, Json]) -> tuple[Counter[str], set[str]]:
    points, streaks = Counter[str](), Counter[str]()
    has_played, gifts = set(), set()
    for table in tables:
        view = views[table["games"][0]]
        one, other = (seat["player"]["id"] for seat in view["seats"])
        if view["result"] is None:
            quitters, place = {one, other}, {}
        else:
            is_early = view["round"] == 1 and view["turn"] <= LAST_EARLY_TURN
            quitters = {seat["player"]["id"] for seat in view["seats"] if is_early and seat["left"]}
            place = dict(zip((one, other), view["result"]["places"], strict=True))
        has_played |= {one, other} - quitters
        for player, opponent in ((one, other), (other, one)):
            if player in quitters:
                points[player], streaks[player] = max(0, points[player] - 1), 0
            elif quitters:
                points[player] += (opponent, player) not in gifts
                gifts.add((opponent, player))
            else:
                made = (place[player] < place[opponent]) + (place[player] <= place[opponent])
                points[player] += made * (2 if streaks[player] >= 2 else 1)
                streaks[player] = streaks[player] + 1 if made == 2 else 0
    return points, has_played
