"""Who is screened, on which games, and the flags that follow."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from common import clock
from common.scheduling.faults import logged_and_skipped
from games.analysis import asking, selectors
from games.fairplay.evidence import flags, history
from games.fairplay.models import Appearance, Flag, Screening, Voiding
from games.fairplay.screening import patterns
from games.fairplay.screening.patterns import FEWEST_GAMES, LATEST_GAMES, ReviewedGame
from games.ladders.boards import rewards
from games.ladders.models import Season
from games.play import store
from games.tournaments.models import Tournament
from games.tournaments.selectors import winners_of

PLAYERS_AT_ONCE = 10
MOST_WINNERS = 20
LONGEST_WAIT_FOR_REWARDS = timedelta(minutes=30)


def screen_prize_winners(tournament: Tournament) -> None:
    if tournament.status == Tournament.Status.FINISHED:
        Screening.begin(winners_of(tournament)[:MOST_WINNERS])


def screen_season_winners(season: Season) -> bool:
    """Whether the rewards should wait, so that a flag can still hold one."""
    winners = rewards.next_to_be_paid(season, MOST_WINNERS)
    games = {player_id: _games_of(player_id) for player_id in winners}
    waiting = [player_id for player_id in winners if _await_reviews(games[player_id])]
    if waiting and clock.now() < season.ends_at + LONGEST_WAIT_FOR_REWARDS:
        return True
    Screening.begin(waiting)
    for player_id in winners:
        _examine(player_id, games[player_id])
    return False


def carry_on() -> None:
    for screening in Screening.objects.order_by("at")[:PLAYERS_AT_ONCE]:
        if screen(screening.pk):
            screening.delete()


def screen(player_id: UUID) -> bool:
    """False while it waits for reviews."""
    game_ids = _games_of(player_id)
    if _await_reviews(game_ids):
        return False
    _examine(player_id, game_ids)
    return True


def _games_of(player_id: UUID) -> list[UUID]:
    """The latest that the player and another really played. Empty if too few to judge."""
    early = Appearance.Exit.LEFT_EARLY
    played = [
        own.game_id
        for own, others in history.sittings_of(player_id)
        if own.exit != early and any(other.exit != early for other in others)
    ]
    void = set(Voiding.objects.filter(game__in=played).values_list("game", flat=True))
    latest = [game_id for game_id in played if game_id not in void][:LATEST_GAMES]
    return latest if len(latest) >= FEWEST_GAMES else []


def _await_reviews(game_ids: Collection[UUID]) -> bool:
    """Asks for those that are missing, and says whether any is still to come."""
    asking.ask_for_evidence(game_ids)
    return selectors.awaited().filter(pk__in=game_ids).exists()


def _examine(player_id: UUID, game_ids: Collection[UUID]) -> None:
    with logged_and_skipped("The screening", player_id):
        for pattern in patterns.patterns_around(player_id, _reviewed(game_ids)):
            flags.raise_flag(
                flags.Suspicion(
                    Flag.Kind.CHOICES,
                    pattern.player,
                    pattern.other,
                    about=pattern.kind,
                    text=pattern.text,
                    games=pattern.games,
                    fresh_games_needed=FEWEST_GAMES,
                )
            )


def _reviewed(game_ids: Collection[UUID]) -> list[ReviewedGame]:
    findings = selectors.findings_of(game_ids)
    return [
        ReviewedGame(
            game.id,
            [seat.player.id if seat.player else None for seat in game.seats],
            game.state.result.places,
            findings[game.id],
        )
        for game in (store.load_games(list(findings)) if findings else [])
        if game and game.state and game.state.result
    ]
