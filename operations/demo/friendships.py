"""The demo's players make friends, and fill in their profiles."""

from collections.abc import Sequence
from random import Random

from accounts import profiles
from accounts.friends import privacy, services
from accounts.models import Player

COUNTRIES = ["BR", "CA", "DE", "FR", "GB", "IN", "JP", "NG", "US", ""]
ASKED_BY_EACH = 2
ACCEPTED = 0.8


def make_friends(people: Sequence[Player], rng: Random) -> None:
    for player in people:
        profiles.choose_country(player.id, rng.choice(COUNTRIES))
        privacy.change(player.id, {"friends_may_watch": rng.random() < 0.7})
        for other in rng.sample([each for each in people if each != player], ASKED_BY_EACH):
            services.ask(player.id, other.id)
            if rng.random() < ACCEPTED:
                services.ask(other.id, player.id)
    profiles.choose_name(people[-1].id, "Queen of Runs")
