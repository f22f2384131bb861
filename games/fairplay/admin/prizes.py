"""What whoever signs a tournament's prizes off should know first. It names nobody."""

from collections.abc import Iterator

from django.http import HttpRequest

from common.admin import Banner, section
from games.fairplay.models import Flag, Screening
from games.tournaments.models import Tournament
from games.tournaments.selectors import winners_of


@section(Tournament, permission="tournaments.view_tournament")
def doubts_about_winners(request: HttpRequest, tournament: Tournament) -> Iterator[Banner]:
    if not tournament.awaits_sign_off:
        return
    winners = winners_of(tournament)
    open_flags = Flag.objects.seen_by(request.user).filter(status=Flag.Status.OPEN)
    if open_flags.filter(players__in=winners).exists():
        yield Banner("A winner has an open fair-play flag. Ask a moderator before you pay.", "bad")
    elif Screening.objects.filter(player__in=winners).exists():
        yield Banner("The winners' games are still being screened for cheating.", "warning")
