"""Every rule of a tournament, as functions of plain values: no database, clock or chance.

A format is a kind of `Plan`, and only `formats` tells one from another. The caller stores a plan,
its `Entrant`s and their `Match`es. It stores the plan's `next_matches` whenever it `can_pair`,
asks `judge_match` after each game, and pays `split_prizes` of the `standings` once it `is_over`.
A plan with no rounds has the functions of `arena` instead.

The rules themselves are published in docs/tournament-formats.md.
"""

from .arena import Sheet, Waiter, pair_arena, rank_arena, scored
from .corrections import Correction, correct
from .formats import PLANS, Format, make_plan
from .judging import Judgement, judge_match
from .knockout import BracketMatch
from .plan import InvalidPlan, Plan
from .prizes import check_shares, split_prizes
from .ranking import Standing, standings
from .seeding import draw_seeds
from .shapes import Side, Source
from .state import Entrant, Match, Player, Status, TournamentState
from .tiebreaks import Term, Tiebreak, TiebreakScore
