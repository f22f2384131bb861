"""Fitting the evaluation to self-play. Run `python -m benchmarks.fitting --help`."""
