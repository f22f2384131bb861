"""A ladder as staff set it up, and its seasons."""

from typing import Any, cast

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from common.ids import new_id
from common.models import Internal
from games.ladders.rating.cpus import USUAL_CEILING
from games.rules import RULESETS, RulesetName

# A tier's and a rank's together stay within what one member of staff may grant by default.
LARGEST_REWARD = 50_000


def between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Ladder(models.Model):
    slug = models.SlugField(unique=True, help_text="Its name in the API. It cannot be changed.")
    name = models.CharField(max_length=60)
    ruleset = models.CharField(
        "rule set", max_length=10, choices=[(name, name.title()) for name in RULESETS]
    )
    seats = models.PositiveSmallIntegerField(default=2, validators=between(2, 4))
    turn_seconds = models.PositiveSmallIntegerField(default=45, validators=between(1, 600))
    paid_summons = models.BooleanField(
        "paid Misties", default=True, help_text="Rivals only. Off allows just the free one."
    )
    allows_cpus = models.BooleanField(
        "CPU opponents",
        default=True,
        db_default=True,
        help_text="CPUs take the empty seats of players who ask for that.",
    )
    cpu_ceiling = models.PositiveSmallIntegerField(
        "CPU ceiling",
        default=USUAL_CEILING,
        db_default=USUAL_CEILING,
        validators=between(0, 10_000),
        help_text="The highest rating that games with CPUs can give. Above it they are unrated.",
    )
    placement_games = models.PositiveSmallIntegerField(
        default=5,
        validators=between(1, 100),
        help_text="Rated games that a player needs, each season, to be given a rank.",
    )
    season_days = models.PositiveSmallIntegerField(
        default=90, validators=between(1, 3650), help_text="A change applies from the next season."
    )
    is_open = models.BooleanField(
        "open", default=True, help_text="Closing a ladder empties its queue. Games play on."
    )

    class Meta:
        default_permissions = ["view", "add", "change"]
        permissions = [("close_season", "Can close a season early")]

    def __str__(self) -> str:
        return self.name

    @property
    def ruleset_name(self) -> RulesetName:
        return cast(RulesetName, self.ruleset)

    def clean(self) -> None:
        allowed = next((r.seats for r in RULESETS.values() if r.name == self.ruleset), None)
        if allowed and self.seats not in allowed:
            counts = " or ".join(map(str, allowed))
            raise ValidationError({"seats": f"{self.ruleset.title()} is for {counts} players."})


def prize_item() -> Any:
    return models.ForeignKey(
        "shop.Item", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )


class Tier(Internal):
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="tiers", db_index=False)
    name = models.CharField(max_length=30)
    from_rating = models.PositiveSmallIntegerField(validators=between(0, 10_000))
    reward = models.PositiveIntegerField(
        default=0,
        validators=between(0, LARGEST_REWARD),
        help_text="Calicoins for everyone who ends a season in this tier.",
    )
    item = prize_item()

    class Meta(Internal.Meta):
        ordering = ["from_rating"]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "from_rating"], name="one_tier_to_a_rating")
        ]

    def __str__(self) -> str:
        return self.name


class RankReward(Internal):
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="rank_rewards", db_index=False)
    down_to_rank = models.PositiveIntegerField(validators=between(1, 1_000_000))
    reward = models.PositiveIntegerField(
        validators=between(0, LARGEST_REWARD),
        help_text="Calicoins for each player at this rank or better whom no higher row covers.",
    )
    item = prize_item()

    class Meta(Internal.Meta):
        ordering = ["down_to_rank"]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "down_to_rank"], name="one_reward_to_a_rank")
        ]

    def __str__(self) -> str:
        return f"Top {self.down_to_rank}"


class Season(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running"
        PAYING = "paying"  # Frozen, with rewards still going out.
        CLOSED = "closed"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="seasons", db_index=False)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    # The ladder's tiers and rewards when the season froze, so that later edits change nothing.
    final_awards = models.JSONField(null=True, editable=False)
    paid_through = models.BigIntegerField(null=True, editable=False)  # A standing's `sort_key`.
    coins_paid = models.BigIntegerField(default=0, editable=False)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["ends_at"], condition=~Q(status="closed"), name="seasons_open")
        ]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "number"], name="seasons_are_numbered"),
            models.UniqueConstraint(
                fields=["ladder"], condition=Q(status="running"), name="one_season_runs"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.ladder}, season {self.number}"
