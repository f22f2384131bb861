"""Each seat's chance to win, to someone who sees every hand but not the order of the stock."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from games.cpu import bags
from games.cpu.evaluation.network import Network, Networks
from games.cpu.evaluation.planes import ONE_CARD, Floats, columns, place_of, planes, values
from games.cpu.evaluation.scores import capped, race, style
from games.cpu.evaluation.shapes import Shapes, shapes_of
from games.cpu.outs import completing, on_table
from games.cpu.situation import Situation
from games.rules import Card, Discard, Move, Result, State, apply, apply_batch
from games.rules.rulesets import LAST_TURN


def chances(networks: Networks, state: State) -> Floats:
    """By seat, before the draw of the seat on turn."""
    if state.result:
        return shares_of(state.result)
    return _by_seat(networks, state, features_of(networks.pace, state)).ravel()


def chances_between_rounds(networks: Networks, state: State) -> Floats:
    """As they stood before `state`'s round was dealt."""
    return _by_seat(networks, state, features_between_rounds(networks.pace, state)).ravel()


def chances_after(networks: Networks, before: State, after: State) -> Floats:
    """After a turn. A deal that follows it is left out, as no part of that turn."""
    if after.round != before.round and not after.result:
        return chances_between_rounds(networks, after)
    return chances(networks, after)


def chances_by_ending(
    networks: Networks, state: State, plays: Sequence[Move], endings: Sequence[Sequence[Move]]
) -> Floats:
    """After these plays and each way to end the turn, which is one for each natural if any."""
    laid, _ = apply_batch(state, state.seat, plays)
    if len(endings) == 1 or not laid.stock or laid.turn == LAST_TURN:
        ends = [apply_batch(laid, state.seat, ending)[0] for ending in endings]
        return np.array([chances_after(networks, state, end) for end in ends])
    naturals = bags.bag_of(state.rules, laid.hand)
    discards = [bags.name_of(state.rules, card) for card in bags.each(naturals)]
    following = apply(laid, laid.seat, Discard(discards[0]))[0].seat
    return _by_seat(
        networks, laid, _features(networks.pace, replace(laid, seat=following), laid.seat, discards)
    )


def shares_of(result: Result) -> Floats:
    """Those who share first place share the win."""
    first = np.array(result.places) == 1
    return np.array(first / first.sum(), np.float32)


def features_of(pace: Network, state: State) -> Floats:
    """By seat still playing, one row."""
    return _features(pace, state, None, ())


def features_between_rounds(pace: Network, state: State) -> Floats:
    undealt = replace(state, hands=((),) * len(state.hands), stock=(), discards=())
    return _features(pace, undealt, None, ())


def playing(state: State) -> list[int]:
    """The seats that have not left, in the order of their turns from now."""
    seats = len(state.hands)
    order = [(state.seat + step) % seats for step in range(seats)]
    return [seat for seat in order if seat not in state.left]


def _by_seat(networks: Networks, state: State, features: Floats) -> Floats:
    alone = networks.table.chance(features) + 1e-6
    found = np.zeros((features.shape[1], len(state.hands)), np.float32)
    found[:, sorted(playing(state))] = (alone / alone.sum(axis=0)).T
    return found


def _features(
    pace: Network, state: State, discarder: int | None, discards: Sequence[Card]
) -> Floats:
    """By seat still playing, a row for each of the discards that `discarder` has yet to make."""
    rules, order, rows = state.rules, playing(state), max(1, len(discards))
    table = tuple([meld.cards for meld in state.melds])
    stock, stock_wilds = bags.bag_of(rules, state.stock), state.stock.count(rules.wild)
    tops = discards or state.discards[-1:] or [rules.wild]
    top = ONE_CARD[[place_of(bags.bag_of(rules, (card,))) for card in tops]]
    buried = (state.discards if discards else state.discards[:-1]) if rules.may_draw_deep else ()
    under_top, buried_cards = planes(bags.bag_of(rules, buried[-1:]), bags.bag_of(rules, buried))
    pile, lay_offs = top + buried_cards, on_table(rules, table)[0]
    wild_on_top = not discards and rules.wild in state.discards[-1:]

    shapes: list[Shapes] = []
    fits: list[int] = []
    for seat in order:
        hand = state.hands[seat]
        naturals = bags.bag_of(rules, hand)
        situation = Situation(rules, naturals, hand.count(rules.wild), table, may_lay_off=True)
        shapes.append(shapes_of(situation, stock, stock_wilds, discarding=seat == discarder))
        fits.append(completing(rules, bags.distinct(naturals)) | lay_offs)
    loose = sum(shape.loose for shape in shapes)

    totals = capped(state.totals)
    banked = [totals[seat] + state.points[seat] for seat in order]
    own = []
    for wait, (seat, shape, fit) in enumerate(zip(order, shapes, planes(*fits), strict=True)):
        outs, thrown = np.sign(shape.outs), shapes[wait - 1].loose
        takes_top = ((outs * top).sum(axis=1) + wild_on_top) * (wait == 0)
        own.append(
            columns(
                rows,
                *shape.summary(pace).T,
                wait,
                takes_top,
                takes_top * (shape.distance == 1),
                (shape.outs * top).sum(axis=1) * (wait == 0),
                (shape.helps * top).sum(axis=1) * (wait == 0),
                top @ fit * (wait == 0),
                (outs * thrown).sum(axis=1),
                (outs * thrown**4).sum(axis=1),
                (outs * thrown).sum(axis=1) / (1 + thrown.sum(axis=1)),
                (shape.helps * thrown).sum(axis=1),
                (outs * (loose - shape.loose)).sum(axis=1),
                outs @ under_top,
                (outs * pile).sum(axis=1),
                pile @ fit,
                pile @ (fit * values(rules)),
                state.summon_price(seat) == 0,
                state.has_opened(seat),
                totals[seat],
                state.points[seat],
                banked[wait] + 2 * shape.playable - shape.held,
            )
        )

    blocks, found = np.array(own), []
    for seat in sorted(order):
        me = order.index(seat)
        others = [wait for wait in range(len(order)) if wait != me]
        nearest = np.array(others)[blocks[others, :, 0].argmax(axis=0)]  # By pace.
        mine, theirs = shapes[me], shapes[others[0]]
        context = columns(
            rows,
            len(order),
            blocks[others, :, 0].mean(axis=0),
            len(state.stock),
            min(len(state.stock), 4),
            len(buried),
            buried.count(rules.wild),
            pile @ values(rules),
            not state.hand,
            *race(banked[me] + mine.held, banked[others[0]] - theirs.held),
            *race(banked[me] - mine.held, banked[others[0]] + theirs.held),
            *(style(totals, state.round - 1) if rules.scores_rounds else ()),
        )
        found.append(np.hstack([blocks[me], blocks[nearest, np.arange(rows)], context]))
    return np.array(found)
