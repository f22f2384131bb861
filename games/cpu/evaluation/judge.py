"""The choices open to a seat, and the chance to win that each leaves it, from its view alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from games.cpu import bags, tactics
from games.cpu.bags import Bag
from games.cpu.evaluation.network import Networks
from games.cpu.evaluation.planes import ONE_CARD, Floats, columns, place_of, planes, values
from games.cpu.evaluation.reading import read
from games.cpu.evaluation.scores import capped, race
from games.cpu.evaluation.shapes import RACE_COLUMNS, shapes_of
from games.cpu.layouts import face_value, moves_of
from games.cpu.memory import recall
from games.cpu.outs import completing, on_table
from games.cpu.players.turns import FROM_STOCK, end_of_turn, holding_all
from games.cpu.plays import plays_open_to
from games.cpu.race import meld_after
from games.cpu.search import Layout, search
from games.cpu.situation import Situation, situation_of
from games.rules import Card, Cards, Discard, Draw, Event, Move, RuleSet, Summon, TableView
from games.rules.rulesets import LAST_TURN, TARGET

_BUDGET = 4_000
_MOST_DEPTHS = 5
# When a deep draw forces a meld, a Misty is spent on it only for more points than this.
_KEPT_MISTY = 25


class Stance(NamedTuple):
    """Where a seat stands once it has drawn and played."""

    situation: Situation
    pile: Cards
    points: int
    may_summon: bool  # For free, on a later turn.


class Plan(NamedTuple):
    """What to do in a turn, all but the discard. `features` has a row for each of `endings`."""

    draw: Draw | None  # None once the seat has drawn.
    plays: list[Move]
    stance: Stance
    endings: list[list[Move]]
    features: Floats
    distances: Floats  # From going out.
    wins: bool = False


class Choice(NamedTuple):
    chance: float
    plan: Plan
    ending: int

    @property
    def moves(self) -> list[Move]:
        """What follows the draw."""
        return self.plan.plays + self.plan.endings[self.ending]

    @property
    def discard(self) -> Card | None:
        ending = self.plan.endings[self.ending]
        return next((move.card for move in ending if isinstance(move, Discard)), None)

    @property
    def cards_left(self) -> int:
        hand = self.plan.stance.situation
        return bags.size(hand.naturals) + hand.wilds - (self.discard is not None)

    @property
    def goes_out(self) -> bool:
        return self.cards_left == 0

    @property
    def distance(self) -> float:
        return float(self.plan.distances[self.ending])


class Judge:
    def __init__(
        self, networks: Networks, rules: RuleSet, view: TableView, history: Sequence[Event]
    ) -> None:
        situation, points = situation_of(rules, view), view.seats[view.seat].points
        self.stance = Stance(situation, view.discards, points, may_summon=view.summon_price == 0)
        self._networks, self._rules, self._view = networks, rules, view
        self._memory = recall(rules, view, history)
        self._reading = read(networks.reading, situation, self._memory)

    def choices(self, plans: Sequence[Plan]) -> list[Choice]:
        """Best first."""
        if not plans:
            return []
        features = np.vstack([plan.features for plan in plans])
        # Rounded, so that equal choices stay in one order whatever the processor.
        chances = iter(self._networks.seat.chance(features).round(5).tolist())
        found = [
            Choice(max(next(chances), plan.wins), plan, ending)
            for plan in plans
            for ending in range(len(plan.endings))
        ]
        return sorted(found, key=lambda choice: (-choice.chance, not choice.plan.wins))

    def draws(self) -> list[Plan]:
        """A blind draw, and the best ways to play after each draw from the discards."""
        stance = self.stance
        plans = [self.plan(stance, FROM_STOCK, discarding=False)] if self._view.stock else []
        depths = {1} if stance.pile else set()
        if self._rules.may_draw_deep:
            playable = tactics.playable_depths(stance.situation, stance.pile)
            depths |= {*playable[:2], *playable[2 - _MOST_DEPTHS :]}
        return plans + [plan for depth in sorted(depths) for plan in self.taking(depth)]

    def taking(self, depth: int) -> list[Plan]:
        """None if the deepest card taken cannot be played."""
        situation, pile = self.stance.situation, self.stance.pile
        return self._plans(situation.taking(pile[-depth:]), pile[:-depth], Draw("discards", depth))

    def plays(self) -> list[Plan]:
        """After the draw. None if what is owed cannot be played."""
        return self._plans(self.stance.situation, self.stance.pile, None)

    def wins_with_any_card(self) -> bool:
        """Before the draw: whether the hand as it is makes sure of the game."""
        situation, pile = self.stance.situation, self.stance.pile
        return all(
            any(plan.wins for plan in self._plans(situation.taking((card,)), pile, None))
            for card in dict.fromkeys(self._rules.pack)
        )

    def _plans(self, situation: Situation, pile: Cards, draw: Draw | None) -> list[Plan]:
        start = self.stance._replace(situation=situation, pile=pile)
        if not self._rules.scores_rounds:
            out = tactics.going_out(situation, plays_open_to(situation))
            held = self._laying(start, holding_all(situation), draw)
            return [self._laying(start, out, draw), held] if out else [held]

        plans = [self._laying(start, layout, draw) for layout in _ways_to_lay(situation)]
        if start.may_summon:
            # A free Misty can be had on any turn, so it waits for one that may be the round's last.
            richer = replace(situation, wilds=situation.wilds + 1)
            start = start._replace(situation=richer, may_summon=False)
            is_late = not tactics.has_another_turn(self._view, self._memory.rival)
            plans += [
                self._laying(start, layout, draw, Summon())
                for layout in _ways_to_lay(richer)
                if layout.cards_left <= 1 or (is_late and layout.plays and not layout.wilds)
            ]
        return plans

    def _laying(self, start: Stance, layout: Layout, draw: Draw | None, *first: Move) -> Plan:
        rules, table = self._rules, list(start.situation.table)
        for play in layout.plays:
            if play.meld is None:
                table.append(play.cards)
            else:
                table[play.meld] = meld_after(rules, table[play.meld], play.swaps, play.cards)
        stance = start._replace(
            situation=Situation(rules, layout.naturals, layout.wilds, tuple(table), True),
            points=start.points + sum([rules.table_points(play.cards) for play in layout.plays]),
        )
        plays = [*first, *moves_of(start.situation, layout)]
        return self.plan(stance, draw, discarding=True)._replace(plays=plays)

    def plan(self, stance: Stance, draw: Draw | None, *, discarding: bool) -> Plan:
        """Each way to end the turn from this stance, or the stance as it is."""
        situation = stance.situation
        discards = list(bags.each(situation.naturals)) if discarding else []
        endings: list[list[Move]] = [[]]
        if discarding:
            endings = [end_of_turn(self._rules, card, situation.wilds) for card in discards or [0]]
        if discarding and not discards and situation.wilds:
            parted = self._rules.may_discard_wild or situation.wilds == 1
            situation = replace(situation, wilds=situation.wilds - parted)
        weighed = stance._replace(situation=situation)
        features, distances = self._features(weighed, discards, blind=draw == FROM_STOCK)
        is_out = bags.size(situation.naturals) + situation.wilds == bool(discards)
        wins = is_out and self._wins_by_going_out(stance.points)
        return Plan(draw, [], stance, endings, features, distances, wins)

    def _wins_by_going_out(self, points: int) -> bool:
        """For certain, whatever the hidden cards."""
        if not self._rules.scores_rounds:
            return True
        own, other = self._view.seats[self._view.seat], self._view.seats[1 - self._view.seat]
        return own.total + points > max(TARGET, other.total + other.points)

    def threat(self, card: Card | None) -> float:
        """The chance that the next player wants it."""
        place = place_of(bags.bag_of(self._rules, [card] if card else []))
        return float(self._reading.wanted[place]) if place else 0.0

    def _features(
        self, stance: Stance, discards: list[Bag], *, blind: bool
    ) -> tuple[Floats, Floats]:
        rules, view, memory, situation = self._rules, self._view, self._memory, stance.situation
        rival, rows = memory.rival, max(1, len(discards))
        wanted, winning, held, loose = self._reading
        shapes = shapes_of(situation, memory.unseen, memory.unseen_wilds, discarding=bool(discards))
        places = [place_of(card) for card in discards] or [0]
        buried = stance.pile if rules.may_draw_deep else ()
        unseen, known, pile, melding, lay_offs, swaps = planes(
            memory.unseen,
            rival.holds,
            bags.bag_of(rules, buried),
            completing(rules, bags.distinct(situation.naturals)),
            *on_table(rules, situation.table),
        )
        thrown, worth = ONE_CARD[places], values(rules) * rules.scores_rounds
        outs, pool = np.sign(shapes.outs), max(1, bags.size(memory.unseen))

        cards = bags.size(situation.naturals) + situation.wilds - bool(discards)
        ends = not blind and (not cards or not view.stock or view.turn == LAST_TURN)
        others = [seat for at, seat in enumerate(view.seats) if at != view.seat and not seat.left]
        context = columns(
            rows,
            blind,
            ends,
            len(others),
            rival.cards,
            min(rival.cards, 4),
            min(seat.cards for seat in others),
            any(seat.opened for seat in others),
            bags.size(rival.holds),
            rival.wilds,
            rival.discarded.bit_count(),
            rival.may_summon,
            memory.unseen_wilds,
            min(view.turn, 40),
            view.stock,
            min(view.stock, 4),
            view.stock % 2,
            # What the table and the discard offer them.
            len(situation.table),
            lay_offs @ unseen,
            lay_offs @ known,
            swaps @ unseen,
            thrown @ lay_offs,
            thrown @ swaps,
            thrown @ wanted,
            thrown @ winning,
            thrown @ worth,
            wanted @ unseen / pool,
            winning @ unseen / pool,
            # Whether they are likely to hold our outs, or to throw them.
            shapes.hits,
            outs @ known,
            outs @ (unseen * (held - held @ unseen / pool)),
            outs @ (loose * np.sign(unseen + known)),
            shapes.outs @ (loose * np.sign(unseen + known)),
        )
        summary = shapes.summary(self._networks.pace)
        if not rules.scores_rounds:
            # Points decide nothing in a race to go out, and would only be a way to learn noise.
            return np.hstack([summary[:, :RACE_COLUMNS], context]), shapes.distance

        pile, fits = pile + thrown, np.maximum(melding, lay_offs)
        totals = capped([view.seats[view.seat].total, others[0].total])
        mine, theirs = totals[0] + stance.points, totals[1] + others[0].points
        hidden = rival.cards - bags.size(rival.holds)
        their_hand = known @ worth + hidden * (unseen @ worth) / pool
        if_caught = race(mine - shapes.held, theirs - their_hand)
        points = columns(
            rows,
            # The discards, which can be drawn deep.
            len(buried),
            buried.count(rules.wild),
            pile @ worth,
            (outs * pile).sum(axis=1),
            pile @ fits,
            pile @ (fits * worth),
            pile @ lay_offs,
            pile @ wanted,
            # The score.
            stance.may_summon,
            *totals,
            stance.points,
            others[0].points,
            their_hand,
            mine + 2 * shapes.playable - shapes.held,
            *(np.multiply(feature, ends) for feature in if_caught),
            *race(mine + shapes.held, theirs - their_hand),
            *race(mine - shapes.held, theirs + their_hand),
        )
        return np.hstack([summary, context, points]), shapes.distance


def _ways_to_lay(situation: Situation) -> list[Layout]:
    """Rivals: no more than is owed, all that keeps the round going, and going out."""
    rules = situation.rules
    layouts = search(situation, face_value(rules), budget=_BUDGET).layouts
    if not layouts:
        return []
    thrifty = max(
        layouts,
        key=lambda layout: _KEPT_MISTY * layout.wilds - bags.hand_score(rules, layout.naturals),
    )
    found = [
        tactics.holding_back(situation, thrifty, everything=True),
        tactics.holding_back(situation, layouts[0], everything=False),
        *[layout for layout in layouts if layout.cards_left <= 1][:1],
    ]
    return list({(layout.naturals, layout.wilds): layout for layout in found}.values())
