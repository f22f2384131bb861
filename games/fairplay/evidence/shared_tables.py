"""Players who meet far more often than the queue explains."""

import math
from collections.abc import Iterator
from uuid import UUID

from games.fairplay.evidence.flags import Suspicion
from games.fairplay.evidence.history import Archive, Sitting, by_opponent
from games.fairplay.models import Appearance, Flag

FEWEST_MEETINGS = 6
TIMES_EXPECTED = 3
LONGEST_ODDS = 0.001
# Near either end of a ladder the same few keep meeting, as a small part of their many games.
SMALL_PART = 0.5
LONGEST_ODDS_FOR_A_SMALL_PART = 1e-7
# The queue seats the closest first, so a pair's crowd is those within this of their ratings.
RATING_REACH = 50
# Two who hardly play apart may have sunk together, out of everyone else's reach.
NEARLY_ALL, RATING_REACH_OF_INSEPARABLES = 0.9, 300


def suspicions(player_id: UUID, sittings: list[Sitting], archive: Archive) -> Iterator[Suspicion]:
    for ladder in {own.ladder for own, _ in sittings if own.ladder}:
        there = [sitting for sitting in sittings if sitting.own.ladder == ladder]
        for other_id, meetings in by_opponent(there).items():
            if len(meetings) < FEWEST_MEETINGS:
                continue
            expected = _expected_meetings(there, meetings, archive)
            is_small_part = len(meetings) < SMALL_PART * len(there)
            odds = LONGEST_ODDS_FOR_A_SMALL_PART if is_small_part else LONGEST_ODDS
            if _is_unexplained(len(meetings), expected, odds):
                first, second = sorted([player_id, other_id])
                yield Suspicion(
                    Flag.Kind.SHARED_TABLES,
                    first,
                    second,
                    about=ladder,
                    text=f"{{player}} and {{other}} shared {len(meetings)} tables on {ladder}. "
                    f"The queue explains about {expected:.1f}.",
                    games=[own.game_id for own, _ in meetings],
                    fresh_games_needed=FEWEST_MEETINGS,
                )


def _expected_meetings(
    sittings: list[Sitting], meetings: list[tuple[Appearance, Appearance]], archive: Archive
) -> float:
    """If each seat facing the player were drawn by lot from all the seats taken in their crowd."""
    own, other = meetings[0]
    ratings = [seat.rating for pair in meetings for seat in pair if seat.rating is not None]
    are_inseparable = len(meetings) >= NEARLY_ALL * len(sittings)
    reach = RATING_REACH_OF_INSEPARABLES if are_inseparable else RATING_REACH
    low, high = min(ratings) - reach, max(ratings) + reach
    seats_in_crowd, seats_of_other = archive.seats_in_band(
        own.ladder, (low, high), without=own.player_id, of=other.player_id
    )
    seats_faced = sum(len(others) for _, others in sittings)
    return seats_faced * seats_of_other / seats_in_crowd


def _is_unexplained(meetings: int, expected: float, odds: float) -> bool:
    if meetings < TIMES_EXPECTED * expected:
        return False
    # The Poisson chance of fewer meetings, term by term.
    term = fewer = math.exp(-expected)
    for count in range(1, meetings):
        term *= expected / count
        fewer += term
    return 1 - fewer < odds
