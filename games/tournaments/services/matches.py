"""Matches and their games: dealing, counting, and the time limit."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from accounts import inbox
from accounts.shapes import PlayerRef, shown_columns
from common import clock
from common.db import lists
from common.uptime import heartbeat
from games.play import interventions, store
from games.play.models import LIVE
from games.play.starting import lobby
from games.tournaments import pairing, selectors
from games.tournaments.models import Entry, MatchGame, Pairing, Tournament
from games.tournaments.notices import PairingEvent
from games.tournaments.services import field
from games.tournaments.services.locking import Work

State = MatchGame.State


def create(work: Work, matches: Sequence[pairing.Match]) -> None:
    lists.insert(
        [
            Pairing(
                tournament_id=work.tournament.pk,
                round=match.round,
                number=match.number,
                players=match.players,
                places=match.places,
                absent=sorted(match.absent),
            )
            for match in matches
        ]
    )
    unopposed = {match.present[0]: match for match in matches if len(match.present) == 1}
    for entry in Entry.objects.filter(pk__in=unopposed).select_related("player"):
        match, alone = unopposed[entry.pk], [PlayerRef.of(entry.player)]
        bye = PairingEvent(work.ref, match.round, match.number, alone, None, None)
        work.deliveries.append((entry.player_id, bye))


def count_games(tournament: Tournament) -> set[int]:
    """Counts those that have ended, and stops those of matches out of time, whose ids it gives."""
    _count_ended_games(tournament)
    # A round's time passes only while its players can play.
    if tournament.paused_at or (now := heartbeat.playable_until()) is None:
        return set()
    overdue = selectors.open_matches(tournament).filter(ends_at__lte=now)
    if out_of_time := set(overdue.values_list("pk", flat=True)):
        games = MatchGame.objects.filter(pairing__in=out_of_time, state=State.PLAYING)
        interventions.close_ready_checks(games.values_list("game", flat=True), now)
        _count_ended_games(tournament)
        interventions.end_now(games.values_list("game", flat=True))
        # Nobody is a no-show for a game that was called off while they still had time to join.
        games.filter(game__status="aborted").update(state=State.VOID)
        _count_ended_games(tournament)
    return out_of_time


def decide(work: Work, out_of_time: Collection[int]) -> bool:
    """Judges every match that is between games. Says whether a no-show was dropped."""
    left, results = selectors.leavers_of(work.tournament), []
    for row in between_games(work.tournament):
        judged = judge(work.tournament, row, left=left, out_of_time=row.pk in out_of_time)
        if row.games.all():
            row.score = [judged.score[player] for player in row.players]
        if judged.next_game is None or row.score:
            results.append((row, judged.match))
    return record(work, results)


def judge(
    tournament: Tournament, row: Pairing, *, left: Collection[int], out_of_time: bool = False
) -> pairing.Judgement:
    counted = [
        {player: place for player, place in zip(row.players, game.places, strict=True) if place}
        for game in sorted(row.games.all(), key=lambda game: game.pk)
        if game.state == State.COUNTED and game.places
    ]
    match = row.match.reopened()
    return pairing.judge_match(tournament.plan, match, counted, left=left, out_of_time=out_of_time)


def record(work: Work, results: Sequence[tuple[Pairing, pairing.Match]]) -> bool:
    """Stores each result, or that there is none. Says whether that dropped a no-show."""
    missed = [(pk, row) for row, match in results for pk in match.absent.difference(row.absent)]
    for row, match in results:
        row.places, row.absent = match.places and list(match.places), sorted(match.absent)
    changing = ["places", "absent", "score", "is_overridden", "opened_at", "ends_at"]
    lists.upsert([row for row, _ in results], fields=changing)
    return bool(missed) and field.drop_no_shows(work, _not_back_since(work.tournament, missed))


def deal_games(work: Work) -> None:
    """Makes the next game of every match that needs one. A replay waits for its players."""
    tournament = work.tournament
    if not (idle := between_games(tournament)):
        return
    left = selectors.leavers_of(tournament)
    at_play = selectors.live_games(tournament).values_list("pairing__players", flat=True)
    busy = {player for players in at_play for player in players}
    due: list[tuple[Pairing, Sequence[int]]] = []
    for row in sorted(idle, key=lambda row: (row.opened_at is None, row.round, row.number)):
        seats = judge(tournament, row, left=left).next_game
        if seats and busy.isdisjoint(seats):
            busy.update(seats)
            due.append((row, seats))
    make_games(work, due)


def call_off(games: Iterable[MatchGame]) -> None:
    """These games no longer count, and any that is in progress ends."""
    voided = list(games)
    interventions.end_now([game.game_id for game in voided if game.state == State.PLAYING])
    MatchGame.objects.filter(pk__in=[game.pk for game in voided]).update(state=State.VOID)


def make_games(work: Work, due: Sequence[tuple[Pairing, Sequence[int]]]) -> None:
    tournament = work.tournament
    seated = Entry.objects.filter(pk__in=[entry_id for _, seats in due for entry_id in seats])
    seated = seated.select_related("player").only(*shown_columns("player__"))
    players = {entry.pk: entry.player for entry in seated}
    terms = lobby.terms_for(tournament.ruleset, "tournament")  # type: ignore[arg-type]
    time_to_join = timedelta(seconds=tournament.join_seconds)
    time_to_join += inbox.time_to_tell(tournament.entrants)
    games, links = [], []
    for row, seats in due:
        game = lobby.ready_check(
            terms,
            [players[entry_id] for entry_id in seats],
            turn_seconds=tournament.turn_seconds,
            time_to_join=time_to_join,
        )
        games.append(game)
        links.append(MatchGame(game_id=game.id, pairing=row))
        shown = [seat.player for seat in game.seats if seat.player]
        call = PairingEvent(
            work.ref,
            row.round,
            row.number,
            shown,
            game.id,
            game.deadline,
            arena=not tournament.has_rounds,
        )
        work.deliveries += [(player.id, call) for player in shown]
    store.insert(games)
    lists.insert(links)

    now = clock.now()
    ends_at = now + timedelta(minutes=tournament.round_minutes)
    Pairing.objects.filter(pk__in=[row.pk for row, _ in due if row.opened_at is None]).update(
        opened_at=now, ends_at=min(ends_at, tournament.ends_at or ends_at)
    )


def between_games(tournament: Tournament) -> list[Pairing]:
    idle = selectors.open_matches(tournament).exclude(games__state=State.PLAYING)
    return list(idle.prefetch_related("games"))


def _count_ended_games(tournament: Tournament) -> None:
    ended = selectors.live_games(tournament).exclude(game__status__in=LIVE)
    if not (links := list(ended.select_related("pairing"))):
        return
    seated = Entry.objects.filter(pk__in=[pk for link in links for pk in link.pairing.players])
    player_of = dict(seated.values_list("pk", "player"))
    for link, game in zip(links, store.load_games([link.game_id for link in links]), strict=True):
        assert game is not None
        came = {s.player.id: seat for seat, s in enumerate(game.seats) if s.player and s.joined}
        result = game.state and game.state.result
        place_of = {pk: result.places[seat] for pk, seat in came.items()} if result else {}
        link.places = [place_of.get(player_of[pk]) for pk in link.pairing.players]
        link.state = State.VOID if came and not result else State.COUNTED
        link.was_left_early = bool(game.is_young and game.state and game.state.left)
    lists.upsert(links, fields=["places", "state", "was_left_early"])


def _not_back_since(tournament: Tournament, missed: Sequence[tuple[int, Pairing]]) -> set[int]:
    """Not those who have entered again since the match opened, or been seated in a later one."""
    entries = Entry.objects.filter(pk__in=[pk for pk, _ in missed])
    entered_at = dict(entries.values_list("pk", "entered_at"))
    later = selectors.matches_of(tournament).filter(round__gt=min(row.round for _, row in missed))
    last_seated = {pk: match.round for match in later.order_by("round") for pk in match.players}
    return {
        pk
        for pk, row in missed
        if last_seated.get(pk, 0) <= row.round
        and not (row.opened_at and entered_at[pk] > row.opened_at)
    }
