"""The review of a finished game, as docs/evaluation.md describes it.

It is pure: the same record always gets the same review. Importing `games.review.reviewing`, which
works one out, loads NumPy; importing this package does not.
"""

from games.review.findings import (
    Better,
    ChoiceEvidence,
    DealReview,
    Findings,
    Review,
    SeatReview,
    TurnReview,
    Verdict,
)
