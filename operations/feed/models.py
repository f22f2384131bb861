import secrets

from django.db import models

from common.models import Internal


def new_epoch() -> str:
    return secrets.token_hex(4)


class Written(Internal):
    uuid = models.UUIDField()
    type = models.CharField(max_length=40)
    at = models.DateTimeField()
    json = models.TextField()  # The whole event, as it is served.

    class Meta(Internal.Meta):
        abstract = True


class Pending(Written):
    """An event as its cause wrote it. It has no place in the feed until it has committed."""


class Event(Written):
    """An event in its place. Positions have no gaps, and become visible in their order."""

    position = models.BigIntegerField(primary_key=True)

    class Meta:
        default_permissions = ["view"]
        permissions = [("read_players_and_games", "Can read what a key's `read` scope can")]
        indexes = [
            models.Index(fields=["type", "position"], name="feed_by_type"),
            models.Index(fields=["at"], name="feed_by_time"),
        ]


class Head(Internal):
    """One row, with the latest position. Only those who number events lock it."""

    position = models.BigIntegerField(default=0)
    epoch = models.CharField(max_length=8, default=new_epoch)  # Each restore begins another.
