"""Records for the review's tests."""

from functools import cache

import msgspec

from benchmarks.cpu.matches import Played, play_record, seed_of
from games.cpu.players.levels import PLAYERS
from games.rules import Record, SeatedMove, Terms, apply, commitment, deal, replay, view_of
from tests.games.rules.random_play import legal_move

SEED = bytes(32)


@cache
def played(ruleset, *levels, number=0):
    players = [PLAYERS[ruleset][level] for level in levels]
    return play_record(ruleset, players, seed_of("tests", ruleset, number))


def haphazard(ruleset, seats, rng, *, moves):
    """Random play, with undoing, paid Misties, timeouts and leaving, until the server ends it."""
    terms = Terms(ruleset, "exhibition")
    seed = rng.randbytes(32)
    (state, _), made = deal(terms, seats, seed), []
    while not state.result:
        view = msgspec.json.decode(msgspec.json.encode(view_of(state, state.seat)))
        move = legal_move(ruleset, view, rng, budget=400) | {"seat": state.seat}
        if len(made) == moves:
            move = {"type": "adjudicate"}
        elif rng.random() < 0.08:
            move = {"type": "timeout"}
        elif len(made) == moves // 2 and seats > 2 and not state.left:
            move = {"type": "resign", "seat": rng.randrange(seats)}
        made.append(msgspec.convert(move, SeatedMove))
        state, _ = apply(state, move.get("seat", state.seat), made[-1])
    return Played(state, state.result, made, []).record()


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
