"""Records for the review's tests."""

from functools import cache

import msgspec

from benchmarks.cpu.matches import play_record, seed_of
from games.cpu.players.levels import PLAYERS
from games.rules import Record, commitment, replay

SEED = bytes(32)


@cache
def played(ruleset, *levels, number=0):
    players = [PLAYERS[ruleset][level] for level in levels]
    return play_record(ruleset, players, seed_of("tests", ruleset, number))


def scripted(ruleset, hands, moves, *, stock, discards="", mode="demo", **position):
    """A game from a position. If `moves` do not end it, the server does."""
    position |= {"hands": [hand.split() for hand in hands]}
    position |= {"stock": stock.split(), "discards": discards.split()}
    record = {
        "seed": SEED.hex(),
        "commitment": commitment(SEED),
        "terms": {"ruleset": ruleset, "mode": mode},
        "seats": len(hands),
        "position": position,
        "moves": [_move(move) if isinstance(move, str) else move for move in moves],
        "result": None,
    }
    if not replay(msgspec.convert(record, Record)).result:
        record["moves"].append({"type": "adjudicate"})
    return msgspec.convert(record, Record)


def _move(text):
    match text.split():
        case ["stock"]:
            return {"type": "draw", "from": "stock"}
        case ["take", depth]:
            return {"type": "draw", "from": "discards", "depth": int(depth)}
        case ["meld", *cards]:
            return {"type": "meld", "cards": cards}
        case ["discard", card]:
            return {"type": "discard", "card": card}
    return {"type": text}
