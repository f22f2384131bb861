"""Keeps cards out of emotes, or partners could tell each other what they hold."""

import unicodedata

import regex
from django.core.exceptions import ValidationError

_RANKS = (
    "ace|deuce|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|jack|knave|queen|king"
)
_CARD = regex.compile(
    rf"""
    \b (?: {_RANKS} | spade | heart | diamond | club | joker | misty | mistie ) (?:e?s)? \b
    | \d
    | \b (?-i: [AJQK][SHDC]? (?=\W*$) | [AJQK][SHDC] | JK ) \b
    | [♠-♧\p{{Block=Playing_Cards}}🎴]
    """,
    regex.IGNORECASE | regex.VERBOSE,
)


def validate_names_no_card(text: str) -> None:
    if found := _CARD.search(unicodedata.normalize("NFKC", text).replace("_", " ")):
        raise ValidationError(f"“{found[0]}” could name a card, which no emote may do.")
