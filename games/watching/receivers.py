from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.dispatch import receiver

from common.db import lists
from common.db.reads import Read
from games.ladders.models import Career
from games.ladders.rating.skill import FIRST_RATING, Skill
from games.play.signals import game_settled, games_made
from games.play.snapshots import PUBLIC_MODES, GameSnapshot
from games.watching.models import Listing


@receiver(games_made)
def list_games(games: Sequence[GameSnapshot], **_: Any) -> None:
    """Each seat counts as its player's best rating in the rule set, or else as a newcomer's."""
    if not (public := [game for game in games if game.terms.mode in PUBLIC_MODES]):
        return
    people = {seat.player.id for game in public for seat in game.seats if seat.player}
    best = {(pk, ruleset): Skill(mu).rating for pk, ruleset, mu in _worst_first(people)}

    def rating_of(game: GameSnapshot) -> int:
        seated = [seat.player.id if seat.player else None for seat in game.seats]
        return round(fmean(best.get((pk, game.terms.ruleset), FIRST_RATING) for pk in seated))

    lists.insert([Listing(game_id=game.id, rating=rating_of(game)) for game in public])


@receiver(game_settled)
def unlist_games(games: Sequence[GameSnapshot], **_: Any) -> None:
    if public := [game.id for game in games if game.terms.mode in PUBLIC_MODES]:
        Listing.objects.filter(pk__in=public).delete()


@Read
def _worst_first(player_ids: Collection[UUID]) -> QuerySet[Career, Any]:
    careers = Career.objects.filter(player__in=player_ids).order_by("mu")
    return careers.values_list("player", "ladder__ruleset", "mu")
