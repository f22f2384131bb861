"""Players who time out as often as they can without forfeiting, move, and do it again."""

from collections import Counter
from collections.abc import Iterable, Iterator
from uuid import UUID

from common.db import lists
from games.fairplay.evidence.flags import Suspicion
from games.fairplay.models import Flag, Stall
from games.play.snapshots import PUBLIC_MODES, Change
from games.rules import TimedOut
from games.rules.rulesets import TIMEOUTS_TO_FORFEIT

TIMEOUTS_IN_A_STALL = TIMEOUTS_TO_FORFEIT - 1
# A game's first stall is free: whoever loses their connection makes one.
FEWEST_REPEATS = 2


def note_stalls(changes: Iterable[Change]) -> None:
    """As they happen, since a stalled game can take hours to end."""
    lists.insert(
        [
            Stall(game_id=change.game.id, player_id=player.id)
            for change in changes
            if change.game.terms.mode in PUBLIC_MODES
            for event in change.step.events
            if isinstance(event, TimedOut) and event.timeouts == TIMEOUTS_IN_A_STALL
            if event.seat is not None and (player := change.game.seats[event.seat].player)
        ]
    )


def suspicions(player_id: UUID) -> Iterator[Suspicion]:
    by_game = Counter(Stall.objects.filter(player=player_id).values_list("game", flat=True))
    repeated = {game_id: stalls for game_id, stalls in by_game.items() if stalls > 1}
    stalls = sum(repeated.values())
    if stalls - len(repeated) >= FEWEST_REPEATS:
        games = "one game" if len(repeated) == 1 else f"{len(repeated)} games"
        yield Suspicion(
            Flag.Kind.STALLING,
            player_id,
            None,
            about="",
            text=f"{{player}} let {TIMEOUTS_IN_A_STALL} turns in a row run out {stalls} times in "
            f"{games}, moving in between.",
            games=list(repeated),
            fresh_games_needed=1,
        )
