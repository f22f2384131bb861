"""A ladder's part in settling games. It runs inside that transaction, so exactly once."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from accounts.inbox import Delivery
from accounts.models import Player
from accounts.players import lock_players
from accounts.sanctions.models import Sanction
from common import clock
from common.db import lists
from common.db.reads import Read
from economy.rewards import grant_ranked_wins
from games.ladders.boards import seasons
from games.ladders.models import Match, Meeting, RatingChange, Season, Ticket
from games.ladders.notices import GameRated
from games.ladders.queueing import ready_checks
from games.ladders.rating.ratings import RatingBook
from games.ladders.rating.scoring import Result, score
from games.play import store
from games.play.snapshots import Change, GameSnapshot


def settle(games: Sequence[GameSnapshot]) -> list[Delivery]:
    """Rates the games in the order that they ended. Gives what their players must be told."""
    ranked = {game.id: game for game in games if game.terms.mode == "ranked"}
    if not ranked or not (matches := lock_matches(ranked)):
        return []
    endings = store.load_last_steps(list(ranked.values()))
    finished, counted, undealt, seated = [], [], {}, []
    for match in sorted(matches, key=lambda match: endings[match.pk].at):
        game, ending = ranked[match.pk], endings[match.pk]
        seated += [seat.player.id for seat in game.seats if seat.player]
        if game.state is None:
            undealt[game.id] = Change(game, ending)
            continue
        finished.append(game.id)
        if not match.voided_at:
            counted.append((match.ladder_id, _result(game, ending.at)))

    held = seasons.hold_seasons_for([(ladder_id, each.ended_at) for ladder_id, each in counted])
    players = lock_players(seated)
    tickets = Ticket.objects.filter(pk__in=seated)
    tickets.filter(match__in=finished).delete()
    notices = []
    if undealt:
        waiting = tickets.filter(match__in=undealt).select_related("ladder")
        notices = ready_checks.release(list(waiting), undealt)
    return notices + (_rate([result for _, result in counted], held, players) if counted else [])


@Read
def lock_matches(game_ids: Collection[UUID]) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=game_ids).order_by("pk").select_for_update(no_key=True)


def _rate(
    results: Sequence[Result], held: Sequence[Season], players: Mapping[UUID, Player]
) -> list[Delivery]:
    book = RatingBook.read(held, players)
    joined_at = {pk: player.created_at for pk, player in players.items()}
    # The game that a ban or a deletion cut short must not put its player back on the board.
    barred = {*_barred(players, clock.now()), *(pk for pk, p in players.items() if not p.is_active)}

    notices: list[Delivery] = []
    wins = []
    for result, season in zip(results, held, strict=True):
        for change in score(result, season, book, joined_at):
            game_id, rated = result.game_id, change.reason in RatingChange.RATED
            if change.player_id in barred:
                book.keep_off_the_board(season, change.player_id)
            if change.earns_rank and change.outcome == "win":
                wins.append((change.player_id, game_id))
            before, after = change.rating_before, change.rating_after
            notice = GameRated(
                season.ladder.slug,
                game_id,
                rated,
                before,
                after,
                change.reason,
                change.is_handed_over,
            )
            notices.append((change.player_id, notice))
    lists.insert(
        [
            Meeting(first_id=first, second_id=second, at=result.ended_at)
            for result in results
            for first, second in result.meetings
        ]
    )
    book.save()
    grant_ranked_wins(wins)
    return notices


def _result(game: GameSnapshot, ended_at: datetime) -> Result:
    state = game.state
    assert state is not None
    assert state.result is not None
    people = {n: seat.player.id for n, seat in enumerate(game.seats) if seat.player}
    levels = {n: seat.cpu for n, seat in enumerate(game.seats) if seat.cpu}
    return Result(
        game.id,
        ended_at,
        list(people.values()),
        [state.result.places[seat] for seat in (*people, *levels)],
        list(levels.values()),
        left=[pk for seat, pk in people.items() if seat in state.left],
        ignored=[
            (pk, people[other])
            for seat, pk in people.items()
            for other in game.seats[seat].unrated_against
            if other in people and pk < people[other]
        ],
        unrated=[pk for seat, pk in people.items() if not game.is_rated_for(seat)],
    )


@Read
def _barred(player_ids: Collection[UUID], at: datetime) -> QuerySet[Sanction, UUID]:
    theirs = Sanction.objects.filter(player__in=player_ids)
    return theirs.barring("ranked", at).values_list("player", flat=True)
