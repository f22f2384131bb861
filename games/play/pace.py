"""How long turns may be, and what follows when they are long."""

from datetime import timedelta

USUAL_TURN_SECONDS = 45
LONGEST_DEMO_TURN_SECONDS = 600
LONGEST_TURN_SECONDS = 604_800
# With turns this long, nobody is expected to wait at the table.
SHORTEST_CORRESPONDENCE_TURN = timedelta(hours=1)
LEAST_TIME_TO_JOIN = timedelta(minutes=10)
LONGEST_WARNING = timedelta(days=1)


def is_correspondence(turn_seconds: int | None) -> bool:
    return timedelta(seconds=turn_seconds or 0) >= SHORTEST_CORRESPONDENCE_TURN


def time_to_join(turn_seconds: int | None) -> timedelta:
    """How long an invitation or an open seat lasts."""
    return max(LEAST_TIME_TO_JOIN, timedelta(seconds=turn_seconds or 0))


def warning(turn: timedelta) -> timedelta:
    """How long before a deadline its reminder comes."""
    return min(turn / 4, LONGEST_WARNING)
