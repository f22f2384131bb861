"""A demo game from the start of a finished game's turn."""

from uuid import UUID

from msgspec.structs import replace

from common.refusals import InvalidRequest
from games.cpu import Level
from games.play import pace
from games.play.selectors import record_of
from games.play.snapshots import GameSnapshot, Occupant
from games.play.starting import lobby
from games.rules import Position, State, outcomes, position_of


def try_again(
    game: GameSnapshot, player_id: UUID, round_and_turn: tuple[int, int], cpu: Level
) -> GameSnapshot:
    """The player takes the seat whose turn it was, and CPUs take the others."""
    states = (state for state, _ in outcomes(record_of(game)) if state.result is None)
    start = next((each for each in states if (each.round, each.turn) == round_and_turn), None)
    if start is None:
        raise InvalidRequest("The game had no such turn in that round.", field="/turn")
    position = _from_the_seat_on_turn(start)
    return lobby.create_game(
        player_id,
        lobby.terms_for(game.terms.ruleset, "demo"),
        [Occupant(cpu=cpu)] * (len(position.hands) - 1),
        turn_seconds=pace.LONGEST_DEMO_TURN_SECONDS,
        position=position,
        chose_cards=False,
    )


def _from_the_seat_on_turn(state: State) -> Position:
    """A demo's creator has seat 0, and a position has no seats that were left."""
    count = len(state.hands)
    order = [(state.seat + step) % count for step in range(count)]
    order = [seat for seat in order if seat not in state.left]
    numbers = {seat: number for number, seat in enumerate(order)}
    # Owning a meld lets a seat lay off, so a leaver's go to a seat that has one, if there is any.
    owners = (numbers[meld.owner] for meld in state.melds if meld.owner in numbers)
    heir = next(owners, len(order) - 1)
    return replace(
        position_of(state),
        seat=0,
        hands=tuple(state.hands[seat] for seat in order),
        melds=tuple(replace(meld, owner=numbers.get(meld.owner, heir)) for meld in state.melds),
        timeouts=(),
        points=tuple(state.points[seat] for seat in order),
        totals=tuple(state.totals[seat] for seat in order),
        summons=tuple(state.summons[seat] for seat in order),
    )
