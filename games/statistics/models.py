from django.db import models

from accounts.models import Player
from common.models import Internal
from games.play.models import Game


class Totals(Internal):
    """The `Figures` of a player's whole record in one rule set."""

    pk = models.CompositePrimaryKey("player", "ruleset")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    ruleset = models.CharField(max_length=10)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    opening_streak = models.PositiveIntegerField(default=0)  # The wins that it begins with.
    streak = models.PositiveIntegerField(default=0)  # The wins that it ends with.
    best_streak = models.PositiveIntegerField(default=0)
    best_round = models.IntegerField(null=True)
    times_gone_out = models.PositiveIntegerField(default=0)
    turns_going_out = models.PositiveIntegerField(default=0)  # Their own, in all those rounds.


class Performance(Internal):
    """One player in one game. The totals are made again from these when a game is voided."""

    pk = models.CompositePrimaryKey("player", "game")
    # Unconstrained, which spares every settlement the look-ups. Neither is ever deleted.
    player = models.ForeignKey(
        Player, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    game = models.ForeignKey(
        Game, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    ruleset = models.CharField(max_length=10)
    at = models.DateTimeField()
    place = models.PositiveSmallIntegerField()
    is_shared = models.BooleanField()  # Another seat has the same place.
    best_round = models.IntegerField(null=True)
    times_gone_out = models.PositiveSmallIntegerField()
    turns_going_out = models.PositiveIntegerField()


class Rivalry(Internal):
    """How many of their games two players ended in one order. `first` has the lower id."""

    pk = models.CompositePrimaryKey("first", "second", "ruleset", "lead")
    first = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Player, models.CASCADE, related_name="+")
    ruleset = models.CharField(max_length=10)
    lead = models.SmallIntegerField()  # 1 if `first` placed higher, -1 if lower, 0 if level.
    games = models.IntegerField()


class Removal(Internal):
    """A voided game that is still counted."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")


class Backlog(Internal):
    """An upgraded server's one row, until it has counted the games settled before this one."""

    settled_at = models.DateTimeField()
    game = models.UUIDField()
