"""Examples, by the name of their component. They tell of one small game of Rivals."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from common.api.components import Schema
from common.api.problems import PROBLEM_JSON
from common.wording import worded

_GAME = "01943f6e-8a10-7c42-9d3b-5f2a6c1e8b77"
_ADA = {"id": "01943f6d-2b04-7e19-a6c8-0d94b7e3f251", "name": "ada"}
_NOW, _DEADLINE = "2027-01-02T10:00:11.004Z", "2027-01-02T10:00:45.120Z"
_RUN = ["5H", "6H", "7H"]
_ACCOUNT = {"name": "ada", "password": "three kings and a joker"}
_POSITION = {"hands": [[*_RUN, "10D", "2D"], ["2C", "9S"]], "stock": ["9D", "4C"]}
_DRAW = {"type": "draw", "from": "stock"}
_MELD = {"type": "meld", "cards": _RUN}
_DISCARD = {"type": "discard", "card": "2D"}


def _event(kind: str, seq: int, **fields: object) -> Schema:
    return {"type": kind, "seq": seq, "seat": 0, "at": _NOW, **fields}


def _problem(status: int, code: str, detail: str, **fields: object) -> Schema:
    head = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    said = worded(detail)
    return {
        **head,
        "code": code,
        "detail": detail,
        "key": said.key,
        "values": said.values,
        **fields,
    }


_SEAT: dict[str, object] = {"joined": True, "opened": False, "left": False, "points": 0, "total": 0}
_SEAT |= {"left_because": None, "timeouts": 0, "misties_bought": 0}
_VIEW = {
    "id": _GAME,
    "ruleset": "rivals",
    "mode": "demo",
    "status": "active",
    "version": 3,
    "you": 0,
    "seats": [
        {"player": _ADA, "cpu": None, "cards": 6, **_SEAT},
        {"player": None, "cpu": "normal", "cards": 2, **_SEAT},
    ],
    "hand": [*_RUN, "10D", "2D", "9D"],
    "stock": 1,
    "discards": [],
    "melds": [],
    "seat": 0,
    "phase": "play",
    "turn": 1,
    "round": 1,
    "owed": [],
    "summon_price": 0,
    "turn_seconds": 45,
    "deadline": _DEADLINE,
    "paused": False,
    "now": _NOW,
    "commitment": "5d1c0a7e93b4f268c7e1d09a3b5f8246e0c9a7d31f4b68250e7c3a9d1b6f4028",
    "from_position": True,
    "quick_play": False,
    "rated": False,
    "code": None,
    "result": None,
}
_DREW = _event("draw", 3, cards=["9D"], owed=[], **{"from": "stock"})
_NOT_FOUND = _problem(404, "not_found", "There is no such game.")

EXAMPLES: dict[str, Schema] = {
    "GuestRequest": {"device_name": "Ada's phone"},
    "Registration": _ACCOUNT,
    "Credentials": _ACCOUNT,
    "PlayerRef": _ADA,
    "NewGame": {"ruleset": "rivals", "opponents": [{"cpu": "normal"}]},
    "NewTournament": {"name": "Friday Swiss", "ruleset": "rivals", "format": "swiss", "rounds": 4},
    "Position": _POSITION,
    "SimulationRequest": {"position": _POSITION, "moves": [_DRAW, _MELD, _DISCARD]},
    "MoveRequest": {"version": 2, "moves": [_DRAW]},
    "GameView": _VIEW,
    "GameUpdate": {"game": _VIEW, "events": [_DREW]},
    "Draw": _DRAW,
    "Meld": _MELD,
    "LayOff": {"type": "layoff", "meld": 0, "cards": ["8H"]},
    "Swap": {"type": "swap", "meld": 1, "card": "QS"},
    "Discard": _DISCARD,
    "Summon": {"type": "summon"},
    "Undo": {"type": "undo"},
    "Pass": {"type": "pass"},
    "Resign": {"type": "resign"},
    "JoinEvent": _event("join", 1, player=_ADA, cpu=None),
    "DrawEvent": _DREW,
    "MeldEvent": _event("meld", 4, meld=0, cards=_RUN, shown=_RUN, points=18, owed=[]),
    "SummonEvent": _event("summon", 5, card="M", price=0, next_price=100),
    "DiscardEvent": _event("discard", 6, card="2D", next_seat=1, turn=2, deadline=_DEADLINE),
    "Invitation": {
        "type": "invitation",
        "seq": 1,
        "at": _NOW,
        "game": _GAME,
        "inviter": _ADA,
        "ruleset": "rivals",
        "mode": "exhibition",
        "deadline": _DEADLINE,
        "rematch_of": None,
    },
    "Problem": _NOT_FOUND,
    "PlainProblem": _NOT_FOUND,
    "NewPromotion": {
        "name": "Autumn weekend",
        "starts_at": "2060-10-30T00:00:00+02:00",
        "ends_at": "2060-11-01T00:00:00+01:00",
        "time_zone": "Europe/Paris",
        "policy": {"daily_reward": 100},
    },
    "NewAnnouncement": {"title": "Autumn weekend", "body": "The daily reward is doubled."},
    "InvalidRequestProblem": _problem(
        400, "invalid_request", "There is no card 'KH' in rivals.", field="/moves/0/card"
    ),
    "StaleVersionProblem": _problem(409, "stale_version", "The game has moved on.", game=_VIEW),
    "CursorAheadProblem": _problem(
        409, "cursor_ahead", "There is no event 20: the latest is 12.", cursor=12
    ),
    "IllegalMoveProblem": _problem(422, "must_draw_first", "Draw a card first.", index=0),
    "InsufficientFundsProblem": _problem(
        402, "insufficient_funds", "That costs 100 calicoins.", price=100, balance=40, index=0
    ),
    "TryLaterProblem": _problem(429, "rate_limited", "Too many requests.", retry_after=12),
}


def add_to(schemas: Schema) -> None:
    for name, example in EXAMPLES.items():
        schemas[name]["examples"] = [example]


def add_to_refusals(
    responses: Schema, refusals: Mapping[int, Sequence[str]], schemas: Schema
) -> None:
    """Otherwise every status would be illustrated by the same 404."""
    variants = schemas["Problem"]["discriminator"]["mapping"]
    for status, (code, *_) in {503: ["unavailable"], **refusals}.items():
        if example := EXAMPLES.get(variants[code].rpartition("/")[2]):
            if example["code"] != code:
                example = example | _problem(status, code, "A sentence for the player.")
            responses[str(status)]["content"][PROBLEM_JSON]["example"] = example
