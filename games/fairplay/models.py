from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self
from uuid import UUID

from django.db import models
from django.db.models import Exists, OuterRef, Q

from accounts.models import Player
from common import clock
from common.ids import new_id
from common.models import Internal
from games.play.models import Game
from games.tournaments.models import Tournament


def colleagues_of(staff: Player, permission: str) -> Iterator[Player]:
    others = Player.objects.filter(is_staff=True).exclude(pk=staff.pk)
    return (colleague for colleague in others if colleague.has_perm(permission))


class CaseQuerySet(models.QuerySet[Any]):
    """Staff play too. Every page that shows or counts cases starts from `seen_by`."""

    def seen_by(self, staff: Any) -> Self:
        cases, left_to_them = self, self.model.objects.ids_left_to(staff)
        for way in self.model.ways_to_be_about(staff.pk):
            about = self.model.objects.filter(way, pk=OuterRef("pk")).exclude(pk__in=left_to_them)
            cases = cases.exclude(Exists(about))
        return cases

    def ids_about(self, player: Any) -> set[UUID]:
        return self._ids(self.model.ways_to_be_about(player.pk))

    def ids_concerning(self, player: Player) -> set[UUID]:
        return self._ids(self.model.ways_to_be_party(player.pk))

    def ids_left_to(self, staff: Player) -> set[UUID]:
        """An administrator's own open cases, if everyone who could judge is part of them too."""
        waiting = self.filter(status=Case.Status.OPEN)
        if not (staff.is_superuser and (left := waiting.ids_concerning(staff))):
            return set()
        for colleague in colleagues_of(staff, f"fairplay.close_{self.model._meta.model_name}"):
            if not (left := left & waiting.ids_concerning(colleague)):
                break
        return left

    def _ids(self, ways: list[Q]) -> set[UUID]:
        return {pk for way in ways for pk in self.filter(way).values_list("pk", flat=True)}


class Case(models.Model):
    """Something that waits for a moderator's verdict."""

    class Status(models.TextChoices):
        OPEN = "open"
        UPHELD = "upheld"
        DISMISSED = "dismissed"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    opened_at = models.DateTimeField(default=clock.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    closed_by = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", db_index=False
    )
    closed_at = models.DateTimeField(null=True)
    verdict = models.TextField(blank=True, help_text="For staff only.")

    objects: ClassVar = CaseQuerySet.as_manager()

    class Meta:
        abstract = True

    @staticmethod
    def ways_to_be_about(player_id: UUID) -> list[Q]:
        """Kept apart, so that each can use an index."""
        raise NotImplementedError

    @classmethod
    def ways_to_be_party(cls, player_id: UUID) -> list[Q]:
        return cls.ways_to_be_about(player_id)

    def concerns(self, player: Player) -> bool:
        return bool(type(self).objects.filter(pk=self.pk).ids_concerning(player))

    def may_be_judged_by(self, staff: Player) -> bool:
        return not self.concerns(staff) or self.pk in type(self).objects.ids_left_to(staff)


class Report(Case):
    """A player's complaint about a player, a game, or a player in a game."""

    class Category(models.TextChoices):
        COLLUSION = "collusion"
        CHEATING = "cheating"
        STALLING = "stalling"
        NAME = "name", "Offensive name"
        OTHER = "other"

    reporter = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="reports")
    category = models.CharField(max_length=10, choices=Category)
    text = models.TextField(blank=True)

    class Meta:
        default_permissions = ["view"]
        permissions = [("close_report", "Can uphold or dismiss a report")]
        indexes = [
            models.Index(fields=["status", "id"], name="reports_by_status"),
            models.Index(fields=["reporter", "-id"], name="reports_by_reporter"),
            models.Index(fields=["player", "-id"], name="reports_by_player"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(player__isnull=False) | Q(game__isnull=False),
                name="report_names_a_player_or_a_game",
            )
        ]

    def __str__(self) -> str:
        return f"Report on {self.player or 'a game'}"

    @staticmethod
    def ways_to_be_about(player_id: UUID) -> list[Q]:
        """A report on a game may accuse anyone who sat at it."""
        return [Q(player=player_id), Q(game__seats__player=player_id) & ~Q(reporter=player_id)]

    @classmethod
    def ways_to_be_party(cls, player_id: UUID) -> list[Q]:
        return [Q(reporter=player_id), *cls.ways_to_be_about(player_id)]


