import msgspec
from django.db import models
from django.db.models import Q

from accounts.models import Player
from common import clock
from common.models import Internal
from economy.models import Transfer
from games.tournaments.models.tournament import Tournament
from games.tournaments.pairing import Sheet


class Entry(Internal):
    """A player's part in a tournament, kept if they withdraw and return. `pairing` knows its id."""

    class Status(models.TextChoices):
        WAITING = "waiting", "On the waiting list"
        ENTERED = "entered"
        LEFT_OUT = "left_out", "Left out"
        PLAYING = "playing"
        FINISHED = "finished"  # Knocked out, or with every game played.
        WITHDRAWN = "withdrawn"
        NO_SHOW = "no_show", "No-show"
        DISQUALIFIED = "disqualified"

    AWAY = (Status.WITHDRAWN, Status.NO_SHOW)

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="entries", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="tournament_entries")
    status = models.CharField(max_length=12, choices=Status)
    entered_at = models.DateTimeField(default=clock.now)
    # `entered_at` moves whenever one of the field comes back into play, and this does not.
    signed_up_at = models.DateTimeField(null=True)
    is_checked_in = models.BooleanField(default=False)
    is_invited = models.BooleanField(default=False, help_text="The director waived the limits.")
    seed = models.IntegerField(null=True, help_text="Empty for whoever is not in the field.")

    fee = models.IntegerField(default=0, help_text="As it was when they entered.")
    prize = models.BigIntegerField(default=0, help_text="Paid, and not taken back.")
    # Each is null while there is nothing to reverse.
    fee_transfer = models.OneToOneField(Transfer, models.PROTECT, null=True, related_name="+")
    prize_transfer = models.OneToOneField(Transfer, models.PROTECT, null=True, related_name="+")
    payments = models.IntegerField(default=0, help_text="Numbers the keys of its transfers.")

    # Only an arena uses these.
    results = models.JSONField(default=dict, help_text="The fields of its `sheet`.")
    is_seated = models.BooleanField(default=False, help_text="At a table that is not yet scored.")
    freed_at = models.DateTimeField(null=True)

    class Meta(Internal.Meta):
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_to_a_player"),
            models.UniqueConstraint(
                fields=["player"], condition=Q(status="playing"), name="one_event_at_a_time"
            ),
        ]
        indexes = [models.Index(fields=["tournament", "status"], name="entries_by_status")]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"

    @property
    def is_in(self) -> bool:
        """Whether they have a place or are waiting for one, and have not left."""
        status = Entry.Status
        return self.status in (status.WAITING, status.ENTERED, status.PLAYING, status.FINISHED)

    @property
    def is_paused(self) -> bool:
        """Whether they have stepped out of an arena, where their place is kept."""
        return self.status in self.AWAY and self.seed is not None and not self.tournament.has_rounds

    @property
    def is_kept_out(self) -> bool:
        """Whether the director has withdrawn them from an arena. Their place is kept too."""
        return self.status == Entry.Status.LEFT_OUT and self.seed is not None

    @property
    def is_out_of_arena(self) -> bool:
        return self.is_paused or self.is_kept_out

    @property
    def sheet(self) -> Sheet:
        return Sheet(**self.results)

    @sheet.setter
    def sheet(self, sheet: Sheet) -> None:
        self.results = msgspec.to_builtins(sheet)


class Standing(Internal):
    """One line of the standings, which are written afresh whenever a result changes them."""

    pk = models.CompositePrimaryKey("tournament", "position")
    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="standings", db_index=False
    )
    position = models.IntegerField()
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="standing")
    rank = models.IntegerField()
    points = models.FloatField()
    tiebreaks = models.JSONField()
    prize = models.BigIntegerField(default=0)
    is_contending = models.BooleanField(default=True, db_default=True)

    def __str__(self) -> str:
        return f"{self.rank}. {self.entry}"


class HouseMoney(Internal):
    """Coins that a member of staff added to a prize pool, or the worth of a prize item."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="house_money")
    added_by = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    amount = models.BigIntegerField()
    transfer = models.OneToOneField(Transfer, models.PROTECT, null=True, related_name="+")
    item = models.ForeignKey(
        "shop.Item", models.PROTECT, null=True, related_name="+", db_index=False
    )
    at = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(
                fields=["added_by", "at"], condition=Q(item__isnull=False), name="items_added"
            )
        ]

    def __str__(self) -> str:
        return f"{self.amount} for {self.tournament}"
