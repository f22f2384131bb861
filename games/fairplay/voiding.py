"""Undoes all that followed from a game, in one transaction."""

from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import Max

from accounts import inbox
from accounts.models import Player
from accounts.shapes import PlayerRef
from common import audit
from common.refusals import Conflict, NotFound
from economy import ledger, refunds
from economy.models import Kind, Posting, Transfer
from games.fairplay.involvement import require_uninvolved
from games.fairplay.models import Voiding
from games.fairplay.notices import GameVoided
from games.fairplay.signals import game_voided
from games.ladders.rating import voiding as ladder_voiding
from games.play import store
from games.play.models import Game
from games.play.snapshots import GameSnapshot
from games.play.workers import settlement
from games.tournaments.selectors import tournament_of
from games.tournaments.services import corrections


class RatingUndone(msgspec.Struct):
    player: PlayerRef
    ladder: str
    before: int
    after: int


class CoinsUndone(msgspec.Struct):
    """`kind` is that of the entry which is reversed. A negative `balance` is a debt."""

    player: PlayerRef
    kind: Kind
    amount: int
    balance: int


class GrantSince(msgspec.Struct):
    player: PlayerRef
    amount: int
    reason: str


class VoidChanges(msgspec.Struct):
    """`tournament` says in sentences what becomes of the game's event. `granted_since` is what
    staff have granted since a summon, as far as it counts as that summon's refund."""

    already_void: bool
    ratings: list[RatingUndone] = []
    coins: list[CoinsUndone] = []
    tournament: list[str] = []
    granted_since: list[GrantSince] = []


@transaction.atomic
def void(game_id: UUID, *, staff: Player, reason: str, refund_in_full: bool = False) -> VoidChanges:
    """With `refund_in_full`, no grant counts as a summon's refund."""
    game = _lock_finished(game_id)
    require_uninvolved(staff, game)
    if Voiding.objects.filter(game=game_id).exists():
        return VoidChanges(already_void=True)

    settlement.settle(game_id)  # Or a worker would apply afterwards what is undone here.
    last_entry = Posting.objects.aggregate(last=Max("id", default=0))["last"]
    repaired = corrections.void_game(game_id, staff=staff, reason=reason)
    unrated = ladder_voiding.void_game(game_id, reason=reason)
    people = [occupant.player.id for occupant in game.seats if occupant.player]
    reversed_now = _reverse_what_is_left(game_id, people, reason)
    counted = [] if refund_in_full else _replace_grants(reversed_now, people, reason)

    Voiding.objects.create(game_id=game_id, by=staff, reason=reason)
    audit.record("void_game", Game(pk=game_id), actor_id=staff.id, reason=reason)
    game_voided.send(Game, game=game)
    inbox.notify([(player_id, GameVoided(game_id, reason)) for player_id in people])
    return VoidChanges(
        already_void=False,
        ratings=[
            RatingUndone(PlayerRef.of(c.player), c.ladder.slug, c.rating_before, c.rating_after)
            for c in unrated.corrections
        ],
        coins=_coins_undone(game_id, counted, after_entry=last_entry),
        granted_since=[
            GrantSince(PlayerRef.of(grant.player), amount, grant.reason)
            for grant, amount in counted
        ],
        tournament=list(repaired.summary) if repaired else [],
    )


@transaction.atomic
def preview(game_id: UUID, *, staff: Player, refund_in_full: bool = False) -> VoidChanges:
    """The real thing, rolled back, so that the two cannot disagree."""
    changes = void(game_id, staff=staff, reason="Preview", refund_in_full=refund_in_full)
    transaction.set_rollback(True)
    return changes


def _lock_finished(game_id: UUID) -> GameSnapshot:
    for game in store.lock_games([game_id]):
        if game.status != "finished":
            raise Conflict("not_finished", "Only a finished game can be voided.")
        return game
    raise NotFound("There is no such game.")


def _reverse_what_is_left(game_id: UUID, people: list[UUID], reason: str) -> list[Transfer]:
    standing = Transfer.objects.filter(cause_id=game_id, reverses=None, reversal=None)
    if transfers := list(standing.order_by("id")):
        ledger.lock_wallets(people)
        for transfer in transfers:
            ledger.reverse(transfer, reason=reason)
    return transfers


def _replace_grants(
    refunded: list[Transfer], people: list[UUID], reason: str
) -> list[refunds.CountedGrant]:
    charges = Posting.objects.filter(transfer__in=refunded, transfer__kind=Kind.SUMMON)
    return [
        counted
        for player_id in people
        if (summons := list(charges.filter(wallet=player_id).select_related("transfer")))
        for counted in refunds.replace_grants(player_id, summons, reason)
    ]


def _coins_undone(
    game_id: UUID, counted: list[refunds.CountedGrant], *, after_entry: int
) -> list[CoinsUndone]:
    tournament = tournament_of(game_id)
    causes = [game_id, tournament.id] if tournament else [game_id]
    causes += [each.grant.id for each in counted]
    entries = Posting.objects.filter(id__gt=after_entry, transfer__cause_id__in=causes)
    return [
        CoinsUndone(
            PlayerRef.of(entry.wallet.player),
            Kind((entry.transfer.reverses or entry.transfer).kind),
            entry.amount,
            entry.balance or 0,
        )
        for entry in entries.select_related("wallet__player", "transfer__reverses").order_by("id")
        if entry.wallet
    ]
