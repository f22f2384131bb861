"""What players may change about themselves: their name and their country."""

from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from uuid import UUID

from django.db import transaction

from accounts import players
from accounts.models import Player
from accounts.names.spelling import clean_name
from common import clock
from common.refusals import Conflict, InvalidRequest
from common.wording import say

BETWEEN_RENAMES = timedelta(days=30)


@transaction.atomic
def choose_name(player_id: UUID, name: str) -> None:
    """Asking for one's present name changes nothing, so a lost answer can be asked for again."""
    player = players.lock_active_player(player_id)
    players.require_registered(player)
    if clean_name(name) == player.name:
        return
    if allowed_at := next_rename_at(player):
        detail = say(
            "You can change your name again at {allowed_at:%Y-%m-%d %H:%M} UTC.",
            allowed_at=allowed_at,
        )
        raise Conflict("renamed_recently", detail)
    players.rename(player_id, name, is_forced=False)
    Player.objects.filter(pk=player_id).update(renamed_at=clock.now())


def next_rename_at(player: Player) -> datetime | None:
    """None if they need not wait."""
    allowed_at = player.renamed_at and player.renamed_at + BETWEEN_RENAMES
    return allowed_at if allowed_at and allowed_at > clock.now() else None


@transaction.atomic
def choose_country(player_id: UUID, code: str) -> None:
    """An empty code removes it."""
    if code and code.upper() not in countries():
        raise InvalidRequest(
            "A country is a two-letter ISO 3166 code, such as FR.", field="/country"
        )
    player = players.lock_active_player(player_id)
    player.country = code.upper()
    player.save(update_fields=["country"])


@cache
def countries() -> dict[str, str]:
    """Their English names by code, from the list that comes with the time zones."""
    lines = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))
