"""Players of known skill, sent through the real seating and rating code on a clock of their own."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from statistics import correlation, fmean, median

from games.ladders.queueing import pools, seating
from games.ladders.queueing.seating import Seeker
from games.ladders.rating import cpus, skill
from games.ladders.rating.skill import Skill

# Luck of this scale makes 400 points of true skill odds of ten to one.
LUCK = 400 / math.log(10)
CHECKPOINTS = (1, 3, 5, 10, 20, 40, 80, 160, 320)


@dataclass(frozen=True)
class Scenario:
    players: int = 500
    games: int = 40  # For each player, on average.
    seats: int = 2
    arrivals: float = 10  # A minute.
    spread: float = 200  # The standard deviation of true skill, in rating points.
    drift: float = 5  # That of its change with each game.
    widening: float = seating.WIDENING_A_SECOND
    tau: float = skill.TAU
    cpu_after: float = math.inf  # The seconds after which players take CPUs.
    seed: int = 1


@dataclass(frozen=True)
class Accuracy:
    games: int
    order: float  # Spearman's correlation between ratings and true skill.
    error: float  # The median distance between them, in rating points.


@dataclass
class Report:
    waits: list[float] = field(default_factory=list)
    rating_gaps: list[float] = field(default_factory=list)
    true_gaps: list[float] = field(default_factory=list)
    accuracy: list[Accuracy] = field(default_factory=list)
    people_met: int = 0
    cpus_met: int = 0

    @property
    def human_share(self) -> float:
        return self.people_met / (self.people_met + self.cpus_met)


def simulate(scenario: Scenario) -> Report:
    world, report = World(scenario), Report()
    checkpoints = [games for games in CHECKPOINTS if games < scenario.games] + [scenario.games]
    for table in world.tables():
        truths = [world.truth[seeker.player] for seeker in table]
        report.waits += [seeker.waited for seeker in table]
        report.people_met += len(table) * (len(table) - 1)
        report.cpus_met += len(table) * (scenario.seats - len(table))
        report.rating_gaps.append(seating.rating_gap(table))
        report.true_gaps.append(max(truths) - min(truths))
        world.play([seeker.player for seeker in table])
        while checkpoints and len(report.waits) >= checkpoints[0] * scenario.players:
            report.accuracy.append(world.accuracy(checkpoints.pop(0)))
        if not checkpoints:
            break
    return report


class World:
    """Players arrive at random, and a game takes no time: only the rate of arrival sets waits."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.rng = Random(scenario.seed)
        self.idle = list(range(scenario.players))
        self.truth = [self.rng.gauss(skill.FIRST_RATING, scenario.spread) for _ in self.idle]
        self.skills = [Skill()] * scenario.players
        self.last_opponents: dict[int, Sequence[int]] = {}

    def tables(self) -> Iterator[Sequence[Seeker[int]]]:
        scenario, now, next_arrival = self.scenario, 0.0, 0.0
        queued_at: dict[int, float] = {}
        while True:
            now += seating.PASS_SECONDS
            if len(queued_at) < scenario.seats:
                first_due = min(queued_at.values(), default=math.inf) + scenario.cpu_after
                passes = math.ceil(min(next_arrival, first_due) / seating.PASS_SECONDS)
                now = max(now, seating.PASS_SECONDS * passes)
            while next_arrival <= now:
                if self.idle:
                    queued_at[self.idle.pop(self.rng.randrange(len(self.idle)))] = next_arrival
                next_arrival += self.rng.expovariate(scenario.arrivals / 60)
            seekers = [self.seeker(player, now - since) for player, since in queued_at.items()]
            pool = pools.Pool(scenario.seats, seekers)
            for table in pools.seat_everyone({"ladder": pool}, scenario.widening):
                for seeker in table.people:
                    del queued_at[seeker.player]
                yield table.people

    def play(self, players: Sequence[int]) -> None:
        """CPUs take any seats that these players leave empty."""
        skills = [self.skills[p] for p in players]
        level = cpus.nearest_level("classic", fmean(own.rating for own in skills))
        fill = [cpus.skill_of("classic", level)] * (self.scenario.seats - len(players))
        truths = [self.truth[p] for p in players] + [cpu.rating for cpu in fill]
        places = self.draw_places(truths)
        rated = skill.rate(skills + fill, places, tau=self.scenario.tau)
        for player, before, after in zip(players, skills, rated, strict=False):
            assert after is not None
            if fill:
                is_rated = cpus.is_rated(before.rating, cpus.USUAL_CEILING)
                after = cpus.capped(after, cpus.USUAL_CEILING) if is_rated else before
            self.skills[player], self.last_opponents[player] = after, players
            self.truth[player] += self.rng.gauss(0, self.scenario.drift)
        self.idle += players

    def draw_places(self, truths: Sequence[float]) -> list[int]:
        form = [true - LUCK * math.log(self.rng.expovariate(1)) for true in truths]
        return [1 + sum(other > own for other in form) for own in form]

    def accuracy(self, games: int) -> Accuracy:
        ratings = [each.rating for each in self.skills]
        # Ratings can only ever find differences, so the two scales are first centred alike.
        offset = fmean(ratings) - fmean(self.truth)
        errors = [abs(r - offset - true) for r, true in zip(ratings, self.truth, strict=True)]
        order = correlation(_ranks([each.mu for each in self.skills]), _ranks(self.truth))
        return Accuracy(games, order, median(errors))

    def seeker(self, player: int, waited: float) -> Seeker[int]:
        own, met = self.skills[player], self.last_opponents.get(player, ())
        cpu_after = self.scenario.cpu_after
        return Seeker(
            player, own.rating, own.deviation, waited, last_opponents=met, cpu_after=cpu_after
        )


def _ranks(values: Sequence[float]) -> list[int]:
    in_order = sorted(range(len(values)), key=values.__getitem__)
    return sorted(range(len(values)), key=in_order.__getitem__)
