"""An arena's passes. Each reads the tables that ended and the players who wait, and no history."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from common import clock
from common.db import lists
from common.uptime import heartbeat
from games.ladders.selectors import busy_players
from games.play import interventions, store
from games.play.selectors import live_games_of
from games.tournaments import pairing, selectors
from games.tournaments.models import Entry, MatchGame, Pairing, Tournament
from games.tournaments.services import matches, wakeups
from games.tournaments.services.locking import Work

Status = Entry.Status

TIME_BETWEEN_TRIES = timedelta(seconds=0.5)


def count(work: Work) -> None:
    """Scores the tables whose games have ended, and frees their players."""
    tournament = work.tournament
    _call_off_young_games(tournament)
    matches.count_games(tournament)
    if not (ended := matches.between_games(tournament)):
        return
    entries = Entry.objects.in_bulk([pk for row in ended for pk in row.players])
    _score(_decide(work, ended), entries)
    for entry in entries.values():
        entry.is_seated, entry.freed_at = False, clock.now()
    lists.upsert(list(entries.values()), fields=["results", "is_seated", "freed_at"])


def recount(work: Work) -> None:
    """After a correction, from the first table on, since a streak carries a result forward."""
    tournament = work.tournament
    _decide(work, matches.between_games(tournament))
    entries = selectors.field_of(tournament).in_bulk()
    rows = list(selectors.matches_of(tournament).order_by("number").prefetch_related("games"))
    seated = {pk for row in rows if row.places is None for pk in row.players}
    for entry in entries.values():
        entry.sheet, entry.is_seated = pairing.Sheet(), entry.pk in seated
    _score([row for row in rows if row.places], entries)
    lists.upsert(list(entries.values()), fields=["results", "is_seated"])
    # Whoever was reinstated is paused, and returns when they are ready.
    tournament.entries.filter(status=Status.FINISHED).update(status=Status.WITHDRAWN)
    tournament.rank_at = clock.now()


def is_over(tournament: Tournament) -> bool:
    now = tournament.paused_at or heartbeat.playable_until()
    is_time_up = tournament.ended_at or (now and tournament.ends_at and tournament.ends_at <= now)
    return bool(is_time_up) and not selectors.open_matches(tournament).exists()


def close(tournament: Tournament) -> None:
    """Those who had paused finish like anyone else."""
    selectors.field_of(tournament).filter(status__in=Entry.AWAY).update(status=Status.FINISHED)


def pair(work: Work) -> None:
    """Seats those who wait, and notes when to try again for any who are left."""
    tournament, now = work.tournament, clock.now()
    assert tournament.started_at is not None
    assert tournament.ends_at is not None
    tournament.pair_at = None
    if tournament.paused_at or tournament.is_held or tournament.ends_at <= now:
        return
    playing = selectors.playing_in(tournament)
    waiting = playing.filter(is_seated=False).in_bulk()
    if len(waiting) < 2:
        return
    # They would be no-shows while they finished a game elsewhere.
    busy = busy_players([entry.player_id for entry in waiting.values()])
    waiters = []
    for entry in waiting.values():
        since = max(tournament.started_at, entry.entered_at, entry.freed_at or entry.entered_at)
        if entry.player_id not in busy:
            waiters.append(pairing.Waiter(entry.pk, entry.sheet, (now - since).total_seconds()))
    if pairs := pairing.pair_arena(waiters, has_others=playing[2:].exists()):
        _seat(work, pairs)
    if len(waiting) - 2 * len(pairs) > 1:
        tournament.pair_at = now + TIME_BETWEEN_TRIES


def is_time_to_rank(tournament: Tournament) -> bool:
    """Ranks cost time in proportion to the field, so a large one is ranked in batches."""
    now = clock.now()
    due_at = tournament.rank_at or now + wakeups.delay_for(tournament.entrants)
    is_due = due_at <= now or tournament.paused_at is not None
    tournament.rank_at = None if is_due else due_at
    return is_due


def standings(tournament: Tournament) -> list[pairing.Standing]:
    field = selectors.field_of(tournament).order_by("seed").values_list("pk", "status", "results")
    return pairing.rank_arena(
        {pk: pairing.Sheet(**results) for pk, _, results in field},
        disqualified={pk for pk, status, _ in field if status == Status.DISQUALIFIED},
    )


def pause(work: Work, entry: Entry) -> None:
    """A game that they have joined goes on. One that they have not is given up, to free its other
    player."""
    work.set_status([entry], Status.WITHDRAWN)
    player_id = entry.player_id
    unjoined = [
        game.id
        for game in (live_games_of([player_id], ["tournament"]) if entry.is_seated else [])
        if any(s.player and s.player.id == player_id and not s.joined for s in game.seats)
    ]
    interventions.remove_player(player_id, unjoined)


def _call_off_young_games(tournament: Tournament) -> None:
    """Those that are out of time. Adjudicating one would score little but the deal."""
    if tournament.paused_at or (now := heartbeat.playable_until()) is None:
        return
    overdue = selectors.live_games(tournament).filter(pairing__ends_at__lte=now)
    if links := {link.game_id: link for link in overdue}:
        games = filter(None, store.load_games(list(links)))
        matches.call_off(links[game.id] for game in games if game.is_live and game.is_young)


def _decide(work: Work, rows: Sequence[Pairing]) -> list[Pairing]:
    """Gives the tables that have a result. The others are void: an arena plays none again."""
    judged = [(row, matches.judge(work.tournament, row, left=())) for row in rows]
    results = [(row, each.match) for row, each in judged if each.next_game is None]
    matches.record(work, results)
    if void := [row.pk for row, each in judged if each.next_game]:
        Pairing.objects.filter(pk__in=void).update(is_void=True)
    return [row for row, _ in results]


def _score(rows: Iterable[Pairing], entries: Mapping[int, Entry]) -> None:
    """Adds each table to its players' sheets, and stores on it what it gave them."""
    changed = []
    for row in rows:
        was_left_early = any(
            game.was_left_early and game.state == MatchGame.State.COUNTED and not row.is_overridden
            for game in row.games.all()
        )
        score = []
        for entry in (entries[pk] for pk in row.players):
            before = entry.sheet
            entry.sheet = pairing.scored(before, entry.pk, row.match, was_left_early=was_left_early)
            score.append(entry.sheet.points - before.points)
        if row.score != score:
            row.score = score
            changed.append(row)
    lists.upsert(changed, fields=["score"])


def _seat(work: Work, pairs: Sequence[Sequence[int]]) -> None:
    tournament, lot = work.tournament, secrets.SystemRandom()
    rows = Pairing.objects.bulk_create(
        Pairing(tournament=tournament, round=1, number=number, players=lot.sample(pair, 2))
        for number, pair in enumerate(pairs, tournament.last_table + 1)
    )
    tournament.last_table += len(rows)
    matches.make_games(work, [(row, row.players) for row in rows])
    Entry.objects.filter(pk__in=[pk for pair in pairs for pk in pair]).update(is_seated=True)
