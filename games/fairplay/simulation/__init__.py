"""Cheats among honest players, judged by the real rules, with no database."""
