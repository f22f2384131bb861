"""A ladder's part in settling games. It runs inside that transaction, so exactly once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from accounts.inbox import Delivery
from accounts.models import Player
from accounts.players import lock_players
from accounts.sanctions.models import Sanction
from common import clock
from common.db.reads import Read
from economy.rewards import grant_ranked_wins
from games.cpu import Level
from games.ladders.boards import seasons
from games.ladders.models import Match, RatingChange, Season, Ticket
from games.ladders.notices import GameRated
from games.ladders.queueing import ready_checks
from games.ladders.queueing.repeats import Meetings
from games.ladders.rating import cpus, skill
from games.ladders.rating.ratings import Outcome, Placing, RatingBook
from games.play import store
from games.play.snapshots import Change, GameSnapshot


class Result(NamedTuple):
    """A ranked game that was played to its end. `places` are the people's, and then the CPUs'."""

    match: Match
    ended_at: datetime
    player_ids: Sequence[UUID]
    places: Sequence[int]
    levels: Sequence[Level] = ()


def settle(games: Sequence[GameSnapshot]) -> list[Delivery]:
    """Rates the games in the order that they ended. Gives what their players must be told."""
    ranked = {game.id: game for game in games if game.terms.mode == "ranked"}
    if not ranked or not (matches := lock_matches(ranked)):
        return []
    endings = store.load_last_steps(list(ranked.values()))
    results, undealt, seated = [], {}, []
    for match in sorted(matches, key=lambda match: endings[match.pk].at):
        game, ending = ranked[match.pk], endings[match.pk]
        player_ids = [seat.player.id for seat in game.seats if seat.player]
        seated += player_ids
        if game.state and game.state.result:
            by_seat = zip(game.seats, game.state.result.places, strict=True)
            places = [place for _, place in sorted(by_seat, key=lambda each: bool(each[0].cpu))]
            levels = [seat.cpu for seat in game.seats if seat.cpu]
            results.append(Result(match, ending.at, player_ids, places, levels))
        else:
            undealt[game.id] = Change(game, ending)

    counted = [result for result in results if not result.match.voided_at]
    held = seasons.hold_seasons_for([(each.match.ladder_id, each.ended_at) for each in counted])
    players = lock_players(seated)
    tickets = Ticket.objects.filter(pk__in=seated)
    tickets.filter(match__in=[result.match.pk for result in results]).delete()
    notices = []
    if undealt:
        waiting = tickets.filter(match__in=undealt).select_related("ladder")
        notices = ready_checks.release(list(waiting), undealt)
    return notices + (_rate(counted, held, players) if counted else [])


@Read
def lock_matches(game_ids: Collection[UUID]) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=game_ids).order_by("pk").select_for_update(no_key=True)


def _rate(
    results: Sequence[Result], held: Sequence[Season], players: Mapping[UUID, Player]
) -> list[Delivery]:
    book = RatingBook(held, players)
    meetings = Meetings([result.player_ids for result in results], since=results[0].ended_at)
    # The game that a ban or a deletion cut short must not put its player back on the board.
    barred = {*_barred(players, clock.now()), *(pk for pk, p in players.items() if not p.is_active)}

    notices: list[Delivery] = []
    wins = []
    for result, season in zip(results, held, strict=True):
        for change in _changes(result, season, book, meetings):
            game_id, rated = result.match.pk, change.reason in RatingChange.RATED
            if change.player_id in barred:
                book.keep_off_the_board(season, change.player_id)
            if change.reason == RatingChange.Reason.GAME and change.outcome == "win":
                wins.append((change.player_id, game_id))
            before, after = change.rating_before, change.rating_after
            notice = GameRated(season.ladder.slug, game_id, rated, before, after, change.reason)
            notices.append((change.player_id, notice))
    meetings.save()
    book.save()
    grant_ranked_wins(wins)
    return notices


def _changes(
    result: Result, season: Season, book: RatingBook, meetings: Meetings
) -> Iterator[RatingChange]:
    if result.levels:
        yield from _changes_with_cpus(result, season, book)
        return
    match, ended_at, player_ids, places, _ = result
    skills = [book.skill(season, player_id) for player_id in player_ids]
    rated = skill.rate(skills, places, ignoring=meetings.count(player_ids, ended_at))
    for player_id, place, after in zip(player_ids, places, rated, strict=True):
        placing = Placing(match.pk, place, _outcome(place, places))
        if after:
            yield book.add_game(season, player_id, after, placing, ended_at=ended_at)
        else:
            yield book.add_unrated(season, player_id, placing, RatingChange.Reason.REPEAT)


def _changes_with_cpus(result: Result, season: Season, book: RatingBook) -> Iterator[RatingChange]:
    skills = [book.skill(season, player_id) for player_id in result.player_ids]
    skills += [cpus.skill_of(season.ladder.ruleset_name, level) for level in result.levels]
    rated = skill.rate(skills, result.places)
    for player_id, place, after in zip(result.player_ids, result.places, rated, strict=False):
        assert after is not None
        placing = Placing(result.match.pk, place, _outcome(place, result.places))
        yield book.add_cpu_game(season, player_id, after, placing, ended_at=result.ended_at)


def _outcome(place: int, places: Sequence[int]) -> Outcome:
    if place > 1:
        return "loss"
    return "win" if places.count(1) == 1 else "draw"


@Read
def _barred(player_ids: Collection[UUID], at: datetime) -> QuerySet[Sanction, UUID]:
    theirs = Sanction.objects.filter(player__in=player_ids)
    return theirs.barring("ranked", at).values_list("player", flat=True)
