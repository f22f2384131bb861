from dataclasses import replace
from datetime import UTC, datetime, timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse

from accounts.models import Player
from common import clock
from common.ids import new_id
from games.tournaments.models.terms import Terms
from games.tournaments.pairing import Plan


class Tournament(Terms):
    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    director = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    entrants = models.IntegerField(default=0, help_text="Those with a place, or who have had one.")
    pool = models.BigIntegerField(default=0, help_text="The fees kept and the house's money.")
    cut = models.BigIntegerField(
        default=0, help_text="The house's part of the fees: not in `pool`."
    )
    prize_items = models.JSONField(default=list, db_default=[], help_text="Each a `PrizeItem`.")
    series = models.UUIDField(null=True, help_text="For a sit-and-go, the id of the first of them.")

    # Fixed at the start, so that late entries cannot lengthen the tournament.
    swiss_rounds = models.IntegerField(null=True)
    round = models.IntegerField(default=0)
    last_round = models.IntegerField(null=True)
    is_held = models.BooleanField(default=False)
    check_in_announced = models.BooleanField(default=False)

    # Its regular place in its series, on the clocks of its zone, wherever `starts_at` was moved.
    # They are no instant, because on one day of the year those clocks may skip that time.
    slot_date = models.DateField(null=True)
    slot_time = models.TimeField(null=True)

    created_at = models.DateTimeField(default=clock.now)
    started_at = models.DateTimeField(null=True)
    # Before the start this is `starts_at`, plus any time that an outage took from the check-in.
    next_round_at = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    prizes_paid_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)

    # An arena's end, its next try at pairing those left over, and its next batch of standings.
    ends_at = models.DateTimeField(null=True)
    pair_at = models.DateTimeField(null=True)
    rank_at = models.DateTimeField(null=True)
    # An arena never reuses a number, or a ruling on a void table could fall on other players.
    last_table = models.IntegerField(default=0, db_default=0)

    class Meta:
        default_permissions = ["view", "add", "change"]
        permissions = [
            ("view_every_tournament", "Can view tournaments that others direct"),
            ("direct_every_tournament", "Can direct tournaments that others direct"),
        ]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="events_due"),
            models.Index(fields=["status", "-id"], name="events_by_status"),
            models.Index(fields=["director", "-id"], name="events_by_director"),
            models.Index(fields=["format", "-id"], name="events_by_format"),
            models.Index(fields=["starts_when_full", "-id"], name="events_by_way_of_starting"),
            models.Index(fields=["series"], condition=Q(status="open"), name="open_sit_and_gos"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament-page", args=[self.id])

    @property
    def plan(self) -> Plan:
        chosen = super().plan
        return replace(chosen, rounds=self.swiss_rounds) if self.swiss_rounds else chosen

    @property
    def account(self) -> str:
        """The ledger account that holds its prize pool."""
        return f"tournament:{self.id}"

    @property
    def is_under_way(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.PAUSED)

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)

    @property
    def awaits_sign_off(self) -> bool:
        return self.status == self.Status.FINISHED and self.prizes_paid_at is None

    @property
    def takes_newcomers(self) -> bool:
        is_time_up = self.ends_at is not None and self.ends_at <= (self.paused_at or clock.now())
        return self.is_under_way and not is_time_up and self.plan.takes_newcomers(self.round)

    @property
    def takes_late_entries(self) -> bool:
        return (self.late_entry or not self.has_rounds) and self.takes_newcomers

    @property
    def takes_entries(self) -> bool:
        return self.status == self.Status.OPEN or self.takes_late_entries

    @property
    def shown_next_round_at(self) -> datetime | None:
        return None if self.is_held or self.paused_at else self.next_round_at

    @property
    def shown_ends_at(self) -> datetime | None:
        return self.ends_at if self.status == self.Status.RUNNING else None

    @property
    def is_filling(self) -> bool:
        """Whether it is a sit-and-go that has yet to start."""
        return self.starts_when_full and self.status == self.Status.OPEN

    @property
    def is_due_to_start(self) -> bool:
        return self.is_filling and self.entrants >= self.places

    @property
    def slot(self) -> datetime | None:
        if self.slot_date is None or self.slot_time is None:
            return None
        return datetime.combine(self.slot_date, self.slot_time, self.zone)

    @slot.setter
    def slot(self, at: datetime | None) -> None:
        local = at and at.astimezone(self.zone)
        self.slot_date, self.slot_time = (local.date(), local.time()) if local else (None, None)

    def following_slot(self) -> datetime | None:
        """The first of its series' slots that is after its own, after its start, and to come."""
        if not (self.repeat_days and self.starts_at and (slot := self.slot)):
            return None
        period, after = timedelta(days=self.repeat_days), max(self.starts_at, clock.now())
        slot += period  # Adding days to a time in a zone keeps to that zone's clocks.
        while slot.astimezone(UTC) <= after:
            slot += period
        return slot

    @property
    def next_in_series_at(self) -> datetime | None:
        following = self.following_slot() if self.status == self.Status.OPEN else None
        return following and following.astimezone(UTC)

    @property
    def check_in_opens_at(self) -> datetime | None:
        if self.check_in_minutes is None:
            return None
        return self.starts_at - self.check_in_window if self.starts_at else self.created_at

    @property
    def is_checking_in(self) -> bool:
        opens_at = self.check_in_opens_at
        return self.status == self.Status.OPEN and opens_at is not None and opens_at <= clock.now()
