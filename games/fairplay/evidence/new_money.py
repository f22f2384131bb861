"""Prizes that were funded mostly by new accounts, whose coins are little but welcome grants."""

from collections.abc import Iterator

from django.db.models import F

from games.fairplay.evidence.flags import Suspicion
from games.fairplay.models import Flag
from games.ladders.rating.scoring import NEW_FOR
from games.play.models import Seat
from games.tournaments.models import MatchGame, Standing, Tournament

FEWEST_NEW_ACCOUNTS = 2
NEW_SHARE = 0.5


def suspicions(tournament: Tournament) -> Iterator[Suspicion]:
    """By the standings, so that it is known before a director signs the prizes off."""
    payers = tournament.entries.exclude(fee_transfer=None)
    newcomers = payers.filter(entered_at__lt=F("player__created_at") + NEW_FOR)
    fees = dict(newcomers.values_list("player", "fee"))
    winners = Standing.objects.filter(tournament=tournament, prize__gt=0).select_related("entry")
    games = MatchGame.objects.filter(pairing__tournament=tournament).values("game")
    for winner in winners:
        player_id = winner.entry.player_id
        from_others = [fee for payer, fee in fees.items() if payer != player_id]
        paid = sum(from_others)
        if len(from_others) >= FEWEST_NEW_ACCOUNTS and paid > NEW_SHARE * tournament.pool:
            own_seats = Seat.objects.filter(player=player_id, game__in=games)
            yield Suspicion(
                Flag.Kind.NEW_MONEY,
                player_id,
                None,
                about=tournament.id.hex,
                text=f"{{player}} won {winner.prize:,} calicoins. {len(from_others)} accounts "
                f"under {NEW_FOR.days} days old paid {paid:,} of the pool of {tournament.pool:,}.",
                games=list(own_seats.values_list("game", flat=True)),
                fresh_games_needed=1,
                tournament=tournament.id,
            )
