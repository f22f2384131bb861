"""How good the evaluation, the review and the expert are. Run `python -m benchmarks.review -h`."""
