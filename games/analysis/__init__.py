"""Stored reviews: asking for one, its queue, and playing on from a turn. See docs/review.md."""
