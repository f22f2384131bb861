"""What a director chooses. The admin's form and the API take their limits and help from here."""

from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from common.zones import UNKNOWN_ZONE, time_zones
from games.rules import RULESETS
from games.tournaments.pairing import (
    PLANS,
    Format,
    InvalidPlan,
    Plan,
    Tiebreak,
    check_shares,
    make_plan,
)
from games.tournaments.pairing.plan import MOST_GAMES_IN_A_MATCH, MOST_PLAYERS, MOST_ROUNDS

# Enough that a paid tournament cannot gather the welcome grants of fresh accounts.
RATED_GAMES_FOR_A_PAID_TOURNAMENT = 5
MOST_PRIZES = 100
MINUTES_IN_A_DAY = 24 * 60
USUAL_ARENA_MINUTES = 60


def number(low: int, high: int, help_text: str, default: int | None = None, **options: Any) -> Any:
    """A whole number within limits. One with no default may be left empty."""
    presence: Any = {"null": True, "blank": True} if default is None else {"default": default}
    limits = [MinValueValidator(low), MaxValueValidator(high)]
    return models.IntegerField(validators=limits, help_text=help_text, **presence, **options)


def winner_takes_all() -> list[int]:
    return [100]


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(UNKNOWN_ZONE)


class Terms(models.Model):
    class Seeding(models.TextChoices):
        RATING = "rating", "By ladder rating"
        LOT = "lot", "By lot"

    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True, help_text="For the public page.")
    ruleset = models.CharField(
        "rule set", max_length=10, choices=[(name, name.title()) for name in RULESETS]
    )
    format = models.CharField(
        max_length=20,
        choices=[(each.value, each.replace("_", " ").capitalize()) for each in Format],
    )
    seats: int = number(2, 4, "Players at a table. Rivals is always for 2.", default=2)
    rounds: int | None = number(1, MOST_ROUNDS, "Swiss only. If empty, the field's size decides.")
    minutes: int | None = number(
        1, MINUTES_IN_A_DAY, f"Arena only: how long it lasts. If empty, {USUAL_ARENA_MINUTES}."
    )
    top_cut: int | None = number(2, MOST_PLAYERS, "Swiss only: how many go on to a knockout.")
    best_of: int = number(1, MOST_GAMES_IN_A_MATCH, "Games in a match: an odd number.", default=1)
    tiebreaks = models.JSONField(
        "tie-breaks", null=True, blank=True, help_text="In order. If empty, the format's own."
    )
    seeding = models.CharField(max_length=10, choices=Seeding, default=Seeding.RATING)
    ladder = models.SlugField(
        blank=True,
        db_index=False,
        help_text=(
            "Whose ratings count for seeds and limits. If empty, the one most like the event."
        ),
    )

    starts_at = models.DateTimeField(
        null=True, blank=True, help_text="If empty, it starts when its director says."
    )
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="An IANA name. Its pages show times in it, and a series keeps to its clocks.",
    )
    starts_when_full = models.BooleanField(
        default=False, help_text="A sit-and-go. With no capacity, it is one table."
    )
    reopens = models.BooleanField(
        default=False, help_text="When this sit-and-go starts, another like it opens."
    )
    repeat_days: int | None = number(1, 366, "Opens the next such event, this many days later.")
    check_in_minutes: int | None = number(
        1, MINUTES_IN_A_DAY, "Entrants must check in during this time before the start."
    )
    capacity: int | None = number(2, MOST_PLAYERS, "If empty, as many as the format takes.")
    waiting_list = models.BooleanField(
        default=True,
        help_text="Once it is full, players queue for a place, and pay if they get one.",
    )
    late_entry = models.BooleanField(
        default=True, help_text="Swiss only: players may enter until the last round is paired."
    )
    min_rating: int | None = number(-10_000, 10_000, "Unrated players are then kept out too.")
    max_rating: int | None = number(-10_000, 10_000, "Unrated players may still enter.")
    min_rated_games: int | None = number(
        0, 10_000, f"If empty, {RATED_GAMES_FOR_A_PAID_TOURNAMENT} with an entry fee and 0 without."
    )

    entry_fee: int = number(0, 1_000_000, "In calicoins. Fees go into the prize pool.", default=0)
    house_cut: int = number(0, 100, "The percentage of the fees that the house keeps.", default=0)
    prize_shares = models.JSONField(
        default=winner_takes_all, help_text="Percentages of the pool by place, totalling 100."
    )
    prizes_need_sign_off = models.BooleanField(
        "prizes need sign-off", default=False, help_text="They wait until the director approves."
    )

    turn_seconds: int = number(1, 600, "The time for a turn.", default=45)
    join_seconds: int = number(1, 3600, "How long a table waits for a no-show.", default=120)
    break_seconds: int = number(0, 7 * 86_400, "The pause between rounds.", default=30)
    round_minutes: int = number(
        1, MINUTES_IN_A_DAY, "A table still playing after this long is adjudicated.", default=60
    )

    class Meta:
        abstract = True

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in Terms._meta.fields]

    @property
    def plan(self) -> Plan:
        order = None if self.tiebreaks is None else tuple(map(Tiebreak, self.tiebreaks))
        return make_plan(self.format, self.seats, self.rounds, self.top_cut, self.best_of, order)

    @property
    def has_rounds(self) -> bool:
        return PLANS[self.format].has_rounds

    @property
    def length_in_minutes(self) -> int | None:
        return None if self.has_rounds else self.minutes or USUAL_ARENA_MINUTES

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def ladder_slug(self) -> str:
        return self.ladder or (self.ruleset if self.seats == 2 else "classic-4")

    @property
    def stated_places(self) -> int | None:
        return self.capacity or (self.seats if self.starts_when_full else None)

    @property
    def places(self) -> int:
        return self.stated_places or self.plan.most_players

    @property
    def keeps_waiting_list(self) -> bool:
        return self.waiting_list and not self.starts_when_full

    @property
    def rated_games_needed(self) -> int:
        if self.min_rated_games is not None:
            return self.min_rated_games
        return RATED_GAMES_FOR_A_PAID_TOURNAMENT if self.entry_fee else 0

    @property
    def check_in_window(self) -> timedelta:
        return timedelta(minutes=self.check_in_minutes or 0)

    def check_together(self) -> None:
        """Given terms that are each valid alone, raises ValidationError unless they agree."""
        try:
            most_players = self.plan.most_players
            check_shares(self.prize_shares)
        except InvalidPlan as invalid:
            raise ValidationError({invalid.field: str(invalid)}) from None

        low, high = self.min_rating, self.max_rating
        seats: Any = RULESETS[self.ruleset].seats  # type: ignore[index]
        faults = {
            "seats": (self.seats not in seats, f"{self.ruleset.title()} has 2 seats a table."),
            "capacity": (self.places > most_players, f"This format takes {most_players} at most."),
            "prize_shares": (
                len(self.prize_shares) > MOST_PRIZES,
                f"At most {MOST_PRIZES} places can win a prize.",
            ),
            "max_rating": (
                low is not None and high is not None and high < low,
                "The highest rating allowed is below the lowest.",
            ),
            "minutes": (self.minutes and self.has_rounds, "Only an arena lasts a set time."),
            "starts_when_full": (
                self.starts_when_full
                and (self.starts_at or self.repeat_days or self.check_in_minutes),
                "A sit-and-go has no starting time, repeat or check-in.",
            ),
            "reopens": (
                self.reopens and not self.starts_when_full,
                "Only a tournament that starts when it is full can reopen.",
            ),
            "repeat_days": (
                self.repeat_days and not self.starts_at,
                "A tournament that repeats needs a starting time.",
            ),
            "round_minutes": (
                self.round_minutes * 60 < self.join_seconds,
                "A round must last at least as long as the wait for no-shows.",
            ),
        }
        if found := {name: message for name, (is_fault, message) in faults.items() if is_fault}:
            raise ValidationError(found)
