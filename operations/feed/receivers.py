"""Turns what the other apps announce into events."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, cast
from uuid import UUID

from django.dispatch import receiver

from accounts.inbox import Delivery
from accounts.models import Player
from accounts.sanctions.models import Sanction
from accounts.sanctions.notices import ScopeName
from accounts.signals import player_deleting, player_registered, sanction_imposed, sanction_lifted
from common.signals import backup_restored
from economy.api.wallet import Cause
from economy.models import Posting
from economy.purchases.models import Purchase
from economy.signals import purchase_settled, transfers_posted
from games.fairplay.signals import game_voided
from games.ladders.models import RatingChange, Season
from games.ladders.notices import GameRated
from games.ladders.signals import ratings_changed, season_closed
from games.play.signals import game_settled
from games.play.snapshots import GameSnapshot
from games.tournaments.models import Tournament
from games.tournaments.signals import tournament_ended, tournament_started
from operations.feed import events, log
from operations.feed.models import Head, new_epoch


@receiver(game_settled)
def tell_of_games(games: list[GameSnapshot], notices: list[Delivery], **_: Any) -> None:
    """It runs after the ladders' receiver, whose notices say what was rated."""
    ranked = [notice for _, notice in notices if isinstance(notice, GameRated)]
    ladders = {notice.game: notice.ladder for notice in ranked}
    rated = {notice.game for notice in ranked if notice.rated}
    log.write(
        events.GameFinishedData.of(game, ladder=ladders.get(game.id), rated=game.id in rated)
        for game in games
        if game.status == "finished"
    )


@receiver(game_voided)
def tell_of_voiding(game: GameSnapshot, **_: Any) -> None:
    players = [seat.player.id for seat in game.seats if seat.player]
    log.write([events.GameVoidedData(game=game.id, mode=game.terms.mode, players=players)])


@receiver(ratings_changed)
def tell_of_ratings(changes: Sequence[RatingChange], **_: Any) -> None:
    log.write(
        events.RatingChangedData(
            player=change.player_id,
            ladder=change.season.ladder.slug,
            season=change.season.number,
            reason=cast(Any, change.reason),
            game=change.match_id,
            outcome=cast(Any, change.outcome or None),
            handed_over=change.is_handed_over,
            before=change.rating_before,
            after=change.rating_after,
        )
        for change in changes
        if change.reason not in (RatingChange.Reason.REPEAT, RatingChange.Reason.CEILING)
    )


@receiver(season_closed)
def tell_of_season(season: Season, **_: Any) -> None:
    log.write([events.SeasonClosedData(ladder=season.ladder.slug, season=season.number)])


@receiver(tournament_started)
def tell_of_start(tournament: Tournament, **_: Any) -> None:
    log.write([events.TournamentStartedData(**_about(tournament))])


@receiver(tournament_ended)
def tell_of_end(tournament: Tournament, **_: Any) -> None:
    if tournament.status == Tournament.Status.CANCELLED:
        log.write([events.TournamentCancelledData(**_about(tournament))])
    else:
        first = tournament.standings.filter(rank=1).order_by("position")
        winners = list(first.values_list("entry__player", flat=True))
        log.write([events.TournamentFinishedData(**_about(tournament), winners=winners)])


def _about(tournament: Tournament) -> dict[str, Any]:
    terms = {name: getattr(tournament, name) for name in ("name", "ruleset", "format")}
    return {"tournament": tournament.id, **terms}


@receiver(player_registered)
def tell_of_registration(player: Player, **_: Any) -> None:
    log.write([events.PlayerRegisteredData(player=player.id)])


@receiver(player_deleting)
def tell_of_deletion(player: Player, **_: Any) -> None:
    log.write([events.PlayerDeletedData(player=player.id, guest=player.is_guest)])


@receiver(sanction_imposed)
def tell_of_sanction(sanction: Sanction, **_: Any) -> None:
    log.write([events.PlayerSanctionedData(*_which(sanction), sanction.ends_at)])


@receiver(sanction_lifted)
def tell_of_lifting(sanction: Sanction, **_: Any) -> None:
    log.write([events.PlayerSanctionLiftedData(*_which(sanction))])


def _which(sanction: Sanction) -> tuple[UUID, UUID, ScopeName]:
    return sanction.id, sanction.player_id, cast(ScopeName, sanction.scope)


@receiver(transfers_posted)
def tell_of_transfers(postings: Sequence[Posting], **_: Any) -> None:
    entries = defaultdict(list)
    for each in postings:
        entry = events.MovedEntry(
            player=each.wallet_id,
            house=each.house or None,
            amount=each.amount,
            balance=each.balance,
        )
        entries[each.transfer].append(entry)
    log.write(
        events.CoinsMovedData(
            transfer=transfer.id,
            kind=transfer.kind,
            cause=Cause.of(transfer),
            reverses=transfer.reverses_id,
            entries=its_entries,
        )
        for transfer, its_entries in entries.items()
    )


@receiver(purchase_settled)
def tell_of_purchase(purchase: Purchase, change: int, **_: Any) -> None:
    assert purchase.player_id is not None
    told = (events.PurchaseCreditedData if change > 0 else events.PurchaseRefundedData)(
        purchase=purchase.id,
        player=purchase.player_id,
        store=purchase.store,
        product_id=purchase.product_id,
        sandbox=purchase.is_sandbox,
        coins=abs(change),
    )
    log.write([told])


@receiver(backup_restored)
def begin_an_epoch(made_at: datetime, **_: Any) -> None:
    Head.objects.update(epoch=new_epoch())
    log.write([events.ServerRestoredData(made_at=made_at)])
