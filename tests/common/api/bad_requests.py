"""Requests that must get a problem document which names the cause, and change nothing."""

import json
from dataclasses import dataclass, field

import pytest

from tests.games.play.small_games import DRAW, POSITION, RESIGN, timeless

MOVES = "/games/{id}/moves"
EVENTS = "/games/{id}/events"
SIMULATE = "/rulesets/classic/simulate"
NEW_GAME = {"ruleset": "classic", "opponents": [{"cpu": "easy"}]}
ACCOUNT = {"name": "somebody", "password": "three kings and a joker"}
VERSION = 3  # Two joins and a deal.
DEEP = 50_000


@dataclass
class BadRequest:
    path: str
    body: object = None
    pointer: str | None = None
    status: int = 400
    method: str = ""
    headers: dict = field(default_factory=dict)

    def check(self, player, game):
        assert game["version"] == VERSION
        is_raw = self.body is None or isinstance(self.body, bytes)
        answer = player.request(
            self.method or ("GET" if self.body is None else "POST"),
            self.path.format(id=game["id"]),
            content=self.body if is_raw else json.dumps(self.body),
            headers=self.headers,
        )

        assert answer.status_code == self.status, answer.text
        assert answer.headers["Content-Type"] == "application/problem+json"
        problem = answer.json()
        assert (problem["status"], problem.get("field")) == (self.status, self.pointer), problem
        assert (problem["code"] == "invalid_request") == (self.status == 400)
        assert 0 < len(problem["detail"]) < 1000
        (listed,) = player.get("/games")["results"]
        del listed["created_at"]
        assert timeless(listed) == timeless(game)


def moving(*moves, **fields):
    return {"version": VERSION, "moves": moves, **fields}


def at(**fields):
    return {"position": POSITION | fields}


