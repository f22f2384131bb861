from collections.abc import Iterator

from django.db.models import Count
from django.http import HttpRequest

from accounts import profiles
from accounts.friends import privacy
from accounts.friends.models import Friendship
from accounts.models import Player
from common.admin import Block, Facts, Grid, link_to, section

MOST_SHOWN = 10
STATUSES = {"friend": "Friends", "sent": "Requests sent", "received": "Requests received"}


@section(Player, permission="accounts.view_player", order=30)
def friends(request: HttpRequest, player: Player) -> Iterator[Block]:
    if player.deleted_at:
        return
    lines = Friendship.objects.filter(player=player)
    counts = dict(lines.values_list("status").annotate(Count("pk")))
    settings = privacy.privacy_of(player.id)
    facts = {
        "Country": profiles.countries().get(player.country),
        "May change their name": profiles.next_rename_at(player) or not player.is_guest,
        **{label: counts.get(status, 0) for status, label in STATUSES.items()},
        "Friends see them online": settings.show_online,
        "Friends may watch": settings.friends_may_watch,
        "Takes friend requests from": settings.get_friend_requests_display(),
        "Takes invitations from": settings.get_invitations_display(),
    }
    yield Facts(facts, "Profile and friends")
    latest = lines.select_related("other").order_by("-since")[: MOST_SHOWN + 1]
    rows = [
        [link_to(request, line.other), line.get_status_display(), line.since] for line in latest
    ]
    if rows:
        yield Grid(["Player", "Status", "Since"], rows, "Friends and requests", most=MOST_SHOWN)
