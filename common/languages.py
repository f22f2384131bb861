"""Chooses among the languages in which staff have written something."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils.translation.trans_real import parse_accept_lang_header
from rest_framework.request import Request

LANGUAGE_TAG = r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}$"
MOST_WANTED = 10


def languages_of(request: Request) -> list[str]:
    """Most wanted first."""
    weighed = parse_accept_lang_header(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))
    return [tag for tag, weight in weighed if weight][:MOST_WANTED]


def best_language(wanted: Sequence[str], offered: Sequence[str]) -> str:
    """A reader of `pt-BR` gets that, or `pt`, or another Portuguese. The first is the default."""
    for tag in wanted:
        scores = [(_parts_shared(tag, each), -len(each)) for each in offered]
        if (best := max(scores))[0]:
            return offered[scores.index(best)]
    return offered[0]


def _parts_shared(one: str, other: str) -> int:
    pairs = zip(one.lower().split("-"), other.lower().split("-"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
