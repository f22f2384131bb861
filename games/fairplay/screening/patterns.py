"""What a player's reviewed games show. It is pure, so that `benchmarks.cheats` runs it as it is.

docs/review.md gives the thresholds and how they were measured.
"""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby, islice
from math import exp, lgamma, log
from typing import Literal, NamedTuple
from uuid import UUID

from games.review.findings import ChoiceEvidence, DiscardEvidence, Findings

FEWEST_GAMES = 5
LATEST_GAMES = 20

_FEEDING_LIKELIER = 1_000  # Times as likely from a feeder as from an honest player.
_AIMED_BY_FEEDERS = 0.4, 0.7  # The share of their chances that a wary one takes, and a bold one.
_AIMED_BY_HABIT = 0.05  # Some honest habits of discarding suit an opponent more than chance would.
_DISCARDS_A_ROUND = 5  # Those of one round are not independent.

_THROWING_ODDS = 1 / 2_000
_THROWN_LOSS = 0.5  # By the two worst plays of a game.
# Until their other games show otherwise, a player is taken to lose games so as often as a beginner.
_BEGINNERS_THROW = 0.12
_BEGINNERS_PASS_UP = 0.25  # Of the games in which they could go out. They overlook joker swaps.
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
    likeliest = max(
        sum(log(_likelier_if_fed(discard, aimed)) for _, discard in discards)
        for aimed in _AIMED_BY_FEEDERS
    )
    if likeliest < log(_FEEDING_LIKELIER):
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


def _likelier_if_fed(discard: DiscardEvidence, aimed: float) -> float:
    """A fitting card says the more, the fewer of the discarder's cards would have fitted."""
    if not discard.fits:
        return 1 - aimed
    if_honest = _AIMED_BY_HABIT + (1 - _AIMED_BY_HABIT) * discard.share_fitting
    return aimed / if_honest + 1 - aimed


def _discards(game: ReviewedGame, giver: UUID, taker: UUID) -> Iterator[DiscardEvidence]:
    """Without a round's first discard, which from honest players fits more often than by chance."""
    between = (
        discard
        for discard in game.findings.discards
        if (game.players[discard.seat], game.players[discard.to]) == (giver, taker)
        and discard.turn > len(game.players)
    )
    for _, of_round in groupby(between, key=lambda discard: discard.round):
        yield from islice(of_round, _DISCARDS_A_ROUND)


def _throwing(giver: UUID, taker: UUID, games: Sequence[ReviewedGame]) -> Iterator[Pattern]:
    own = [game for game in games if giver in game.players]
    winnable = [game for game in own if any(play.could_win for play in _plays(game, giver))]
    given_away = [game for game in own if _gave_much_away(game, giver)]
    giving_away = f"after giving away {_THROWN_LOSS:.0%} or more of a chance to win in two plays"
    signs = (
        (winnable, winnable, _BEGINNERS_PASS_UP, "in which they could have gone out"),
        (own, given_away, _BEGINNERS_THROW, giving_away),
    )
    for among, suspect, of_beginners, how in signs:
        lost = [game for game in suspect if _place(game, giver) > 1]
        shared = sum(taker in game.players for game in among)
        to_taker = [game for game in lost if taker in game.players]
        assumed = of_beginners * _GAMES_ASSUMED
        usual = (len(lost) - len(to_taker) + assumed) / (len(among) - shared + _GAMES_ASSUMED)
        thrown = [game.id for game in to_taker if _place(game, taker) < _place(game, giver)]
        if len(thrown) >= FEWEST_GAMES and _at_least(len(thrown), shared, usual) < _THROWING_ODDS:
            text = f"Against {{other}}, {{player}} lost {len(thrown)} of {shared} games {how}."
            yield Pattern("thrown_games", giver, taker, text, thrown)
            return


def _gave_much_away(game: ReviewedGame, player: UUID) -> bool:
    return sum(nlargest(2, [play.lost for play in _plays(game, player)])) >= _THROWN_LOSS


def _plays(game: ReviewedGame, player: UUID) -> list[ChoiceEvidence]:
    seat = game.players.index(player)
    return [one for one in game.findings.evidence if (one.seat, one.kind) == (seat, "play")]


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
