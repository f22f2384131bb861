"""Wins over accounts that seem to exist only to lose, however they go about it."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from games.fairplay.evidence.flags import Suspicion
from games.fairplay.evidence.history import Archive, Sitting, by_opponent
from games.fairplay.models import Flag

FEWEST_WINS = 5
LATEST_GAMES = 20
# Beginners lose and leave too, but they seldom come back to lose to the same player. So a win
# weighs one, or two if it is not the first over that account.
WEIGHT_NEEDED = 7
# A token win does not clear an account that mostly plays in order to lose to one player.
FEWEST_LOSSES = 2
LOSING_SHARE = 0.5
TOKEN_WINS = 1


def suspicions(player_id: UUID, sittings: list[Sitting], archive: Archive) -> Iterator[Suspicion]:
    latest = sittings[:LATEST_GAMES]
    wins = [sitting for sitting in latest if sitting.own.place == 1]
    if len(wins) < FEWEST_WINS:
        return
    beaten = {other.player_id for _, others in wins for other in others}
    doubtful = (beaten - archive.who_won(beaten)) | _devoted(sittings, archive)

    fed, weight = [], 0
    losses: Counter[UUID] = Counter()
    for own, others in wins:
        feeders = [other.player_id for other in others if other.player_id in doubtful]
        if 2 * len(feeders) > len(others):
            fed.append(own.game_id)
            weight += 2 if any(losses[feeder] for feeder in feeders) else 1
            losses.update(feeders)

    is_streak = fed[:FEWEST_WINS] == [own.game_id for own, _ in latest[:FEWEST_WINS]]
    if len(fed) >= FEWEST_WINS and (is_streak or weight >= WEIGHT_NEEDED):
        yield Suspicion(
            Flag.Kind.FEEDING,
            player_id,
            None,
            about="",
            text=f"{{player}} won {len(fed)} of their latest {len(latest)} games against "
            f"accounts that had beaten nobody, or mostly lost to them: {len(losses)} in all.",
            games=fed,
            fresh_games_needed=FEWEST_WINS,
        )


def _devoted(sittings: list[Sitting], archive: Archive) -> set[UUID]:
    """The opponents whose games are largely losses to this player. One alone is a weaker friend."""
    losses = {}
    for other_id, meetings in by_opponent(sittings).items():
        lost = sum(own.place == 1 < other.place for own, other in meetings)
        if lost >= FEWEST_LOSSES and sum(other.place == 1 for _, other in meetings) <= TOKEN_WINS:
            losses[other_id] = lost
    played = archive.games_played(losses) if losses else {}
    devoted = {pk for pk, games in played.items() if losses[pk] >= LOSING_SHARE * games}
    return devoted if len(devoted) > 1 else set()
