from django.db import models
from django.db.models import Q

from accounts.models import Player
from common.models import Internal

NO_APP = ""
# For a figure that cannot be added up over apps.
EVERY_APP = "*"


class Figure(Internal):
    """One number about one UTC day and one client app. A zero has no row."""

    pk = models.CompositePrimaryKey("measure", "day", "app", "detail")
    measure = models.CharField(max_length=20)
    day = models.DateField()
    app = models.CharField(max_length=100)
    detail = models.CharField(max_length=200)
    value = models.BigIntegerField()


class Journey(Internal):
    """How far a player has come. Staff have none."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="journey")
    app = models.CharField(max_length=100)  # Of their oldest sign-in, when they were first counted.
    joined = models.DateField(db_index=True)
    last_active = models.DateField(null=True, db_index=True)  # Among the days that are final.
    played = models.BooleanField(default=False)
    registered = models.BooleanField(default=False)
    ranked = models.BooleanField(default=False)
    paid = models.BooleanField(default=False)
    # Then the funnel of the day on which they joined must be counted again.
    has_changed = models.BooleanField(default=True)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["joined"], condition=Q(has_changed=True), name="journeys_changed")
        ]


class Progress(Internal):
    """One row: the first day that is not yet final, and when the figures last reached today."""

    open_day = models.DateField()
    counted_at = models.DateTimeField(null=True)
