from django.db import models

from common.models import Internal
from games.play.models import Game


class Listing(Internal):
    """A ranked or tournament game, from when it is made until it is settled."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    rating = models.IntegerField()

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["-rating", "game"], name="listings_best_first")]
