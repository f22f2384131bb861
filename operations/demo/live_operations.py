"""The demo's promotions and announcements."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import msgspec

from accounts.models import Player
from common import clock
from economy.promotions import services as promotions
from operations.announcements import messages, sending
from operations.announcements.models import Announcement
from operations.announcements.shapes import NewAnnouncement

DAY = timedelta(days=1)


def hold_a_festival(economist: Player, claimants: Sequence[Player]) -> None:
    """It starts now and lasts two days."""
    name = "Calico Festival"
    _promote(economist, name, 0, 2, policy={"daily_reward": 100}, item_discount=20, pack_bonus=25)
    text = "The daily reward is doubled, and here is a little something to spend."
    ends_at = clock.now() + 2 * DAY
    gift = _announce(economist, name, text, gift={"coins": 50}, ends_at=ends_at)
    for player in claimants:
        messages.claim(player.id, gift.id)


def plan_ahead(economist: Player, support: Player, unlucky: Player) -> None:
    """Leaves one promotion running and one coming, and messages of each kind."""
    _promote(economist, "Winners' Week", 0, 7, policy={"ranked_win_reward": 30})
    _promote(economist, "Spring Clean", 9, 12, item_discount=30, time_zone="Europe/Paris")
    french = {"title": "Bienvenue", "body": "Marlène vous apprend les règles en dix minutes."}
    welcome = "Marlène can teach you the rules in ten minutes."
    _announce(economist, "Welcome", welcome, audience="new", translations={"fr": french})
    sale = {"starts_at": clock.now() + 9 * DAY, "ends_at": clock.now() + 12 * DAY, "push": True}
    _announce(economist, "Spring Clean", "Everything in the shop is 30% off.", **sale)
    sorry = "We are sorry that your app crashed."
    _announce(support, "About your game", sorry, player=unlucky.id, gift={"coins": 25})


def _promote(economist: Player, name: str, first_day: int, last_day: int, **terms: Any) -> None:
    starts_at, ends_at = (clock.now() + days * DAY for days in (first_day, last_day))
    promotions.schedule(economist, name=name, starts_at=starts_at, ends_at=ends_at, **terms)


def _announce(staff: Player, title: str, body: str, **more: Any) -> Announcement:
    new = msgspec.convert({"title": title, "body": body} | more, NewAnnouncement)
    return sending.announce(sending.draft(staff, new))
