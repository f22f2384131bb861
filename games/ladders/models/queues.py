"""Who is waiting, and the games that matching made."""

from collections.abc import Mapping

from django.db import models
from django.db.models import Q

from accounts.models import Player
from common import clock
from common.models import Internal
from games.ladders.models.ladders import Ladder
from games.play.models import Game


class Match(Internal):
    """A game that a ladder made."""

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="match")
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+", db_index=False)
    voided_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.game_id)


class Wait(Internal):
    """How long a player queued for a match."""

    match = models.ForeignKey(Match, models.PROTECT, related_name="+", db_index=False)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    seconds = models.FloatField()
    rating_gap = models.PositiveIntegerField()  # Between the table's highest and lowest.
    matched_at = models.DateTimeField(db_index=True)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["ladder", "-id"], name="waits_by_ladder"),
            models.Index(fields=["player", "-id"], name="waits_by_player"),
        ]


class Ticket(Internal):
    """A player's one place in the queues. It stays, matched, until their game is over.

    `ladder` is the one that they asked for first, until another gives them a match.
    """

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="ticket")
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="tickets", db_index=False)
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+", db_index=False)
    rating = models.IntegerField()
    deviation = models.PositiveIntegerField()
    also = models.JSONField(default=list)  # For each other ladder: slug, rating and deviation.
    cpu_after_seconds = models.PositiveIntegerField(null=True)
    last_opponents = models.JSONField(default=list)
    goes_first = models.BooleanField(default=False)  # Somebody else failed their ready check.
    saw_outage = models.BooleanField(default=False)  # So a failed ready check is excused.
    queued_at = models.DateTimeField(default=clock.now)
    seen_at = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(
                fields=["ladder", "queued_at"], condition=Q(match=None), name="tickets_searching"
            )
        ]

    @property
    def searches(self) -> dict[str, tuple[int, int]]:
        """The player's rating and deviation on each of the ticket's ladders, by slug."""
        others = {slug: (rating, deviation) for slug, rating, deviation in self.also}
        return {self.ladder.slug: (self.rating, self.deviation), **others}

    def search_on(self, searches: Mapping[str, tuple[int, int]], *, first: Ladder) -> None:
        self.ladder = first
        self.rating, self.deviation = searches[first.slug]
        self.also = [[slug, *own] for slug, own in searches.items() if slug != first.slug]


class QuickGame(Internal):
    """A game of quick play, for as long as it has an empty seat."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    ruleset = models.CharField(max_length=10)
    seats = models.PositiveSmallIntegerField()
    turn_seconds = models.PositiveIntegerField()
    wants_cpus = models.BooleanField()
    due_at = models.DateTimeField(db_index=True)  # When CPUs fill it, or else when it is given up.

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["ruleset", "seats", "turn_seconds"], name="quick_games_by_terms")
        ]


class Cooldown(Internal):
    """A player's recent failed ready checks, and when they may queue again."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    misses = models.PositiveIntegerField()
    until = models.DateTimeField()
