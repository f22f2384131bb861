from collections.abc import Iterator
from uuid import UUID

from common.scheduling.faults import logged_and_skipped
from games.fairplay.evidence import (
    feeding,
    flags,
    forfeits,
    history,
    live_hands,
    new_money,
    passed_coins,
    shared_tables,
    stalling,
)
from games.fairplay.models import Appearance, PositionCheck, PrizeCheck, Stall
from games.tournaments.models import Tournament

BATCH_SIZE = 500
POSITIONS_AT_ONCE = 50


def examine_play() -> None:
    """Everything that is waiting, apart from prizes."""
    examine_new_games()
    examine_stalls()
    examine_positions()


def examine_new_games() -> None:
    """Looks again at each player who has finished a game since the last time."""
    waiting = Appearance.objects.filter(is_examined=False).order_by("id")
    while batch := list(waiting.values_list("id", "game", "player")[:BATCH_SIZE]):
        ids, game_ids, player_ids = map(set, zip(*batch, strict=True))
        history.add_ratings(game_ids)
        paid = Tournament.objects.filter(pairings__games__game__in=game_ids, entry_fee__gt=0)
        checks = [PrizeCheck(pk=pk) for pk in set(paid.values_list("pk", flat=True))]
        PrizeCheck.objects.bulk_create(checks, ignore_conflicts=True)
        for player_id in _worth_a_look(player_ids):
            with logged_and_skipped("The examination", player_id):
                for suspicion in suspicions_about(player_id, history):
                    flags.raise_flag(suspicion)
        Appearance.objects.filter(pk__in=ids).update(is_examined=True)


def suspicions_about(player_id: UUID, archive: history.Archive) -> Iterator[flags.Suspicion]:
    sittings = archive.sittings_of(player_id)
    yield from shared_tables.suspicions(player_id, sittings, archive)
    yield from (forfeited := list(forfeits.suspicions(player_id, sittings)))
    in_evidence = {game_id for suspicion in forfeited for game_id in suspicion.games}
    for fed in feeding.suspicions(player_id, sittings, archive):
        if not in_evidence.issuperset(fed.games):
            yield fed


def _worth_a_look(player_ids: set[UUID]) -> set[UUID]:
    """Reading a player's games is dear, and counting shows that most can raise no suspicion."""
    return history.who_stand_out(
        player_ids,
        meetings=min(shared_tables.FEWEST_MEETINGS, forfeits.FEWEST_FORFEITS),
        gifts=forfeits.FEWEST_GIFTS,
        easy_wins=feeding.FEWEST_WINS,
        repeat_wins=feeding.FEWEST_LOSSES,
    )


def examine_stalls() -> None:
    waiting = Stall.objects.filter(is_examined=False).order_by("id")
    while batch := dict(waiting.values_list("id", "player")[:BATCH_SIZE]):
        for player_id in set(batch.values()):
            with logged_and_skipped("The examination", player_id):
                for suspicion in stalling.suspicions(player_id):
                    flags.raise_flag(suspicion)
        Stall.objects.filter(pk__in=batch).update(is_examined=True)


def examine_positions() -> None:
    waiting = PositionCheck.objects.select_related("game").order_by("pk")
    while demos := [check.game for check in waiting[:POSITIONS_AT_ONCE]]:
        for suspicion in live_hands.suspicions(demos):
            flags.raise_flag(suspicion)
        PositionCheck.objects.filter(game__in=demos).delete()
        if len(demos) < POSITIONS_AT_ONCE:
            return  # Or a steady trickle of positions would keep this reading the live games.


def examine_prizes() -> None:
    for check in PrizeCheck.objects.select_related("tournament"):
        if not check.tournament.is_under_way:
            with logged_and_skipped("The examination", check.pk):
                if check.tournament.status == Tournament.Status.FINISHED:
                    for detector in (new_money, passed_coins):
                        for suspicion in detector.suspicions(check.tournament):
                            flags.raise_flag(suspicion)
                check.delete()
