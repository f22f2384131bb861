"""Whether each discard suited the next player, whose hand the discarder should not have known."""

from collections.abc import Iterable, Iterator

from games.cpu import bags
from games.cpu.outs import completing
from games.review.findings import DiscardEvidence
from games.review.turns import Turn
from games.rules import Discarded


def discards_in(turns: Iterable[Turn]) -> Iterator[DiscardEvidence]:
    """Only those where some of the discarder's cards would have suited, and some would not."""
    for turn in turns:
        start, end, event = turn.start, turn.end, turn.steps[-1].events[0]
        if not isinstance(event, Discarded) or end.result or end.round != start.round:
            continue
        rules = start.rules
        theirs = bags.distinct(bags.bag_of(rules, end.hands[end.seat]))
        wanted = completing(rules, theirs) & ~theirs
        thrown = bags.bag_of(rules, (event.card,))
        options = bags.distinct(bags.bag_of(rules, end.hands[turn.seat])) | thrown
        if thrown and options & wanted and options & ~wanted:
            share = round((options & wanted).bit_count() / options.bit_count(), 3)
            fits = bool(thrown & wanted)
            yield DiscardEvidence(start.round, start.turn, turn.seat, end.seat, fits, share)
