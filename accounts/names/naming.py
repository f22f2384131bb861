"""The one check of a name that someone has chosen."""

from datetime import timedelta

from django.db.models import Q

from accounts.models import FormerName, Player
from accounts.names import barred_names
from accounts.names.spelling import are_twins, look_key, search_key
from accounts.signals import name_chosen
from common import clock
from common.db.turns import take_turns_at
from common.refusals import Conflict

# So that nobody can pose as a player under the name that they have just given up.
HELD_FOR = timedelta(days=90)


def require_available(name: str, player: Player, *, for_staff: bool) -> None:
    """Call this in the transaction that saves the name."""
    barred_names.require_allowed(name, for_staff=for_staff)
    look, search = look_key(name), search_key(name)
    # No constraint can keep twins out, since some are older than the rule.
    for key in sorted({look, search}):
        take_turns_at(key)
    alike = Q(look_key=look) | Q(search_key=search)
    held = Q(is_forced=False, at__gt=clock.now() - HELD_FOR) & ~Q(player=player.pk)
    taken_away = Q(is_forced=True, player=player.pk)
    # Present names first, or a name that is being given up could be missed by both reads.
    present = Player.objects.filter(alike).exclude(pk=player.pk)
    for names in (present, FormerName.objects.filter(alike, held | taken_away)):
        if any(are_twins(name, other) for other in names.values_list("name", flat=True)):
            raise name_taken()
    name_chosen.send(Player, player=player, name=name)


def name_taken() -> Conflict:
    return Conflict("name_taken", "That name is taken, or looks too like one that is.")
