from django.db import models
from django.db.models import Q

from accounts.models import Player
from common.models import Internal
from games.play.models import Game
from games.tournaments.models.tournament import Tournament
from games.tournaments.pairing import Match


class Pairing(Internal):
    """One match of one round. Its lists are as in `pairing.Match`, and hold the ids of entries."""

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="pairings", db_index=False
    )
    round = models.IntegerField()
    number = models.IntegerField()
    players = models.JSONField()
    places = models.JSONField(null=True)
    absent = models.JSONField(default=list)
    score = models.JSONField(null=True, help_text="Points from the match's games, by player.")
    is_overridden = models.BooleanField(default=False)
    is_void = models.BooleanField(default=False, help_text="A correction has undone this table.")
    # Both are null until its players are free and its first game is made.
    opened_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "round", "number"],
                condition=Q(is_void=False),
                name="one_table_to_a_number",
            )
        ]
        indexes = [
            models.Index(
                fields=["tournament", "ends_at"],
                condition=Q(is_void=False, places__isnull=True),
                name="open_tables",
            )
        ]

    def __str__(self) -> str:
        return f"round {self.round}, table {self.number}"

    @property
    def match(self) -> Match:
        places = self.places and tuple(self.places)
        return Match(self.round, self.number, tuple(self.players), places, frozenset(self.absent))


class MatchGame(Internal):
    """A game of a match."""

    class State(models.TextChoices):
        PLAYING = "playing"
        COUNTED = "counted"
        VOID = "void"

    game = models.OneToOneField(Game, models.PROTECT, related_name="match_game")
    pairing = models.ForeignKey(Pairing, models.PROTECT, related_name="games")
    state = models.CharField(max_length=10, choices=State, default=State.PLAYING)
    places = models.JSONField(null=True, help_text="By the table's players; null for a no-show.")
    was_left_early = models.BooleanField(default=False)


class Nudge(Internal):
    """Asks a worker to look at a tournament, because a game has ended or a player must leave.

    Such news comes in transactions that hold a game's or a player's lock. Taking the tournament's
    after it could deadlock, so they leave one of these instead.
    """

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="nudges")
    leaver = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    disqualifies = models.BooleanField(default=False)
    due_at = models.DateTimeField(db_index=True)
