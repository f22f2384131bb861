"""Measure the expert, the chances and the review, on deals that nothing was fitted to."""

import argparse
import sys

from benchmarks.review import blunders, calibration, noise, reviews, strength
from benchmarks.review.sample import Sample
from games.rules import RULESETS

PARTS = {
    "strength": strength.measure,
    "calibration": calibration.measure,
    "reviews": reviews.measure,
    "blunders": blunders.measure,
    "noise": noise.measure,
}
QUICK_SCALE = 0.01


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="few games: targets are not checked")
    parser.add_argument("--ruleset", choices=list(RULESETS), help="only this rule set")
    parser.add_argument("--only", choices=list(PARTS), nargs="+", help="only these parts")
    parser.add_argument("--seeds", default="final", help="names the deals; tune on other names")
    options = parser.parse_args()

    missed: list[str] = []
    for ruleset in [options.ruleset] if options.ruleset else RULESETS:
        sample = Sample(ruleset, options.seeds, QUICK_SCALE if options.quick else 1)
        for part in options.only or PARTS:
            print(f"\n{ruleset}: {part}", flush=True)
            missed += [f"{ruleset}, {target}" for target in PARTS[part](sample)]
    if options.quick:
        return 0
    print("\n".join(f"Missed: {target}" for target in missed) or "Every target was met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
