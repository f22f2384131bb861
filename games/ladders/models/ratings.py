"""What rated games have made of each player."""

from collections.abc import Iterable
from uuid import UUID

from django.db import models
from django.db.models import F, Q

from accounts.models import Player
from common import clock
from common.models import Internal
from games.ladders.models.ladders import Ladder, Season
from games.ladders.models.queues import Match
from games.ladders.rating.skill import Skill

# Few enough for a club of six, even if two of them stay away.
OPPONENTS_TO_PLACE = 3


def opponents_to_place(ladder: Ladder) -> int:
    return min(OPPONENTS_TO_PLACE, ladder.placement_games)


class Record(models.Model):
    """An estimate of skill, and the rated games behind it. A shared first place is a draw."""

    mu = models.FloatField()
    sigma = models.FloatField()
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    last_played_at = models.DateTimeField()

    class Meta:
        abstract = True

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)

    @property
    def losses(self) -> int:
        return self.games - self.wins - self.draws

    def count(self, outcome: str, times: int) -> None:
        self.games += times
        self.wins += times * (outcome == "win")
        self.draws += times * (outcome == "draw")


class Career(Record):
    """A player on a ladder, over all seasons. Resets and absence are applied when it is read."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="careers", db_index=False)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+", db_index=False)
    season_number = models.PositiveIntegerField()  # The season that `mu` and `sigma` are from.

    class Meta:
        default_permissions = []
        constraints = [
            models.UniqueConstraint(fields=["player", "ladder"], name="one_career_to_a_ladder")
        ]

    def __str__(self) -> str:
        return f"{self.player_id} on ladder {self.ladder_id}"


class Standing(Record):
    """A player in one season. Only `board` writes it, so that the tallies stay true."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    season = models.ForeignKey(Season, models.PROTECT, related_name="standings", db_index=False)
    rating = models.IntegerField()
    # Best first, and among equals whoever got there first: one number, so that an index can seek.
    sort_key = models.BigIntegerField()
    is_dropped = models.BooleanField(default=False)  # Off the board until their next rated game.
    is_listed = models.BooleanField(default=False)  # Placed, and not dropped.
    handed_games = models.PositiveIntegerField(default=0, db_default=0)  # Of `games`.
    # The first few against whom they earned rank. Null if they were placed before that was asked.
    opponents = models.JSONField(null=True)
    reward = models.PositiveIntegerField(null=True)
    held_until = models.DateTimeField(null=True)  # Set only while the reward is held.

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(
                fields=["season", "sort_key", "id"], condition=Q(is_listed=True), name="the_board"
            ),
            models.Index(
                fields=["season", "last_played_at"],
                condition=Q(is_dropped=False),
                name="standings_by_absence",
            ),
            models.Index(
                fields=["held_until"], condition=Q(held_until__isnull=False), name="rewards_held"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["player", "season"], name="one_standing_to_a_season")
        ]

    def __str__(self) -> str:
        return f"{self.player} at {self.rating}"

    @staticmethod
    def placed_on(ladder: Ladder) -> Q:
        """Those who need no more games and no more opponents."""
        last_opponent = {f"opponents__{opponents_to_place(ladder) - 1}__isnull": False}
        has_played = Q(games__gte=F("handed_games") + ladder.placement_games)
        return has_played & (Q(opponents__isnull=True) | Q(**last_opponent))

    @property
    def belongs_on_board(self) -> bool:
        ladder = self.season.ladder
        return not (self.is_dropped or self.games_needed(ladder) or self.opponents_needed(ladder))

    def games_needed(self, ladder: Ladder) -> int:
        return max(0, ladder.placement_games - (self.games - self.handed_games))

    def opponents_needed(self, ladder: Ladder) -> int:
        if self.opponents is None:
            return 0
        return max(0, opponents_to_place(ladder) - len(self.opponents))

    def meet(self, player_ids: Iterable[UUID]) -> None:
        if self.opponents is not None:
            new = sorted({pk.hex for pk in player_ids}.difference(self.opponents))
            self.opponents = [*self.opponents, *new][:OPPONENTS_TO_PLACE]


class Tally(Internal):
    """How many listed players hold one rating. A rank is a sum of these, however many play."""

    pk = models.CompositePrimaryKey("season", "rating")
    season = models.ForeignKey(Season, models.CASCADE, related_name="tallies", db_index=False)
    rating = models.IntegerField()
    players = models.PositiveIntegerField(default=0)


class Meeting(Internal):
    """Two players were rated against each other. `first` has the lower id."""

    first = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(db_index=True)

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["first", "second", "at"], name="meetings_by_pair")]


class RatingChange(models.Model):
    """One line of a player's rating history. Each starts from the rating that the last one left."""

    class Reason(models.TextChoices):
        GAME = "game"
        REPEAT = "repeat", "Unrated: met too often"
        CPU = "cpu", "Game with a CPU"
        CEILING = "ceiling", "Unrated: above the ceiling for CPUs"
        RESET = "reset", "Season reset"
        VOID = "void", "Game voided"

    RATED = (Reason.GAME, Reason.CPU)

    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+", db_index=False)
    season = models.ForeignKey(Season, models.PROTECT, related_name="+", db_index=False)
    match = models.ForeignKey(
        Match, models.PROTECT, null=True, related_name="changes", db_index=False
    )
    reason = models.CharField(max_length=10, choices=Reason)
    place = models.PositiveSmallIntegerField(null=True)
    outcome = models.CharField(max_length=4, blank=True)  # win, draw or loss
    # A new account gave the game up, which left this player no contest that earns rank.
    is_handed_over = models.BooleanField(default=False, db_default=False)
    mu_before = models.FloatField()
    sigma_before = models.FloatField()
    rating_before = models.IntegerField()
    mu_after = models.FloatField()
    sigma_after = models.FloatField()
    rating_after = models.IntegerField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["player", "-id"], name="rating_changes_by_player"),
            models.Index(fields=["player", "ladder", "-id"], name="rating_changes_by_ladder"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["match", "player", "reason"], name="a_game_is_rated_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.rating_before} to {self.rating_after}"

    @property
    def earns_rank(self) -> bool:
        return self.reason == self.Reason.GAME and not self.is_handed_over

    @property
    def before(self) -> Skill:
        return Skill(self.mu_before, self.sigma_before)

    @property
    def after(self) -> Skill:
        return Skill(self.mu_after, self.sigma_after)
