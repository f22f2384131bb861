"""What a player's reviewed games show. It is pure, so that `benchmarks.cheats` runs it as it is.

docs/review.md gives the thresholds and how they were measured.
"""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby, islice
from math import exp, lgamma, log
from typing import Literal, NamedTuple
from uuid import UUID

from games.review.findings import DiscardEvidence, Findings

FEWEST_GAMES = 5
LATEST_GAMES = 20

_FEEDING_LIKELIER = 1_000  # Times as likely from a feeder as from an honest player.
_AIMED_BY_A_FEEDER = 0.4
_AIMED_BY_HABIT = 0.05  # Some honest habits of discarding suit an opponent more than chance would.
_DISCARDS_A_ROUND = 5  # Those of one round are not independent.

_THROWING_ODDS = 1 / 2_000
_THROWN_LOSS = 0.5  # By the two worst plays of a game.
# Until their other games show otherwise, a player is taken to lose games so as often as a beginner.
_BEGINNERS_THROW = 0.12
_GAMES_ASSUMED = 10

_COPYING_ODDS = 1 / 10_000
_HONEST_MATCHING = 0.85
_COPIED_SHARE = 0.95


class ReviewedGame(NamedTuple):
    id: UUID
    players: Sequence[UUID | None]  # By seat. None is a CPU.
    places: Sequence[int]
    findings: Findings


class Pattern(NamedTuple):
    kind: Literal["fed_discards", "thrown_games", "matches_cpu"]
    player: UUID  # Who made the choices.
    other: UUID | None  # Who gained by them.
    text: str
    games: list[UUID]


def patterns_around(player: UUID, games: Sequence[ReviewedGame]) -> Iterator[Pattern]:
    """In the player's own choices, and in those of others that favoured them."""
    if len(games) < FEWEST_GAMES:
        return
    yield from _copying(player, games)
    for other in sorted({each for game in games for each in game.players if each} - {player}):
        for giver, taker in ((player, other), (other, player)):
            yield from _feeding(giver, taker, games)
            yield from _throwing(giver, taker, games)


def _feeding(giver: UUID, taker: UUID, games: Sequence[ReviewedGame]) -> Iterator[Pattern]:
    discards = [(game, discard) for game in games for discard in _discards(game, giver, taker)]
    if not (fitting := [(game, discard) for game, discard in discards if discard.fits]):
        return
    if sum(log(_likelier_if_fed(discard)) for _, discard in discards) < log(_FEEDING_LIKELIER):
        return
    expected = sum(discard.share_fitting for _, discard in discards)
    costly = sum(
        choice.lost > 0
        for game, discard in fitting
        for choice in game.findings.evidence
        if (choice.round, choice.turn, choice.kind) == (discard.round, discard.turn, "play")
    )
    if 2 * costly >= len(fitting):
        text = (
            f"{{player}} had {len(discards)} early chances to discard a card that made a meld in "
            f"{{other}}'s hidden hand, and took {len(fitting)}, {costly} of them at their own "
            f"cost. Someone who could not see that hand would take about {expected:.0f}."
        )
        in_games = list({game.id for game, _ in fitting})
        yield Pattern("fed_discards", giver, taker, text, in_games)


def _likelier_if_fed(discard: DiscardEvidence) -> float:
    """A fitting card says the more, the fewer of the discarder's cards would have fitted."""
    if not discard.fits:
        return 1 - _AIMED_BY_A_FEEDER
    if_honest = _AIMED_BY_HABIT + (1 - _AIMED_BY_HABIT) * discard.share_fitting
    return _AIMED_BY_A_FEEDER / if_honest + 1 - _AIMED_BY_A_FEEDER


def _discards(game: ReviewedGame, giver: UUID, taker: UUID) -> Iterator[DiscardEvidence]:
    between = (
        discard
        for discard in game.findings.discards
        if (game.players[discard.seat], game.players[discard.to]) == (giver, taker)
    )
    for _, of_round in groupby(between, key=lambda discard: discard.round):
        yield from islice(of_round, _DISCARDS_A_ROUND)


def _throwing(giver: UUID, taker: UUID, games: Sequence[ReviewedGame]) -> Iterator[Pattern]:
    own = [game for game in games if giver in game.players]
    shared = [game for game in own if taker in game.players]
    elsewhere = [_is_thrown(game, giver) for game in own if taker not in game.players]
    thrown = [
        game.id
        for game in shared
        if _is_thrown(game, giver) and _place(game, taker) < _place(game, giver)
    ]
    usual = (sum(elsewhere) + _BEGINNERS_THROW * _GAMES_ASSUMED) / (len(elsewhere) + _GAMES_ASSUMED)
    if len(thrown) >= FEWEST_GAMES and _at_least(len(thrown), len(shared), usual) < _THROWING_ODDS:
        text = (
            f"{{player}} lost {len(thrown)} of {len(shared)} games to {{other}} after giving away "
            f"{_THROWN_LOSS:.0%} or more of a chance to win in two plays."
        )
        yield Pattern("thrown_games", giver, taker, text, thrown)


def _is_thrown(game: ReviewedGame, player: UUID) -> bool:
    seat = game.players.index(player)
    losses = [one.lost for one in game.findings.evidence if (one.seat, one.kind) == (seat, "play")]
    return game.places[seat] > 1 and sum(nlargest(2, losses)) >= _THROWN_LOSS


def _place(game: ReviewedGame, player: UUID) -> int:
    return game.places[game.players.index(player)]


def _copying(player: UUID, games: Sequence[ReviewedGame]) -> Iterator[Pattern]:
    """Anyone finds an obvious play, so only close choices count."""
    close = [
        choice
        for game in games
        for choice in game.findings.evidence
        if game.players[choice.seat] == player and not choice.obvious
    ]
    for level in ("hard", "expert"):
        same = sum(level in choice.matched for choice in close)
        is_nearly_all = same >= _COPIED_SHARE * len(close)
        if is_nearly_all and _at_least(same, len(close), _HONEST_MATCHING) < _COPYING_ODDS:
            text = (
                f"{{player}} chose as the {level} CPU would in {same} of {len(close)} close "
                f"choices, over {len(games)} games."
            )
            yield Pattern("matches_cpu", player, None, text, [game.id for game in games])
            return


def _at_least(hits: int, tries: int, chance: float) -> float:
    """The binomial tail, in logarithms because a Rivals game has hundreds of choices."""
    return sum(
        exp(
            lgamma(tries + 1)
            - lgamma(count + 1)
            - lgamma(tries - count + 1)
            + count * log(chance)
            + (tries - count) * log(1 - chance)
        )
        for count in range(hits, tries + 1)
    )