UNREADABLE_BODIES = {
    "truncated": b'{"',
    "form": b"a=1&b=2",
    "not-utf-8": b'{"\xff\xfe": 1}',
    "utf-16": "{}".encode("utf-16"),
    "raw-nul": b"\0",
    "half-a-surrogate": rb'{"\ud800": 1}',
    "null": b"null",
    "array": b"[]",
    "nested-arrays": b"[" * DEEP + b"]" * DEEP,
}
CASES = {
    **{
        f"{name}-to-{route}": BadRequest(path, body, "")
        for name, body in UNREADABLE_BODIES.items()
        for route, path in (("a-hot-endpoint", MOVES), ("django", "/auth/guest"))
    },
    "nested-in-a-move": BadRequest(
        MOVES, b'{"moves": [{"x": %b%b, "type": "undo"}]}' % (b"[" * DEEP, b"]" * DEEP), ""
    ),
    "trailing-text": BadRequest(MOVES, json.dumps(moving(DRAW)).encode() + b" x", ""),
    "no-body": BadRequest(MOVES, b"", "/moves"),
    "no-moves": BadRequest(MOVES, moving(), "/moves"),
    "41-moves": BadRequest(MOVES, moving(*[DRAW] * 41), "/moves"),
    "no-version": BadRequest(MOVES, {"moves": [DRAW]}, "/version"),
    "no-version-for-two": BadRequest(MOVES, {"moves": [RESIGN, RESIGN]}, "/version"),
    "version-as-text": BadRequest(MOVES, moving(DRAW, version="3"), "/version"),
    "version-as-truth": BadRequest(MOVES, moving(DRAW, version=True), "/version"),
    "huge-version": BadRequest(MOVES, moving(DRAW, version=10**30), "/version"),
    "endless-version": BadRequest(MOVES, b'{"version": %b}' % (b"9" * 50_000), "/version"),
    "unknown-field": BadRequest(MOVES, moving(DRAW, **{"a/b": 1}), "/a~1b"),
    "move-as-text": BadRequest(MOVES, moving("draw"), "/moves/0"),
    "untyped-move": BadRequest(MOVES, moving({"from": "stock"}), "/moves/0/type"),
    "timeout": BadRequest(MOVES, moving({"type": "timeout"}), "/moves/0/type"),
    "adjudicate": BadRequest(MOVES, moving({"type": "adjudicate"}), "/moves/0/type"),
    "seat": BadRequest(MOVES, moving(RESIGN | {"seat": 1}), "/moves/0/seat"),
    "unknown-pile": BadRequest(MOVES, moving(DRAW | {"from": "sleeve"}), "/moves/0/from"),
    "huge-depth": BadRequest(MOVES, moving(DRAW | {"depth": 2**64}), "/moves/0/depth"),
    **{
        f"card-{card!a}"[:20]: BadRequest(
            MOVES, moving(DRAW, {"type": "meld", "cards": ["5H", card]}), "/moves/1/cards/1"
        )
        for card in ("ZZ", "M", "15S", "", "5H\0", "JK=", "5\N{BLACK HEART SUIT}", "5H" * 99, 5)
    },
    "unknown-ruleset": BadRequest("/games", NEW_GAME | {"ruleset": "gin"}, "/ruleset"),
    "no-opponents": BadRequest("/games", NEW_GAME | {"opponents": []}, "/opponents"),
    "empty-opponent": BadRequest("/games", NEW_GAME | {"opponents": [{}]}, "/opponents/0"),
    "nul-opponent": BadRequest(
        "/games", NEW_GAME | {"opponents": [{"player": "a\0b"}]}, "/opponents/0/player"
    ),
    **{
        f"turn-of-{seconds}": BadRequest(
            "/games", NEW_GAME | {"turn_seconds": seconds}, "/turn_seconds"
        )
        for seconds in (0, 604_801, 1.5, 1e308, "45")
    },
    "unknown-card-in-a-position": BadRequest(
        "/games", NEW_GAME | {"mode": "demo"} | at(stock=["1S"]), "/position/stock/0"
    ),
    "huge-turn": BadRequest(SIMULATE, at(turn=10**30), "/position/turn"),
    "huge-owner": BadRequest(
        SIMULATE, at(melds=[{"owner": 10**30, "cards": []}]), "/position/melds/0/owner"
    ),
    "absent-seat": BadRequest(SIMULATE, at() | {"moves": [DRAW | {"seat": 2}]}, "/moves/0/seat"),
    "nul-code": BadRequest("/games/join", {"code": "\0"}, "/code"),
    "nul-login": BadRequest("/auth/login", ACCOUNT | {"name": "a\0b"}, "/name"),
    "nul-password": BadRequest("/auth/register", ACCOUNT | {"password": "\0" * 9}, "/password"),
    "endless-password": BadRequest("/auth/login", ACCOUNT | {"password": "x" * 9999}, "/password"),
    "email-too-long-in-lower-case": BadRequest(
        "/auth/register", ACCOUNT | {"email": f"{'a' * 240}@{'İ' * 9}.org"}, "/email"
    ),
    "not-an-email": BadRequest("/auth/register", ACCOUNT | {"email": "ada@"}, "/email"),
    "unknown-refresh-token": BadRequest("/auth/refresh", {"refresh_token": "é"}, status=401),
    **{
        f"query-{query}": BadRequest(f"{path}?{query}", pointer=f"/{query.partition('=')[0]}")
        for path, queries in (
            (EVENTS, ["after=-1", "after=x", "after=99999999999", "after=1&after=2"]),
            ("/me/events", ["wait=61", "wait=nan", "wait=%00"]),
            ("/games", ["status=lost", "status=%ff", "cursor=%C3%A9:x", "limit=0", "limit=201"]),
        )
        for query in queries
    },
    "last-event-id": BadRequest(
        EVENTS, pointer="", headers={"Accept": "text/event-stream", "Last-Event-ID": "x"}
    ),
    "endless-idempotency-key": BadRequest(
        "/games", NEW_GAME, "", headers={"Idempotency-Key": "k" * 256}
    ),
    **{
        f"token-{token}-to-{route}": BadRequest(path, status=401, headers={"Authorization": token})
        for token in ("Bearer", "Bearer mh_unknown", "Basic YTpi")
        for route, path in (("a-hot-endpoint", EVENTS), ("django", "/me"))
    },
    "not-an-id": BadRequest("/games/17", status=404),
    "trailing-slash": BadRequest("/games/", NEW_GAME, status=404),
    "wrong-method-to-a-hot-endpoint": BadRequest(MOVES, status=405),
    "wrong-method-to-django": BadRequest("/games", status=405, method="DELETE"),
}


def parameters(cases):
    return [pytest.param(case, id=name) for name, case in cases.items()]
