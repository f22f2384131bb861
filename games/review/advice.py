"""Why another play was better, as Marlène would put it."""

from typing import cast

from common.wording import Worded, say
from games.cpu import bags
from games.cpu.evaluation.judge import Choice
from games.cpu.hints import cards_in_words
from games.cpu.outs import on_table
from games.review.decisions import Decision
from games.review.findings import Better
from games.review.turns import Turn
from games.rules import Draw, PlayerMove, RuleSet

# A discard is called risky if the next player is this much likelier to be able to meld it.
_RISKIER = 0.1


def better_draw(turn: Turn, decision: Decision) -> Better:
    return _better(decision, _why_draw(turn, decision))


def better_play(turn: Turn, decision: Decision) -> Better:
    return _better(decision, _why_play(turn, decision))


def _better(decision: Decision, why: Worded) -> Better:
    return Better(
        cast(tuple[PlayerMove, ...], tuple(decision.better)), str(why), why.key, why.values
    )


def _why_draw(turn: Turn, decision: Decision) -> Worded:
    rules, pile, best = turn.start.rules, turn.start.discards, decision.best
    match best.plan.draw, decision.made.plan.draw:
        case _, None:
            return say("The clock ran out before you drew, and you lost your turn.")
        case Draw(source="discards", depth=depth), _:
            card = cards_in_words(rules, pile[-depth])
            if best.goes_out:
                return say("Oh dear. With {card} from the discards, you could go out.", card=card)
            if depth > 1:
                return say("There was more to be had by drawing down to {card}.", card=card)
            return say("I would have taken {card}. It was the best draw for your hand.", card=card)
        case _, Draw(depth=1):
            card = cards_in_words(rules, pile[-1])
            return say("Taking {card} did too little for you. I would try the stock.", card=card)
    return say("That deep draw cost more than it brought. I would try the stock.")


def _why_play(turn: Turn, decision: Decision) -> Worded:
    best, made = decision.best, decision.made
    if best.plan.wins:
        return say("Oh dear. You could have gone out here, and won.")
    if best.goes_out and not made.goes_out:
        return say("You could have gone out here, and caught your opponent with cards in hand.")
    if turn.timed_out:
        return say("The clock ran out before you had finished your turn.")
    return _why_plays(best, made) or _why_discard(turn.start.rules, decision)


def _why_plays(best: Choice, made: Choice) -> Worded | None:
    """None if the difference lies in the discard."""
    if made.goes_out and not best.goes_out:
        return say("It was too soon to go out. You stood to gain more by playing on.")
    if best.plan.stance.may_summon and not made.plan.stance.may_summon:
        return say("I would have saved the free Misty for a turn when it does more.")
    if best.cards_left > made.cards_left:
        return say(
            "I would have kept those cards in hand. On the table they cannot be rearranged, "
            "and others can lay off on them."
        )
    if best.cards_left < made.cards_left:
        return say("It was time to lay more down. Cards caught in your hand count against you.")
    if best.plan.stance.points > made.plan.stance.points or best.discard == made.discard:
        return say("There was a better way to lay those cards.")
    return None


def _why_discard(rules: RuleSet, decision: Decision) -> Worded:
    best, made = decision.best, decision.made
    if decision.discard is None or best.discard is None:
        return say("There was a better way to lay those cards.")
    card, spare = cards_in_words(rules, decision.discard), cards_in_words(rules, best.discard)
    if made.distance > best.distance or decision.discard == rules.wild:
        return say("Your hand needed {card}. I would have let {spare} go.", card=card, spare=spare)
    lay_offs, swaps = on_table(rules, made.plan.stance.situation.table)
    if bags.bag_of(rules, (decision.discard,)) & (lay_offs | swaps):
        return say(
            "Careful: {card} fits a meld on the table. I would have let {spare} go.",
            card=card,
            spare=spare,
        )
    if decision.threat > _RISKIER:
        return say(
            "The next player may well have wanted {card}. It was safer to let {spare} go.",
            card=card,
            spare=spare,
        )
    return say(
        "Your hand had better prospects with {card} than with {spare}.", card=card, spare=spare
    )
