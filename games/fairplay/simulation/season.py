"""A season on a new server. Everyone plays by day, and the cheats do their work at night.

Only what people do is made up here. Seating, rating, placement and flags are the server's own.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count, cycle, islice, product
from statistics import fmean
from typing import NamedTuple
from uuid import UUID

from games.cpu import Level
from games.fairplay.evidence import examination
from games.fairplay.models import Appearance
from games.fairplay.simulation.archive import MemoryArchive
from games.ladders.models import Ladder, Season
from games.ladders.queueing import pools, repeats
from games.ladders.queueing.seating import Seeker
from games.ladders.rating import cpus, scoring, skill
from games.ladders.rating.ratings import RatingBook
from games.ladders.rating.simulation import Scenario, World

Exit = Appearance.Exit

DAYS = 28
THROWAWAYS = (1, 3, 10)
WAYS_TO_LOSE = {
    "resigning at once": Exit.LEFT_EARLY,
    "resigning late": Exit.LEFT,
    "losing on purpose": Exit.STAYED,
}
HONEST_EXITS = {Exit.STAYED: 0.82, Exit.LEFT: 0.15, Exit.LEFT_EARLY: 0.03}  # Of those who lose.
LATECOMERS = 0.5  # The share of honest players who miss the first day.
TOURISTS = 0.25  # The share who play on one day and never come back.
GAMES_A_VISIT = 3
A_WHOLE_NIGHT = 3600  # Seconds of waiting, after which any two ratings are matched.


class Fate(NamedTuple):
    """How a player ends the season. Any rank is taken to earn a reward."""

    rating: int
    rank: int | None
    flags: list[str]

    @property
    def reward(self) -> str:
        if self.rank is None:
            return "none"
        return "held" if self.flags else "paid"


class Outcome(NamedTuple):
    cheats: dict[str, Fate]
    throwaways: list[Fate]
    honest: list[Fate]


@dataclass
class _Cheat:
    name: str
    player: int
    first_night: int
    games_a_night: int
    victims: Iterator[int | None]  # None is a CPU.
    exit: str = Exit.STAYED


def play_season(scenario: Scenario, *, with_cheats: bool = True) -> Outcome:
    """`scenario.players` are the honest ones."""
    server = _Server(replace(scenario, seats=2))
    honest = range(scenario.players)
    cheats = list(server.recruit_cheats()) if with_cheats else []
    for day in range(DAYS):
        server.play_day(day)
        for cheat in cheats:
            if day >= cheat.first_night:
                server.play_night(cheat)
    throwaways = set(range(len(server.truth))) - {*honest, *(cheat.player for cheat in cheats)}
    return Outcome(
        {cheat.name: server.fate(cheat.player) for cheat in cheats},
        [server.fate(player) for player in sorted(throwaways)],
        [server.fate(player) for player in honest],
    )


class _Server(World):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.season = Season(number=1, ladder=Ladder(pk=1, slug="classic", ruleset="classic"))
        self.book, self.archive = RatingBook([], []), MemoryArchive()
        self.opened_at = self.book.now
        self.joined_at: dict[UUID, datetime] = {}
        self.meetings: defaultdict[int, dict[int, list[datetime]]] = defaultdict(dict)
        self.flags: defaultdict[UUID, set[str]] = defaultdict(set)
        self.game_ids = map(_id, count())
        self.days = {player: self._visits() for player in self.idle}

    def recruit_cheats(self) -> Iterator[_Cheat]:
        """They are as good as the average player, and choose their own pace."""
        rng = self.rng
        for accounts, (way, exit_) in product(THROWAWAYS, WAYS_TO_LOSE.items()):
            player = self._add_account()
            self.days[player] = self._visits(is_regular=True)
            throwaways = [self._add_account() for _ in range(accounts)]
            victims = islice(cycle(throwaways), rng.randint(max(5, accounts), 15 + accounts))
            name = f"fed by {accounts}, {way}"
            yield _Cheat(name, player, rng.randrange(DAYS // 2), rng.randint(2, 5), victims, exit_)
        yield _Cheat("only beats CPUs", self._add_account(), 0, 5, cycle([None]))

    def play_day(self, day: int) -> None:
        self.book.now = self.opened_at + timedelta(days=day)
        self.archive.forget_old(self.book.now)
        self.idle = [player for player, days in self.days.items() if day in days]
        if len(self.idle) > 1:
            for table in islice(self.tables(), len(self.idle) * GAMES_A_VISIT // 2):
                self.play([seeker.player for seeker in table])

    def play_night(self, cheat: _Cheat) -> None:
        for victim in islice(cheat.victims, cheat.games_a_night):
            queue = [cheat.player] if victim is None else [cheat.player, victim]
            seekers = [replace(self.seeker(p, A_WHOLE_NIGHT), cpu_after=0) for p in queue]
            for table in pools.seat_everyone({"ladder": pools.Pool(2, seekers)}):
                seated = {seeker.player for seeker in table.people}
                self._settle([p for p in queue if p in seated], [1, 2], cheat.exit)

    def play(self, players: Sequence[int]) -> None:
        truths = [self.truth[player] for player in players]
        if len(players) == 1:
            truths.append(cpus.RATINGS["classic"][self._levels(players)[0]])
        (exit_,) = self.rng.choices(list(HONEST_EXITS), list(HONEST_EXITS.values()))
        self._settle(players, self.draw_places(truths), exit_)
        self.idle += players

    def seeker(self, player: int, waited: float) -> Seeker[int]:
        return replace(super().seeker(player, waited), unrated_against=self._over_limit(player))

    def fate(self, player: int) -> Fate:
        standings = [self.book.standing(self.season, _id(p)) for p in range(len(self.truth))]
        board = [each for each in standings if each and each.belongs_on_board]
        own, rating = standings[player], self.skills[player].rating
        is_ranked = own is not None and own.belongs_on_board
        rank = 1 + sum(each.rating > rating for each in board) if is_ranked else None
        return Fate(rating, rank, sorted(self.flags[_id(player)]))

    def _settle(self, players: Sequence[int], places: Sequence[int], losers_exit: str) -> None:
        now, ids = self.book.now, [_id(player) for player in players]
        exits = [losers_exit if place > 1 else Exit.STAYED for place in places]
        is_repeat = players[-1] in self._over_limit(players[0])
        result = scoring.Result(
            next(self.game_ids),
            now,
            ids,
            places,
            self._levels(players),
            left=[pk for pk, how in zip(ids, exits, strict=False) if how],
            ignored=repeats.pairs_at(ids) if is_repeat else (),
        )
        for pk in ids:
            self.joined_at.setdefault(pk, now)
        changes = scoring.score(result, self.season, self.book, self.joined_at)
        for player, change in zip(players, changes, strict=True):
            self.skills[player], self.last_opponents[player] = change.after, players
        for first, second in result.meetings:
            times = self.meetings[first.int].setdefault(second.int, [])
            self.meetings[second.int][first.int] = times
            times.append(now)
        if not result.levels:
            self._examine(
                [
                    Appearance(
                        game_id=result.game_id,
                        player_id=change.player_id,
                        at=now,
                        place=place,
                        exit=how,
                        ladder=self.season.ladder.slug,
                        rating=change.rating_before,
                    )
                    for change, place, how in zip(changes, places, exits, strict=True)
                ]
            )

    def _examine(self, table: Sequence[Appearance]) -> None:
        """No moderator ever comes, so a flag stays open."""
        self.archive.add(table)
        for seat in table:
            for suspicion in examination.suspicions_about(seat.player_id, self.archive):
                for named in suspicion.named:
                    self.flags[named].add(suspicion.kind.value)

    def _over_limit(self, player: int) -> set[int]:
        now, fewest = self.book.now, min(repeats.MOST_MEETINGS.values())
        return {
            other
            for other, times in self.meetings[player].items()
            if len(times) >= fewest and repeats.is_over_limit([now - at for at in times])
        }

    def _levels(self, players: Sequence[int]) -> list[Level]:
        rating = fmean(self.skills[player].rating for player in players)
        return [cpus.nearest_level("classic", rating)] * (2 - len(players))

    def _add_account(self) -> int:
        self.truth.append(skill.FIRST_RATING)
        self.skills.append(skill.Skill())
        return len(self.truth) - 1

    def _visits(self, *, is_regular: bool = False) -> set[int]:
        """The days on which someone plays. A regular's games come to about `scenario.games`."""
        rng = self.rng
        first = rng.randrange(DAYS // 2) if rng.random() < LATECOMERS else 0
        if not is_regular and rng.random() < TOURISTS:
            return {first}
        keenness = rng.uniform(0.3, 1.7) * self.scenario.games / GAMES_A_VISIT / DAYS
        return {first, *(day for day in range(first, DAYS) if rng.random() < keenness)}


def _id(number: int) -> UUID:
    return UUID(int=number)
