from django.db import models
from django.db.models import Exists, OuterRef, Q

from accounts.models import Player
from common import clock
from common.models import Internal

UNPACKED = Q(settled_at__isnull=False, is_packed=False)


class Game(models.Model):
    """A game's row. `snapshot` is the truth; the other columns are what queries need of it.

    Only `store` writes it, and only on condition that `version` is still what was read.
    """

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACTIVE = "active"
        FINISHED = "finished"
        ABORTED = "aborted"

    class Duty(models.TextChoices):
        """What a worker must do when `due_at` comes."""

        EXPIRE = "expire"
        PLAY_CPU = "cpu"
        SETTLE = "settle"

    id = models.UUIDField(primary_key=True, editable=False)
    ruleset = models.CharField(max_length=10)
    mode = models.CharField(max_length=10)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    code = models.CharField(max_length=8, blank=True)
    created_at = models.DateTimeField(default=clock.now)
    settled_at = models.DateTimeField(null=True)
    is_packed = models.BooleanField(default=False, db_default=False)

    version = models.IntegerField()
    status = models.CharField(max_length=10, choices=Status)
    snapshot = models.BinaryField(db_column="table")
    duty = models.CharField(max_length=10, choices=Duty, blank=True)
    due_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(
                fields=["duty", "due_at"], condition=Q(due_at__isnull=False), name="games_due"
            ),
            models.Index(
                fields=["creator", "mode"],
                condition=Q(settled_at__isnull=True),
                name="games_unsettled",
            ),
            models.Index(
                fields=["settled_at"], condition=Q(settled_at__isnull=False), name="games_settled"
            ),
            models.Index(fields=["id"], condition=UNPACKED, name="games_unpacked"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["code"], condition=Q(code__gt=""), name="code_names_one_game"
            )
        ]

    def __str__(self) -> str:
        return f"{self.mode} game of {self.ruleset}".capitalize()


LIVE = (Game.Status.WAITING, Game.Status.ACTIVE)


class Seat(Internal):
    """A person's seat, so that their games can be found. Settlement fills in how they did."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="seats", db_index=False)
    is_settled = models.BooleanField(default=False)
    place = models.PositiveSmallIntegerField(null=True)
    score = models.BigIntegerField(null=True)
    misties_bought = models.PositiveSmallIntegerField(default=0, db_default=0)
    # In correspondence, the deadline that stood when a push for this player was last considered.
    alerted_for = models.DateTimeField(null=True)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["player"], condition=Q(is_settled=False), name="seats_unsettled"),
            models.Index(fields=["player", "game"], condition=Q(place=None), name="seats_unplaced"),
            models.Index(
                fields=["player", "misties_bought"],
                condition=Q(misties_bought__gt=0),
                name="seats_with_misties",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_player_to_a_seat"),
            models.UniqueConstraint(fields=["player", "game"], name="one_seat_to_a_player"),
        ]


class Rematch(Internal):
    """The game that follows a finished one. Players who ask at once take turns at this row."""

    previous = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")


class Reminder(Internal):
    """When to look next whether a correspondence game's player is running out of time."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    due_at = models.DateTimeField(db_index=True)


def by_correspondence(game: str = "pk") -> Exists:
    """A filter for live games. Those with long turns are the ones that have a reminder."""
    return Exists(Reminder.objects.filter(game=OuterRef(game)))


class Outage(Internal):
    """Time that some correspondence games may still be owed."""

    ended_at = models.DateTimeField()
    gap = models.DurationField()
    given_through = models.DateTimeField(null=True)  # The deadline that the sweep has reached.


class StoredStep(Internal):
    """The moves and events of one request, up to event number `version`. Kept until packed."""

    pk = models.CompositePrimaryKey("game", "version")
    # A step is only ever inserted by the statement that updates its game, so a foreign key
    # would cost every move a look-up and protect nothing.
    game = models.ForeignKey(
        Game, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    version = models.IntegerField()
    step = models.BinaryField()


class PackedSteps(Internal):
    """A settled game's steps, from the end of its previous pack up to event number `version`."""

    pk = models.CompositePrimaryKey("game", "version")
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    version = models.IntegerField()
    pack = models.BinaryField()
