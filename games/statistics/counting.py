"""Writes the statistics. A player's totals are locked before any other row of theirs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from itertools import combinations
from operator import attrgetter
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Player
from common import clock
from common.db import lists
from common.db.reads import Read
from common.db.turns import take_turns_at
from common.scheduling.faults import logged_and_skipped
from games.play.models import Seat
from games.play.snapshots import GameSnapshot
from games.statistics import figures
from games.statistics.models import Performance, Removal, Rivalry, Totals
from games.statistics.performances import counts, histories_for, performances_in

Key = tuple[UUID, str]  # A player and a rule set.

# The backlog and removals take turns, or a game voided while it is being counted could stay in.
PAST_GAMES = "statistics of past games"
_ORDER = ("at", "game_id")


def count_settled(games: Sequence[GameSnapshot]) -> None:
    counted, now = list(filter(counts, games)), clock.now()
    histories = histories_for(counted)
    performances = []
    for number, game in enumerate(counted):
        at = now + timedelta(microseconds=number)  # Streaks need the order in which they ended.
        performances += performances_in(game, histories.get(game.id, ()), at)
    add(performances)


def add(performances: Sequence[Performance], *, are_older: bool = False) -> None:
    """They all come after the games already counted, or with `are_older`, all before."""
    active = set(_active({each.player_id for each in performances})) if performances else set()
    if not (kept := [each for each in performances if each.player_id in active]):
        return
    runs: defaultdict[Key, list[Performance]] = defaultdict(list)
    for each in sorted(kept, key=attrgetter(*_ORDER)):
        runs[each.player_id, each.ruleset].append(each)
    _lock_totals(runs)
    totals = {row.pk: figures.stored_in(row) for row in _totals_of(active) if row.pk in runs}
    for key, run in runs.items():
        old, new = totals[key], figures.of_run(key[1], run)
        totals[key] = figures.joined(key[1], *((new, old) if are_older else (old, new)))
    _save_totals(totals)
    lists.insert(kept)
    _add_to_rivalries(kept, 1)


def remove_later(game_id: UUID) -> None:
    """Voiding may hold locks that come after the totals', so this follows its commit."""
    Removal.objects.create(game_id=game_id)
    transaction.on_commit(remove_voided, robust=True)


def remove_voided() -> None:
    for game_id in Removal.objects.values_list("pk", flat=True):
        with logged_and_skipped("Taking a voided game out of the statistics", game_id):
            _remove(game_id)


def forget(player_id: UUID) -> None:
    Totals.objects.filter(player=player_id).delete()
    Performance.objects.filter(player=player_id).delete()
    Rivalry.objects.filter(Q(first=player_id) | Q(second=player_id)).delete()


@transaction.atomic
def _remove(game_id: UUID) -> None:
    take_turns_at(PAST_GAMES)
    Removal.objects.filter(pk=game_id).delete()
    people = Seat.objects.filter(game=game_id).values("player")
    voided = Performance.objects.filter(player__in=people, game=game_id)
    keys = list(voided.values_list("player", "ruleset"))
    _lock_totals(keys)
    _add_to_rivalries(list(voided), -1)
    voided.delete()
    totals = {}
    for player_id, ruleset in keys:
        left = Performance.objects.filter(player=player_id, ruleset=ruleset)
        totals[player_id, ruleset] = figures.of_run(ruleset, left.order_by(*_ORDER).iterator())
    _save_totals(totals)


def _lock_totals(keys: Iterable[Key]) -> None:
    """Adding nothing makes any that is missing, and locks them all in order."""
    lists.add((Totals(player_id=pk, ruleset=ruleset) for pk, ruleset in keys), "games")


def _save_totals(totals: dict[Key, figures.Figures]) -> None:
    rows = totals.items()
    lists.upsert([Totals(player_id=pk, ruleset=r, **each._asdict()) for (pk, r), each in rows])


def _add_to_rivalries(performances: Iterable[Performance], times: int) -> None:
    tables = defaultdict(list)
    for each in sorted(performances, key=attrgetter("player_id")):
        tables[each.game_id].append(each)
    met = Counter(
        (a.player_id, b.player_id, a.ruleset, (a.place < b.place) - (a.place > b.place))
        for table in tables.values()
        for a, b in combinations(table, 2)
    )
    lists.add((Rivalry(pk=key, games=games * times) for key, games in met.items()), "games")


@Read
def _active(player_ids: Collection[UUID]) -> QuerySet[Player, UUID]:
    """A deleted account's last games are settled after its statistics are erased."""
    return Player.objects.filter(pk__in=player_ids, deleted_at=None).values_list("pk", flat=True)


@Read
def _totals_of(player_ids: Collection[UUID]) -> QuerySet[Totals]:
    return Totals.objects.filter(player__in=player_ids)
