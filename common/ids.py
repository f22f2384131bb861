import secrets
from datetime import UTC, datetime
from uuid import UUID

from common import clock


def new_id() -> UUID:
    """A version 7 UUID: 74 random bits behind the time, so ids sort by age yet cannot be guessed.

    Live rows then share the last few pages of every index, however large the table. Libraries
    spend most of those bits on a counter, which would make one id give away the next.
    """
    milliseconds = int(clock.now().timestamp() * 1000)
    random_bits = secrets.randbits(12) << 64 | secrets.randbits(62)
    return UUID(int=milliseconds << 80 | 7 << 76 | 2 << 62 | random_bits)


def first_id_at(moment: datetime) -> UUID:
    """No id made at this moment or later is smaller, so a key's index also orders by time."""
    return UUID(int=max(0, int(moment.timestamp() * 1000)) << 80)


def time_of(made: UUID) -> datetime:
    return datetime.fromtimestamp((made.int >> 80) / 1000, UTC)
