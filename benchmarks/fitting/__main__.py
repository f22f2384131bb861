"""Play seeded games, fit the evaluation's networks to them, and write the weights that ship."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.fitting.stages import QUICK, SIZES, fit
from games.cpu.evaluation.network import SHIPPED, path_of
from games.rules import RULESETS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fitting", description=__doc__)
    parser.add_argument("--ruleset", choices=list(RULESETS), help="only this rule set")
    parser.add_argument("--quick", action="store_true", help="a few games, and nothing is shipped")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the games and networks; what is there is used again"
    )
    options = parser.parse_args()
    for ruleset in [options.ruleset] if options.ruleset else RULESETS:
        with TemporaryDirectory() as scratch:
            sizes = (QUICK if options.quick else SIZES)[ruleset]
            networks = fit(
                ruleset, sizes, Path(scratch if options.quick else options.keep or scratch)
            )
        if not options.quick:
            for name, network in networks._asdict().items():
                network.save(path_of(SHIPPED, ruleset, name))


if __name__ == "__main__":
    main()
