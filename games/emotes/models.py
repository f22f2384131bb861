from django.db import models
from django.db.models import Q

from accounts.models import Player
from common.models import Internal
from economy.shop.models import Item, Slot
from games.emotes.cards import validate_names_no_card

LONGEST_SLUG = 40


class Emote(models.Model):
    slug = models.SlugField(
        max_length=LONGEST_SLUG,
        unique=True,
        validators=[validate_names_no_card],
        help_text="Its name in the API, for good. Apps translate it by this.",
    )
    text = models.CharField(max_length=40, validators=[validate_names_no_card])
    emoji = models.CharField(max_length=8, blank=True, validators=[validate_names_no_card])
    pack = models.ForeignKey(
        Item,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"slot": Slot.EMOTE_PACK},
        help_text="Only the pack's owners may send it. With no pack, everyone may.",
    )
    position = models.PositiveSmallIntegerField(default=100, help_text="Lower ones come first.")
    is_in_use = models.BooleanField("in use", default=True)

    class Meta:
        default_permissions = ["add", "change", "view"]

    def __str__(self) -> str:
        return self.text


class Mute(Internal):
    """The player hears no emotes from the other, or with no other, from anyone."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    muted = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["player", "muted"], name="muted_once"),
            models.UniqueConstraint(
                fields=["player"], condition=Q(muted=None), name="everyone_is_muted_once"
            ),
        ]
