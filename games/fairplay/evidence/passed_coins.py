"""Coins that paid tournaments, such as sit-and-gos, carry from one account to another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from common import clock
from games.fairplay.evidence.flags import Suspicion
from games.fairplay.evidence.history import MOST_GAMES, WINDOW
from games.fairplay.models import Appearance, Flag
from games.ladders.rating.scoring import NEW_FOR
from games.tournaments.models import Entry, Tournament

# A larger field always has some who are new or do not come, and its winner gains from everyone.
LARGEST_FIELD = 32
CROWD_SHARE = 0.5
# Less than a welcome grant, so that no account can hand one over whole.
NOTABLE_SUM = 400
LARGE_SUM = 1000
FEWEST_LOSSES = 5
ONE_WAY_SHARE = 0.8
FEWEST_WALKOVERS = 3
WALKOVER_SHARE = 0.5
THROWAWAYS = f"that were under {NEW_FOR.days} days old, or that left every game early"


class Stake(NamedTuple):
    """One player's part in one tournament."""

    player: UUID
    fee: int
    gain: int
    is_new: bool
    has_played: bool  # In any game that they did not leave early.

    @property
    def is_throwaway(self) -> bool:
        return self.is_new or not self.has_played


class Payment(NamedTuple):
    """What the player gained from the other in one tournament. A loss is below zero."""

    tournament: UUID
    other: Stake
    coins: int


def suspicions(tournament: Tournament) -> Iterator[Suspicion]:
    """About each of its winners, over all of their recent tournaments."""
    if tournament.entrants > LARGEST_FIELD:
        yield from _from_a_crowd(tournament)
        return
    winners = tournament.standings.filter(prize__gt=0).values_list("entry__player", flat=True)
    for player_id in winners:
        payments = list(_payments(player_id))
        net = Counter[UUID]()
        for payment in payments:
            net[payment.other.player] += payment.coins
        yield from _from_one_account(player_id, payments, net)
        yield from _from_throwaways(player_id, payments, net)


def _from_one_account(
    player_id: UUID, payments: list[Payment], net: Counter[UUID]
) -> Iterator[Suspicion]:
    for other_id, coins in net.items():
        shared = [payment for payment in payments if payment.other.player == other_id]
        won = [payment for payment in shared if payment.coins > 0]
        is_one_way = len(won) >= max(FEWEST_LOSSES, ONE_WAY_SHARE * len(shared))
        if coins >= (NOTABLE_SUM if is_one_way else LARGE_SUM):
            text = (
                f"{{player}} is {coins:,} calicoins up on {{other}}, having won their fee in "
                f"{len(won)} of {len(shared)} tournaments."
            )
            yield _suspicion(player_id, other_id, text, won)


def _from_throwaways(
    player_id: UUID, payments: list[Payment], net: Counter[UUID]
) -> Iterator[Suspicion]:
    won = [payment for payment in payments if payment.coins > 0]
    handed = [each for each in won if each.other.is_throwaway]
    givers = {payment.other.player for payment in handed}
    # An honest player loses coins too. Losses that were won back from the same account hide none.
    kept = sum(coins for other_id, coins in net.items() if other_id in givers or coins < 0)
    kept = min(kept, sum(payment.coins for payment in handed))
    walkovers = len({each.tournament for each in won if not each.other.has_played})
    wins = len({payment.tournament for payment in won})
    is_habit = walkovers >= max(FEWEST_WALKOVERS, WALKOVER_SHARE * wins)
    if kept >= (1 if is_habit else NOTABLE_SUM):
        text = (
            f"{{player}} is {kept:,} calicoins up on fees paid by accounts {THROWAWAYS}: "
            f"{len(givers)} in all."
        )
        yield _suspicion(player_id, None, text, handed)


def _from_a_crowd(tournament: Tournament) -> Iterator[Suspicion]:
    """A large field is judged alone, by how much of it is throwaways."""
    stakes = _stakes_in([tournament.id])[tournament.id].values()
    handed = [stake.fee for stake in stakes if stake.is_throwaway and stake.gain < 0]
    fees = sum(stake.fee for stake in stakes)
    if sum(handed) < max(NOTABLE_SUM, CROWD_SHARE * fees):
        return
    for winner in (stake for stake in stakes if stake.gain > 0):
        text = (
            f"{{player}} gained {winner.gain:,} calicoins. {len(handed)} accounts {THROWAWAYS}, "
            f"paid {sum(handed):,} of the {fees:,} in fees."
        )
        yield Suspicion(
            Flag.Kind.COINS_PASSED,
            winner.player,
            None,
            tournament.id.hex,
            text,
            _games_of(winner.player, [tournament.id]),
            fresh_games_needed=1,
            tournament=tournament.id,
        )


def _suspicion(player_id: UUID, other_id: UUID | None, text: str, won: list[Payment]) -> Suspicion:
    return Suspicion(
        Flag.Kind.COINS_PASSED,
        player_id,
        other_id,
        "",
        text,
        _games_of(player_id, {payment.tournament for payment in won}),
        fresh_games_needed=FEWEST_WALKOVERS,
    )


def _payments(player_id: UUID) -> Iterator[Payment]:
    """Each loser's coins are shared among the winners, in proportion to what those gained."""
    for tournament_id, stakes in _stakes_with(player_id).items():
        own = stakes[player_id].gain
        gained = sum(stake.gain for stake in stakes.values() if stake.gain > 0)
        lost = -sum(stake.gain for stake in stakes.values() if stake.gain < 0)
        for other in stakes.values():
            if own * other.gain < 0:
                coins = int(own * abs(other.gain) / max(gained, lost))
                yield Payment(tournament_id, other, coins)


def _stakes_with(player_id: UUID) -> dict[UUID, dict[UUID, Stake]]:
    recent = Entry.objects.filter(
        player=player_id,
        seed__isnull=False,
        tournament__status=Tournament.Status.FINISHED,
        tournament__ended_at__gte=clock.now() - WINDOW,
        tournament__entry_fee__gt=0,
        tournament__entrants__lte=LARGEST_FIELD,
    )
    latest = recent.order_by("-id").values_list("tournament", flat=True)[:MOST_GAMES]
    return _stakes_in(list(latest))


def _stakes_in(ids: Collection[UUID]) -> dict[UUID, dict[UUID, Stake]]:
    """By the standings, so that they are known before a director signs the prizes off."""
    stayed = _appearances(ids).exclude(exit=Appearance.Exit.LEFT_EARLY)
    played = set(stayed.values_list("game__match_game__pairing__tournament", "player"))
    stakes: dict[UUID, dict[UUID, Stake]] = defaultdict(dict)
    field = Entry.objects.filter(tournament__in=ids, standing__isnull=False)
    for entry in field.select_related("standing", "player"):
        stakes[entry.tournament_id][entry.player_id] = Stake(
            entry.player_id,
            fee=entry.fee,
            gain=entry.standing.prize - entry.fee,
            is_new=entry.entered_at < entry.player.created_at + NEW_FOR,
            has_played=(entry.tournament_id, entry.player_id) in played,
        )
    return stakes


def _games_of(player_id: UUID, tournament_ids: Collection[UUID]) -> list[UUID]:
    theirs = _appearances(tournament_ids).filter(player=player_id)
    return list(theirs.values_list("game", flat=True))


def _appearances(tournament_ids: Collection[UUID]) -> QuerySet[Appearance]:
    return Appearance.objects.filter(game__match_game__pairing__tournament__in=tournament_ids)
