from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from accounts.selectors import player_or_404
from accounts.shapes import PlayerRef
from common.api import ApiView, operation, reply
from games.statistics.models import Backlog
from games.statistics.selectors import RulesetStats, stats_of


class PlayerStats(msgspec.Struct, frozen=True):
    """`complete` is false while a server that was upgraded is still counting its older games."""

    player: PlayerRef
    rulesets: list[RulesetStats]
    complete: bool


class StatsView(ApiView):
    @operation("get_player_stats", answers={200: PlayerStats})
    def get(self, request: Request, player_id: UUID) -> HttpResponse:
        """Of all their finished games, apart from demos, lessons and those that were voided."""
        player = player_or_404(player_id, active_only=True)
        is_complete = not Backlog.objects.exists()  # First, so that it is never said too soon.
        stats = stats_of(player_id, caller_of(request).pk)
        return reply(PlayerStats(PlayerRef.of(player), stats, is_complete))
