"""Every problem document, as a union on `code`."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, get_args
from uuid import UUID

import msgspec
from msgspec import UNSET, UnsetType

from accounts.sanctions.notices import ScopeName
from common.api.components import Schema, describe, reference
from common.api.operations import Operation
from common.api.problems import Problem
from games.play.viewing.visibility import GameView
from games.rules import Cards, Code
from games.tournaments.models import Tournament

# From the front, the token check, and services that many operations call. No operation lists them.
SHARED_CODES = {
    "account_closed",
    "account_deleted",
    "app_outdated",
    "https_required",
    "idempotency_key_reused",
    "insufficient_scope",
    "internal_error",
    "invalid_request",
    "maintenance",
    "method_not_allowed",
    "not_authenticated",
    "not_for_keys",
    "not_found",
    "over_budget",
    "overloaded",
    "rate_limited",
    "sanctioned",
    "token_expired",
    "too_large",
    "too_many_listeners",
    "unavailable",
}


def _sometimes(name: str, kind: Any) -> tuple[str, Any, UnsetType]:
    return name, kind | UnsetType, UNSET


_INDEX = _sometimes("index", int)  # Of the move at fault.

# The problems that have more fields than those of all.
_DETAILED: dict[str, tuple[Iterable[str], list[Any]]] = {
    "InvalidRequest": (["invalid_request"], [("field", str)]),
    "StaleVersion": (["stale_version"], [("game", GameView)]),
    "CursorAhead": (["cursor_ahead"], [("cursor", int)]),
    "TooManyMoves": (["too_many_moves"], [("index", int)]),
    "IllegalMove": (get_args(Code), [_INDEX, _sometimes("readings", list[Cards])]),
    "InsufficientFunds": (["insufficient_funds"], [("price", int), ("balance", int), _INDEX]),
    "PriceChanged": (["price_changed"], [("price", int)]),
    "InsufficientScope": (["insufficient_scope"], [("scope", str), _INDEX]),
    "AppOutdated": (["app_outdated"], [("minimum_version", str)]),
    "Sanctioned": (
        ["sanctioned"],
        [("scope", ScopeName), ("reason", str), ("ends_at", datetime | None)],
    ),
    "AlreadyClaimed": (["already_claimed"], [("next_at", datetime)]),
    "AlreadyPlaying": (["already_playing"], [_sometimes("tournament", UUID)]),
    "AlreadyStarted": (["already_started"], [_sometimes("field", str)]),
    "NoPlace": (["entry_closed", "tournament_full"], [_sometimes("next_tournament", UUID)]),
    "TooFewRatedGames": (["too_few_rated_games"], [("needed", int), ("played", int)]),
    "WrongStatus": (["wrong_status"], [_sometimes("tournament_status", Tournament.Status)]),
}
_SHARED_WAITS = {"maintenance", "overloaded", "rate_limited", "too_many_listeners", "unavailable"}


def schemas(operations: Iterable[Operation]) -> Schema:
    declared = [refusal for operation in operations for refusal in operation.refusals.items()]
    waits = _SHARED_WAITS.union(*(codes for status, codes in declared if status in (429, 503)))
    groups = _DETAILED | {"TryLater": (waits, [("retry_after", int)])}
    every_code = SHARED_CODES.union(*(codes for _, codes in declared))
    groups["Plain"] = (every_code.difference(*(codes for codes, _ in groups.values())), [])

    found, options = {}, []
    mapping: dict[str, str] = {}
    for group, (codes, fields) in groups.items():
        name, code = f"{group}Problem", ("code", Literal[*sorted(codes)])
        kind = msgspec.defstruct(name, [code, *fields], bases=(Problem,))
        schema, (component, *_) = describe(kind, is_answer=True)
        found[name] = component.schema
        options.append(schema)
        mapping |= dict.fromkeys(sorted(codes), str(reference(name)["$ref"]))
    discriminator = {"propertyName": "code", "mapping": mapping}
    union = {"description": Problem.__doc__, "oneOf": options, "discriminator": discriminator}
    return found | {"Problem": union}
