from django.db import models
from django.db.models import Q

from accounts.models import Player
from common import clock
from common.models import Internal
from games.play.models import Game

FAILURES_TO_GIVE_UP = 3


class GameReview(Internal):
    """A finished game's review. It has a `due_at` until it has its `findings`."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="review")
    # Null if it was only wanted as evidence.
    asked_by = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    asked_at = models.DateTimeField(default=clock.now)
    place_in_line = models.PositiveSmallIntegerField(help_text="The lowest goes first.")
    due_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    failures = models.PositiveIntegerField(default=0)
    findings = models.BinaryField(null=True, help_text="Compressed JSON.")

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="reviews_due"),
            models.Index(
                fields=["place_in_line", "due_at"],
                condition=Q(due_at__isnull=False),
                name="reviews_in_line",
            ),
            models.Index(fields=["asked_by", "asked_at"], name="reviews_by_asker"),
        ]


class ReviewedSeat(Internal):
    """How a person did in a reviewed ranked or tournament game, for their profile."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    accuracy = models.PositiveSmallIntegerField()
    luck = models.FloatField()
    lost = models.FloatField()

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["player", "game"], name="one_reviewed_seat_to_a_game")
        ]
