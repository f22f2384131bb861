from django.db import models
from django.db.models import F, Q

from accounts.models import Player
from common import clock
from common.models import Internal


class Friendship(Internal):
    """One line of a player's list. `other` has the matching line, unless they block the player."""

    class Status(models.TextChoices):
        FRIEND = "friend"
        SENT = "sent"
        RECEIVED = "received"

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Player, models.CASCADE, related_name="+")
    status = models.CharField(max_length=8, choices=Status)
    since = models.DateTimeField(default=clock.now)

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["player", "other"], name="listed_once"),
            models.CheckConstraint(condition=~Q(player=F("other")), name="friend_is_another"),
        ]


class Privacy(Internal):
    """A player who has never changed these has no row."""

    class Who(models.TextChoices):
        ANYONE = "anyone"
        FRIENDS = "friends"
        NOBODY = "nobody"

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    show_online = models.BooleanField(default=True)
    friends_may_watch = models.BooleanField(default=False)
    friend_requests = models.CharField(max_length=7, choices=Who, default=Who.ANYONE)
    invitations = models.CharField(max_length=7, choices=Who, default=Who.ANYONE)


class InviteLink(Internal):
    """Whoever has the code may befriend the player or start a game with them."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    code = models.CharField(max_length=32, unique=True)
    at = models.DateTimeField(default=clock.now, db_index=True)  # When it was last shared.
