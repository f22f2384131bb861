"""A turn's two choices, each weighed against the others that the player could see."""

from typing import NamedTuple

from msgspec.structs import replace

from games.cpu import bags, choose_moves, tactics
from games.cpu.evaluation.judge import Choice, Judge, Stance
from games.cpu.evaluation.network import Networks
from games.cpu.players.turns import FROM_STOCK
from games.cpu.situation import situation_of
from games.review.turns import Turn
from games.rules import (
    Card,
    Discard,
    Discarded,
    Draw,
    LaidOff,
    Melded,
    Move,
    State,
    Summon,
    Summoned,
    TimedOut,
    view_of,
)
from games.rules.obligations import take_back


class Decision(NamedTuple):
    made: Choice
    options: list[Choice]  # Best first.
    better: list[Move]  # The best of them, from the start of the turn.
    as_hard_would: bool
    discard: Card | None = None
    threat: float = 0.0  # How much likelier the next player was to want it than the best discard.

    @property
    def best(self) -> Choice:
        return self.options[0]

    @property
    def lost(self) -> float:
        return max(0.0, self.best.chance - self.made.chance)

    @property
    def passed_up_win(self) -> bool:
        return self.best.plan.wins and not self.made.plan.wins


def draw_of(networks: Networks, turn: Turn) -> Decision | None:
    """None if there was no choice, or none that can be judged."""
    state, seen, drawn = turn.start, turn.seen_after(0), _draw_made(turn)
    if state.phase != "draw" or not (drawn or turn.timed_out):
        return None
    view = view_of(state, turn.seat)
    judge = Judge(networks, state.rules, view, seen)
    if not (plans := judge.draws()):
        return None
    options = judge.choices(plans)
    if drawn is None:
        made = _stopping(judge, judge.stance, None)
    else:
        if drawn.source == "discards" and all(plan.draw != drawn for plan in plans):
            options = judge.choices(plans + judge.taking(drawn.depth))
        # Each draw counts for its best sequel.
        options = list({option.plan.draw: option for option in reversed(options)}.values())
        options.sort(key=lambda option: -option.chance)
        # A deep draw that only a paid Misty could settle is not among them.
        if not (same := [option for option in options if option.plan.draw == drawn]):
            return None
        made = same[0]
    best = options[0]
    if _is_about_places(state) and not best.plan.wins:
        return None
    if best.plan.wins and drawn == FROM_STOCK and judge.wins_with_any_card():
        return None
    as_hard = choose_moves("hard", state.terms.ruleset, view, seen) == [drawn]
    return Decision(made, options, [best.plan.draw or FROM_STOCK, *best.moves], as_hard)


def play_of(networks: Networks, turn: Turn) -> Decision | None:
    """None if the seat did not draw, or if its turn was cut short by anything but the clock."""
    drawn, ending = _draw_made(turn), _ending(turn)
    if ending is None or (drawn is None and turn.start.phase == "draw"):
        return None
    steps = turn.draw[0] if turn.draw else 0
    state, seen = turn.after(steps), turn.seen_after(steps)
    view = view_of(state, turn.seat)
    summons = [event for _, (event, *_) in turn.steps if isinstance(event, Summoned)]
    given = state.summons[turn.seat] - turn.start.summons[turn.seat]
    if any(summon.price for summon in summons):
        # Whether a Misty was worth its price is the player's affair, so it is taken as given.
        hand = state.hand + (state.rules.wild,) * (len(summons) - given)
        view, given = replace(view, hand=hand, summon_price=None), len(summons)
    judge = Judge(networks, state.rules, view, seen)
    if not (plans := judge.plays()):
        return None
    options = judge.choices(plans)
    best, (stance, discard) = options[0], ending
    if _is_about_places(state) and not best.plan.wins:
        return None
    made = next((one for one in options if _is_same(one, stance, discard)), None)
    made = made or _stopping(judge, stance, discard)
    hard = choose_moves("hard", state.terms.ruleset, view, seen)
    return Decision(
        made,
        options,
        better=[*([drawn] if drawn else []), *[Summon()] * given, *best.moves],
        as_hard_would=discard is not None and hard[-1] == Discard(discard),
        discard=discard,
        threat=judge.threat(discard) - judge.threat(best.discard),
    )


def _is_about_places(state: State) -> bool:
    """Whether a good player now plays for a low hand score, which the evaluation cannot judge."""
    return tactics.plays_for_places(state.rules, view_of(state, state.seat))


def _draw_made(turn: Turn) -> Draw | None:
    return Draw(turn.draw[1].source, len(turn.draw[1].cards)) if turn.draw else None


def _ending(turn: Turn) -> tuple[Stance, Card | None] | None:
    """Where the seat stood after its plays, and what it then discarded."""
    state, event = turn.after(len(turn.steps) - 1), turn.steps[-1].events[0]
    if turn.is_cut_short:
        return None
    if isinstance(event, TimedOut):
        state, _ = take_back(state)
    view = view_of(state, turn.seat)
    points, may_summon = state.points[turn.seat], view.summon_price == 0
    if isinstance(event, Melded | LaidOff):
        view, points = replace(view, hand=()), event.points
    stance = Stance(situation_of(state.rules, view), state.discards, points, may_summon)
    return stance, event.card if isinstance(event, Discarded | TimedOut) else None


def _is_same(choice: Choice, stance: Stance, discard: Card | None) -> bool:
    planned = choice.plan.stance
    return (
        choice.discard == discard
        and planned.situation.naturals == stance.situation.naturals
        and planned.situation.wilds == stance.situation.wilds
        and (planned.points, planned.may_summon) == (stance.points, stance.may_summon)
    )


def _stopping(judge: Judge, stance: Stance, discard: Card | None) -> Choice:
    """The chance after a turn that ended in a way that the judge had not thought of."""
    situation = stance.situation
    rules, top = situation.rules, stance.pile[-1:]
    if discard is None and situation.naturals and bags.bag_of(rules, top):
        # To discard nothing is to take the top discard and throw it back.
        stance, (discard,) = stance._replace(situation=situation.taking(top)), top
        stance = stance._replace(pile=stance.pile[:-1])
    if discard is None or discard == rules.wild:
        kept = replace(situation, wilds=situation.wilds - (discard is not None))
        plan = judge.plan(stance._replace(situation=kept), None, discarding=False)
        return judge.choices([plan])[0]
    plan = judge.plan(stance, None, discarding=True)
    return next(choice for choice in judge.choices([plan]) if choice.discard == discard)