class Flag(Case):
    """A pattern among some accounts that is hard to put down to chance."""

    class Kind(models.TextChoices):
        SHARED_TABLES = "shared_tables", "Keep sharing tables"
        ONE_WAY_FORFEITS = "one_way_forfeits", "Forfeits go one way"
        NEW_MONEY = "new_money", "Prize funded by new accounts"
        COINS_PASSED = "coins_passed", "Coins go one way"
        FEEDING = "feeding", "Fed by accounts that never win"
        STALLING = "stalling", "Keeps stalling"
        LIVE_HAND = "live_hand", "Demo game from a live hand"
        CHOICES = "choices", "Choices that are hard to explain"

    kind = models.CharField(max_length=20, choices=Kind)
    players = models.ManyToManyField(Player, related_name="flags")
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="+")

    class Meta:
        default_permissions = ["view"]
        permissions = [("close_flag", "Can uphold or dismiss a flag")]
        indexes = [models.Index(fields=["status", "id"], name="flags_by_status")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @staticmethod
    def ways_to_be_about(player_id: UUID) -> list[Q]:
        """Those who gave a game or a prize away are in the evidence without being named."""
        return [
            Q(players=player_id),
            Q(tournament__entries__player=player_id),
            Q(findings__games__seats__player=player_id),
        ]


class Finding(Internal):
    """One line of a flag's evidence. Names stay out of `text`, since they can change or go."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="findings")
    key = models.CharField(max_length=160, db_index=True, help_text="What was measured, of whom.")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    other = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    text = models.TextField(help_text="With {player} and {other} standing for the names.")
    games = models.ManyToManyField(Game, related_name="findings")

    def __str__(self) -> str:
        return self.text.format(player=self.player, other=self.other)


class Appearance(Internal):
    """A seat in a recent ranked or tournament game. Evidence reads these, never the big tables."""

    class Exit(models.TextChoices):
        STAYED = ""
        LEFT = "left"
        LEFT_EARLY = "early"

    game = models.ForeignKey(Game, models.CASCADE, related_name="appearances")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField(default=clock.now, db_index=True)
    place = models.PositiveSmallIntegerField()
    exit = models.CharField(max_length=5, choices=Exit, blank=True)
    is_examined = models.BooleanField(default=False)
    # Where the queue put them. Filled in on examination, and never for a tournament game.
    ladder = models.CharField(max_length=60, blank=True)
    rating = models.FloatField(null=True)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["player", "-id"], name="appearances_by_player"),
            models.Index(fields=["ladder", "rating"], name="appearances_by_rating"),
            models.Index(fields=["id"], condition=Q(is_examined=False), name="to_examine"),
        ]


class PrizeCheck(Internal):
    """A paid tournament whose prizes are to be looked at, once it is over."""

    tournament = models.OneToOneField(
        Tournament, models.CASCADE, primary_key=True, related_name="+"
    )


class PositionCheck(Internal):
    """A demo game whose position is yet to be compared with the hands in play."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")


class Screening(Internal):
    """A player whose latest games are to be reviewed, and their choices then looked at."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField(default=clock.now, db_index=True)

    @staticmethod
    def begin(player_ids: Iterable[UUID]) -> None:
        screenings = [Screening(pk=pk) for pk in player_ids]
        Screening.objects.bulk_create(screenings, ignore_conflicts=True)


class Stall(Internal):
    """A player let their turns run out until one more would have forfeited the game."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=clock.now, db_index=True)
    is_examined = models.BooleanField(default=False)

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["id"], condition=Q(is_examined=False), name="stalls_to_examine")
        ]


class Voiding(Internal):
    """A game that no longer counts. Its moves and its result stay on record."""

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="voiding")
    by = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    reason = models.TextField()
    at = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        permissions = [
            ("void_game", "Can void a game"),
            ("see_live_hands", "Can see the hands of a game in progress"),
        ]
