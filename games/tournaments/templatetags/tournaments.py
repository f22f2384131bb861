from django import template
from django.urls import reverse
from django.utils.html import format_html

from accounts.models import Player
from accounts.shapes import PlayerRef
from games.tournaments.wording import time_in_words

register = template.Library()
register.filter(time_in_words)


@register.filter
def face(player: Player | PlayerRef | None) -> str:
    if not (player and player.avatar):
        return ""
    picture = reverse("item-picture", args=[player.avatar])
    return format_html('<img class="t-face" src="{}" alt="" loading="lazy">', picture)
