from datetime import timedelta

from common import clock


def in_hours(hours):
    return (clock.now() + timedelta(hours=hours)).isoformat()


def promote(staff, *, starts=0, ends=48, expect=201, **terms):
    """`starts` and `ends` are in hours from now."""
    body = {"name": "Weekend", "starts_at": in_hours(starts), "ends_at": in_hours(ends)}
    return staff.post("/promotions", body | terms, expect=expect)
