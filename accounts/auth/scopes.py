"""What a token may do. A GET needs `read` and anything else `play`, unless its handler says."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from django.db import models

from common.refusals import Forbidden
from common.wording import say

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Scope(models.TextChoices):
    """The labels are what the consent page shows."""

    READ = "read", "See your name, friends, games, ratings and calicoins"
    PLAY = "play", "Play and resign games, join ladders and free tournaments, and manage friends"
    SPEND = "spend", "Spend your calicoins on summons, entry fees and items"
    ACCOUNT = "account", "Change your name, password, email and sign-ins, and delete your account"


# With `account` an app could set a password or link an identity, and come back with every right.
DELEGABLE = (Scope.READ, Scope.PLAY, Scope.SPEND)
ALL_SCOPES = " ".join(Scope)


def as_text(scopes: Iterable[str]) -> str:
    """As OAuth writes them, and in one order."""
    named = set(scopes)
    return " ".join(scope for scope in Scope if scope in named)


def scopes_in_force(granted: str, allowed: str) -> frozenset[str]:
    """Those that the player granted and the operator still allows the app."""
    return frozenset(granted.split()).intersection(allowed.split())


def needs_scope(scope: Scope | None) -> Callable[[Handler], Handler]:
    """Gives a view's handler another scope than its method's, or with None, none."""

    def mark(handler: Handler) -> Handler:
        handler.scope = scope  # type: ignore[attr-defined]
        return handler

    return mark


def scope_needed(method: str | None, handler: object = None) -> Scope | None:
    return getattr(handler, "scope", Scope.READ if method == "GET" else Scope.PLAY)


def check_scope(held: Collection[str], needed: str | None) -> None:
    if needed and needed not in held:
        raise missing_scope(needed)


def missing_scope(scope: str, **extra: Any) -> Forbidden:
    detail = say(
        "This app is not allowed to do that: its token lacks the `{scope}` scope.", scope=scope
    )
    return Forbidden("insufficient_scope", detail, scope=str(scope), **extra)
