import math
from argparse import ArgumentParser
from dataclasses import fields
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.fairplay.simulation.season import play_season
from games.ladders.activity import percentile
from games.ladders.rating.simulation import Scenario, simulate

# Each option's least and greatest value, and its meaning.
OPTIONS = {
    "players": (4, 100_000, "how many take part"),
    "games": (1, 1000, "games for each player, on average"),
    "seats": (2, 4, "players at a table"),
    "arrivals": (0.1, 100_000, "players who join the queue each minute"),
    "spread": (1, 1000, "standard deviation of true skill, in rating points"),
    "drift": (0, 100, "standard deviation of a player's change in skill with each game"),
    "widening": (0.5, 1000, "rating points by which a window widens each second"),
    "tau": (0, 5, "uncertainty added before each game"),
    "cpu_after": (0, math.inf, "seconds after which players accept CPUs"),
    "seed": (0, 2**32, "the same seed gives the same report"),
}
PERCENTILES = (50, 90, 99)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


class Command(BaseCommand):
    help = "Send players of known skill through the matchmaker and the ratings. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        for field in fields(Scenario):
            meaning = f"{OPTIONS[field.name][2]} (default: %(default)s)"
            parser.add_argument(
                _flag(field.name), type=field.type, default=field.default, help=meaning
            )
        parser.add_argument(
            "--cheats",
            action="store_true",
            help="play a season with cheats, and show what it pays them",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        for name, (least, most, _) in OPTIONS.items():
            if not least <= options[name] <= most:
                raise CommandError(
                    f"{_flag(name)} is from {least} to {most:,}, not {options[name]}."
                )
        scenario = Scenario(**{name: options[name] for name in OPTIONS})
        if options["cheats"]:
            self._show_cheats(scenario)
        else:
            self._show_ladder(scenario)

    def _show_cheats(self, scenario: Scenario) -> None:
        for name in ("seats", "tau"):
            if getattr(scenario, name) != (usual := getattr(Scenario, name)):
                raise CommandError(f"With --cheats, {_flag(name)} must be {usual}.")
        outcome = play_season(scenario)
        line = "{:<30}{:>7}{:>6}{:>8}  {}".format
        self.stdout.write(line("cheat", "rating", "rank", "reward", "flags"))
        for name, fate in outcome.cheats.items():
            cells = fate.rating, fate.rank or "-", fate.reward, ", ".join(fate.flags) or "-"
            self.stdout.write(line(name, *cells))
        self.stdout.write("")
        self._row("", "accounts", "paid", "held")
        for label, fates in [("throwaways", outcome.throwaways), ("honest", outcome.honest)]:
            rewards = [fate.reward for fate in fates]
            self._row(label, *map(str, (len(fates), rewards.count("paid"), rewards.count("held"))))

    def _show_ladder(self, scenario: Scenario) -> None:
        report = simulate(scenario)
        self._row("", *(f"p{percent}" for percent in PERCENTILES))
        for label, values, digits in [
            ("wait, seconds", report.waits, 1),
            ("gap in rating", report.rating_gaps, 0),
            ("gap in true skill", report.true_gaps, 0),
        ]:
            self._row(label, *(f"{percentile(values, p):.{digits}f}" for p in PERCENTILES))
        if math.isfinite(scenario.cpu_after):
            self._row("human opponents", f"{report.human_share:.1%}")
        self.stdout.write("")
        self._row("games each", "order", "error")
        for point in report.accuracy:
            self._row(str(point.games), f"{point.order:.2f}", f"{point.error:.0f}")

    def _row(self, label: str, *cells: str) -> None:
        self.stdout.write(f"{label:<18}" + "".join(f"{cell:>8}" for cell in cells))
