from collections import Counter
from uuid import UUID

import msgspec

from games.rules import RULESETS, RulesetName
from games.statistics.models import Rivalry, Totals


class HeadToHead(msgspec.Struct, frozen=True):
    """The games in which this player placed above you, level with you and below you."""

    wins: int
    draws: int
    losses: int


class RulesetStats(msgspec.Struct, frozen=True, kw_only=True):
    """A shared first place is a draw. A streak is of wins, and `streak` is the present one.

    `best_round` is their highest score for a round of Rivals, or their lowest in classic.
    `turns_to_go_out` is the mean of their own turns in the rounds in which they went out.
    `against_you` is null in your own statistics.
    """

    ruleset: RulesetName
    games: int
    wins: int
    draws: int
    losses: int
    streak: int
    best_streak: int
    best_round: int | None
    times_gone_out: int
    turns_to_go_out: float | None
    against_you: HeadToHead | None


def stats_of(player_id: UUID, viewer_id: UUID) -> list[RulesetStats]:
    """For every rule set, played or not."""
    stored = {row.ruleset: row for row in Totals.objects.filter(player=player_id)}
    first, second = sorted([player_id, viewer_id])
    met = Counter[tuple[str, int]]()  # By rule set, and by this player's lead.
    for row in Rivalry.objects.filter(first=first, second=second):
        met[row.ruleset, row.lead if player_id == first else -row.lead] = row.games
    shown = []
    for ruleset in RULESETS:
        totals = stored.get(ruleset) or Totals()
        against = HeadToHead(*(met[ruleset, lead] for lead in (1, 0, -1)))
        gone_out = totals.times_gone_out
        shown.append(
            RulesetStats(
                ruleset=ruleset,
                games=totals.games,
                wins=totals.wins,
                draws=totals.draws,
                losses=totals.games - totals.wins - totals.draws,
                streak=totals.streak,
                best_streak=totals.best_streak,
                best_round=totals.best_round,
                times_gone_out=gone_out,
                turns_to_go_out=round(totals.turns_going_out / gone_out, 2) if gone_out else None,
                against_you=None if player_id == viewer_id else against,
            )
        )
    return shown
