from django.db import models

from common.models import Internal


class Process(Internal):
    """An API process that has listeners. If it dies, they all stop counting at `alive_until`."""

    id = models.UUIDField(primary_key=True)
    alive_until = models.DateTimeField()


class Presence(Internal):
    """Written only when a player comes or goes, so staying connected costs nothing."""

    pk = models.CompositePrimaryKey("player", "process")
    player = models.UUIDField()
    process = models.ForeignKey(Process, models.CASCADE, related_name="+")


class Crowd(Internal):
    """How many spectators one process has at one game."""

    pk = models.CompositePrimaryKey("game", "process")
    game = models.UUIDField()
    process = models.ForeignKey(Process, models.CASCADE, related_name="+")
    spectators = models.PositiveIntegerField()
