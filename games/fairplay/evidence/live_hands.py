"""Demo games that copy a hand from a ranked or tournament game, to see what the CPU would play.

The request that makes a demo game only leaves a `PositionCheck`, whatever its cards are. So neither
its answer nor the time that it takes can tell a player what somebody else holds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple
from uuid import UUID

from common.scheduling.faults import logged_and_skipped
from games import rules
from games.fairplay.evidence.flags import Suspicion
from games.fairplay.models import Flag
from games.play import selectors, store
from games.play.models import Game
from games.play.snapshots import PUBLIC_MODES, GameSnapshot
from games.rules import Card, Cards, State

# The likeness that chance does not explain: in one's own game, and among a whole server's hands.
OWN_LIKENESS = 3
OTHERS_LIKENESS = 7


class _Demo(NamedTuple):
    id: UUID
    creator: UUID
    made_at: datetime
    ruleset: str
    hands: Sequence[Cards]


def suspicions(demo_rows: Sequence[Game]) -> Iterator[Suspicion]:
    """One pass over the games that were in play serves all of these demo games."""
    demos = []
    for row in demo_rows:
        with logged_and_skipped("Reading a position", row.pk):
            demos.append(_demo(row))
    since = min(row.created_at for row in demo_rows)
    settled_since = Game.objects.filter(mode__in=PUBLIC_MODES, settled_at__gte=since)
    # In this order, a game that is settled between the two reads is still found.
    stored = dict(selectors.unsettled_public_games().values_list("pk", "snapshot"))
    stored.update(settled_since.values_list("pk", "snapshot"))
    for game_id, snapshot in stored.items():
        with logged_and_skipped("Comparing hands", game_id):
            yield from _copies(store.decode_game(snapshot), demos)


def likeness(one: Cards, other: Cards) -> int:
    """The cards that two hands share, less those that they do not."""
    shared = (Counter(one) & Counter(other)).total()
    return shared - (len(one) - shared) - (len(other) - shared)


def _demo(row: Game) -> _Demo:
    game = store.decode_game(row.snapshot)
    assert game.position is not None
    assert game.creator is not None
    start, _ = rules.start_from(game.terms, game.position, bytes(rules.SEED_BYTES))
    return _Demo(game.id, game.creator, row.created_at, game.terms.ruleset, start.hands)


def _copies(game: GameSnapshot, demos: Sequence[_Demo]) -> Iterator[Suspicion]:
    if (state := game.state) is None:
        return
    for seat, occupant in enumerate(game.seats):
        if occupant.player is None:
            continue
        holder, lately = occupant.player.id, _held_lately(state, seat)
        for demo in demos:
            is_own = demo.creator == holder
            if demo.ruleset != game.terms.ruleset or not (is_own or _may_copy(demo, lately)):
                continue
            held = _hand_at(game, seat, demo.made_at)
            needed = OWN_LIKENESS if is_own else OTHERS_LIKENESS
            if any(likeness(hand, held) >= needed for hand in demo.hands):
                yield _suspicion(demo, game, holder)


def _held_lately(state: State, seat: int) -> set[Card]:
    """Roughly, since the seat may have played on after its hand was copied."""
    melded = [card for meld in state.melds if meld.owner == seat for card in meld.cards]
    given_up = dict(zip(state.left, state.left_hands, strict=True)).get(seat, ())
    discarded = state.discards[-len(state.hands) :]
    return {*state.hands[seat], *given_up, *state.rules.bare(melded), *discarded}


def _may_copy(demo: _Demo, lately: set[Card]) -> bool:
    """A cheap test, which spares nearly every game a replay."""
    return any(
        2 * sum(map(lately.__contains__, hand)) - len(hand) >= OTHERS_LIKENESS
        for hand in demo.hands
    )


def _hand_at(game: GameSnapshot, seat: int, at: datetime) -> Cards:
    """Empty unless the seat was in play at that time."""
    assert game.state is not None
    state, _ = rules.deal(game.terms, len(game.seats), game.state.seed)
    is_dealt = False
    for step in takewhile(lambda step: step.at <= at, store.steps_of(game)):
        is_dealt = is_dealt or any(isinstance(event, rules.Dealt) for event in step.events)
        for move in step.moves:
            state, _ = rules.apply(state, state.seat if move.seat is None else move.seat, move)
    return state.hands[seat] if is_dealt and state.result is None else ()


def _suspicion(demo: _Demo, game: GameSnapshot, holder: UUID) -> Suspicion:
    """It names no card, since the game may still be live."""
    is_own = demo.creator == holder
    return Suspicion(
        Flag.Kind.LIVE_HAND,
        holder,
        None if is_own else demo.creator,
        about=game.id.hex,
        text=f"{'{player}' if is_own else '{other}'} set up a demo game with the hand that "
        f"{'they' if is_own else '{player}'} then held in a {game.terms.mode} game.",
        games=[game.id, demo.id],
        fresh_games_needed=1,
    )
