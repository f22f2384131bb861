"""Each seat's chance to win, as docs/evaluation.md describes it.

`chances` sees every hand, and `Judge` only one seat's view. Importing either loads NumPy.
"""
