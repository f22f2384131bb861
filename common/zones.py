"""Times that staff give on the clocks of a zone."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from common.refusals import InvalidRequest
from common.wording import say

YEARS = range(2000, 3000)
UNKNOWN_ZONE = "Give an IANA time zone, such as America/New_York or UTC."


@cache
def time_zones() -> list[str]:
    # "localtime" is a host's link to its own zone, and may mean another on the next host.
    return sorted(available_timezones() - {"localtime", "Factory"})


def moment_in(time_zone: str, at: datetime, *, field: str) -> datetime:
    """In UTC. A time with no offset is read on the zone's clocks, which must show it just once."""
    if time_zone not in time_zones():
        raise InvalidRequest(UNKNOWN_ZONE, field="/time_zone")
    if at.year not in YEARS:
        raise InvalidRequest("Give a time between the years 2000 and 2999.", field=field)
    if at.tzinfo:
        return at.astimezone(UTC)
    first, second = (
        at.replace(tzinfo=ZoneInfo(time_zone), fold=fold).astimezone(UTC) for fold in (0, 1)
    )
    if first != second:
        changing = (
            "The clocks of {zone} show this time twice that night. Give another."
            if first < second
            else "The clocks of {zone} skip this time that night. Give another."
        )
        raise InvalidRequest(say(changing, zone=time_zone), field=field)
    return first


def on_clocks_of(time_zone: str, at: datetime) -> str:
    return f"{at.astimezone(ZoneInfo(time_zone)):%a %d %b %Y, %H:%M} {time_zone}"
