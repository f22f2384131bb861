"""Taking a ranked game back."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction

from accounts.players import lock_players
from common import clock
from economy import ledger
from economy.models import Kind, Transfer
from games.ladders.locks import share_ladder
from games.ladders.models import RatingChange
from games.ladders.rating.ratings import RatingBook
from games.ladders.rating.results import lock_matches
from games.ladders.selectors import running_season


@dataclass(frozen=True)
class Voided:
    corrections: list[RatingChange] = field(default_factory=list)
    reversals: list[Transfer] = field(default_factory=list)


@transaction.atomic
def void_game(game_id: UUID, *, reason: str = "The game was voided.") -> Voided:
    """Takes back a game's rating changes, its rated-game credit and its winner's reward.

    A game that is not yet settled will never be rated. It does nothing the second time, or to a
    game that no ladder made. It touches only the database, so a rolled-back call is a preview.
    """
    match = next(iter(lock_matches([game_id])), None)
    if match is None or match.voided_at:
        return Voided()
    match.voided_at = clock.now()
    match.save(update_fields=["voided_at"])

    share_ladder(match.ladder_id)
    changes = list(match.changes.filter(reason__in=RatingChange.RATED).select_related("season"))
    player_ids = [change.player_id for change in changes]
    lock_players(player_ids)
    season = running_season(match.ladder_id)
    book = RatingBook.read([season], player_ids)
    corrections = [book.take_back(season, change) for change in changes]
    book.save()

    ledger.lock_wallets(player_ids)  # All of them, in order: the caller may refund summons next.
    rewards = Transfer.objects.filter(cause_id=game_id, kind=Kind.RANKED_WIN, reversal=None)
    return Voided(corrections, [ledger.reverse(reward, reason=reason) for reward in rewards])
