"""Whom an announcement is for, as conditions on players. Showing, pushing and counting share them.

Whatever decides a gift is judged as of the moment of sending, so its recipients can never grow.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q

from accounts.models import Player
from common.ids import first_id_at
from games.ladders.models import RatingChange
from games.play.models import Game, Seat
from games.tournaments.models import Entry
from operations.announcements.models import Announcement

Audience = Announcement.Audience


def readers(announcement: Announcement, *, from_the_start: bool = False) -> Q:
    """Whoever joins a ladder or a tournament later is one, unless `from_the_start`."""
    sent_at, player = announcement.starts_at, OuterRef("pk")
    since = sent_at - timedelta(days=announcement.days or 0)
    condition = Q(is_active=True)
    match announcement.audience:
        case Audience.NEW:
            condition &= Q(created_at__gte=since)
        case Audience.LAPSED:
            lately = Seat.objects.filter(
                player=player, game__gte=first_id_at(since), game__lt=first_id_at(sent_at)
            )
            # An invitation that they let lapse gave them a seat, and no game.
            lately = lately.exclude(game__status=Game.Status.ABORTED, game__settled_at__lte=sent_at)
            condition &= Q(~Exists(lately), created_at__lt=since)
        case Audience.LADDER:
            rated = RatingChange.objects.filter(player=player, ladder=announcement.ladder_id)
            condition &= Q(Exists(rated.filter(at__lte=sent_at) if from_the_start else rated))
        case Audience.TOURNAMENT:
            entry = Entry.objects.filter(player=player, tournament=announcement.tournament_id)
            entry = entry.exclude(status=Entry.Status.WITHDRAWN, seed=None)
            entered = entry.exclude(signed_up_at__gt=sent_at) if from_the_start else entry
            condition &= Q(Exists(entered))
        case Audience.PLAYER:
            condition &= Q(pk=announcement.player_id)
    return condition


def recipients(announcement: Announcement) -> Q:
    """The readers who may claim its gift. Nobody decides on a gift to their own wallet."""
    deciders = [pk for pk in (announcement.sender_id, announcement.approver_id) if pk]
    was_registered = Q(is_guest=False) & ~Q(registered_at__gt=announcement.starts_at)
    return readers(announcement, from_the_start=True) & was_registered & ~Q(pk__in=deciders)


def count_recipients(announcement: Announcement) -> int:
    return Player.objects.filter(recipients(announcement)).count()
