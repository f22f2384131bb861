"""What anyone may see of tournaments, in the API and on their pages alike."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

import msgspec

from accounts.shapes import PlayerRef
from common.refusals import Refusal
from common.wording import worded
from games.rules import RulesetName
from games.tournaments.models import Entry, MatchGame, Pairing, Standing, Tournament
from games.tournaments.pairing import BracketMatch, Format, Side, Tiebreak

# Players by the ids of their entries.
Roster = Mapping[int, PlayerRef]


class TournamentRef(msgspec.Struct, frozen=True):
    id: UUID
    name: str

    @classmethod
    def of(cls, tournament: Tournament) -> Self:
        return cls(tournament.id, tournament.name)


class PrizeItem(msgspec.Struct, frozen=True):
    """An item, by its slug, for everyone who finishes in the first `places`."""

    item: str
    name: str
    places: int


class TournamentView(msgspec.Struct, frozen=True):
    """An event's terms, with their defaults filled in, and where it stands.

    `rounds` is the number of Swiss rounds, and `last_round` also counts a top cut. `page` is the
    path of its public page. `next_in_series_at` is the start of the event that it will open.
    `pool` is what the prizes share, after the house's cut. `ends_at` is for a running arena.
    """

    id: UUID
    name: str
    description: str
    status: Tournament.Status
    director: PlayerRef
    page: str

    ruleset: RulesetName
    format: Format
    seats: int
    rounds: int | None
    minutes: int | None
    top_cut: int | None
    best_of: int
    tiebreaks: tuple[Tiebreak, ...]
    seeding: Tournament.Seeding
    ladder: str
    starts_at: datetime | None
    time_zone: str
    starts_when_full: bool
    reopens: bool
    repeat_days: int | None
    check_in_minutes: int | None
    capacity: int | None
    waiting_list: bool
    late_entry: bool
    min_rating: int | None
    max_rating: int | None
    min_rated_games: int
    entry_fee: int
    house_cut: int
    prize_shares: list[int]
    prizes_need_sign_off: bool
    turn_seconds: int
    join_seconds: int
    break_seconds: int
    round_minutes: int

    entrants: int
    pool: int
    prize_items: list[PrizeItem]
    takes_entries: bool
    is_checking_in: bool
    round: int
    last_round: int | None
    is_held: bool
    next_round_at: datetime | None
    next_in_series_at: datetime | None
    started_at: datetime | None
    ends_at: datetime | None
    ended_at: datetime | None
    prizes_paid_at: datetime | None

    @classmethod
    def of(cls, tournament: Tournament) -> Self:
        plan = tournament.plan
        derived: dict[str, Any] = {
            "director": PlayerRef.of(tournament.director),
            "page": tournament.get_absolute_url(),
            "rounds": plan.rounds,
            "minutes": tournament.length_in_minutes,
            "capacity": tournament.stated_places,
            "waiting_list": tournament.keeps_waiting_list,
            "ends_at": tournament.shown_ends_at,
            "tiebreaks": plan.tiebreak_order,
            "ladder": tournament.ladder_slug,
            "min_rated_games": tournament.rated_games_needed,
            "takes_entries": tournament.takes_entries,
            "next_round_at": tournament.shown_next_round_at,
        }
        stored = (name for name in cls.__struct_fields__ if name not in derived)
        return cls(**derived, **{name: getattr(tournament, name) for name in stored})


class ArenaScore(msgspec.Struct, frozen=True):
    """`streak` counts wins in a row. From 2, the next game scores double."""

    points: int
    games: int
    streak: int

    @classmethod
    def of(cls, entry: Entry) -> Self:
        sheet = entry.sheet
        return cls(sheet.points, sheet.games, sheet.streak)


class Eligibility(msgspec.Struct, frozen=True):
    """Unless you `may_enter`, the rest is from the refusal that entering would get."""

    may_enter: bool
    code: str | None = None
    detail: str | None = None
    key: str | None = None
    values: dict[str, str] = {}

    @classmethod
    def of(cls, refusal: Refusal | None) -> Self:
        if refusal is None:
            return cls(may_enter=True)
        said = worded(refusal.detail)
        return cls(False, refusal.code, str(said), said.key, said.values)


class EntryView(msgspec.Struct, frozen=True):
    """`finished` is for a player who is knocked out, or has played all of their games.

    In an arena, one who is `withdrawn` or a `no_show` is only paused. `score` is null elsewhere.
    """

    tournament: TournamentRef
    player: PlayerRef
    status: Entry.Status
    checked_in: bool
    seed: int | None
    fee_paid: int
    prize: int
    entered_at: datetime
    score: ArenaScore | None

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            tournament=TournamentRef.of(entry.tournament),
            player=PlayerRef.of(entry.player),
            status=Entry.Status(entry.status),
            checked_in=entry.is_checked_in,
            seed=entry.seed,
            fee_paid=entry.fee if entry.fee_transfer_id else 0,
            prize=entry.prize,
            entered_at=entry.entered_at,
            score=None if entry.tournament.has_rounds else ArenaScore.of(entry),
        )


class PairingView(msgspec.Struct, frozen=True):
    """A table. `places` and `score` (points from its games) align with `players`.

    A bye has one player. `games` leaves out any that were replayed or voided. `ends_at` is when
    the table is adjudicated, and is null unless that clock is running.
    """

    round: int
    table: int
    players: list[PlayerRef]
    games: list[UUID]
    places: list[int] | None
    score: list[float] | None
    absent: list[UUID]
    overridden: bool
    ends_at: datetime | None

    @classmethod
    def of(cls, row: Pairing, roster: Roster, *, is_running: bool) -> Self:
        games = sorted(row.games.all(), key=lambda game: game.pk)
        return cls(
            round=row.round,
            table=row.number,
            players=[roster[pk] for pk in row.players],
            games=[game.game_id for game in games if game.state != MatchGame.State.VOID],
            places=row.places,
            score=row.score,
            absent=[roster[pk].id for pk in row.absent],
            overridden=row.is_overridden,
            ends_at=row.ends_at if is_running and row.places is None else None,
        )


class TournamentGame(msgspec.Struct, frozen=True, omit_defaults=True):
    """A game's place in its tournament. `status` is the tournament's, and `ends_at` the table's.

    `counts` is false once the tournament is cancelled, or staff have set the game aside or
    overridden its table. Its `result` then decides nothing. Nor does an `arena` count a game that
    had barely begun when its time ran out.
    """

    tournament: TournamentRef
    status: Tournament.Status
    round: int
    table: int
    ends_at: datetime | None
    counts: bool
    arena: bool = False

    @classmethod
    def of(cls, game: MatchGame) -> Self:
        row, tournament = game.pairing, game.pairing.tournament
        status = Tournament.Status(tournament.status)
        is_set_aside = game.state == MatchGame.State.VOID or row.is_overridden
        is_timed = status == Tournament.Status.RUNNING and row.places is None
        return cls(
            tournament=TournamentRef.of(tournament),
            status=status,
            round=row.round,
            table=row.number,
            ends_at=row.ends_at if is_timed else None,
            counts=not is_set_aside and status != Tournament.Status.CANCELLED,
            arena=not tournament.has_rounds,
        )


class TiebreakView(msgspec.Struct, frozen=True):
    """`working` is the sum, round by round, with a cut round in brackets."""

    name: Tiebreak
    value: float
    working: str


class TournamentStanding(msgspec.Struct, frozen=True):
    """`prize` is 0 until the event is finished. It is paid once `prizes_paid_at` is set.

    `streak` counts wins in a row in an arena, and is 0 elsewhere.
    """

    rank: int
    player: PlayerRef
    points: float
    tiebreaks: list[TiebreakView]
    prize: int
    status: Entry.Status
    seed: int | None
    streak: int

    @classmethod
    def of(cls, line: Standing) -> Self:
        return cls(
            rank=line.rank,
            player=PlayerRef.of(line.entry.player),
            points=line.points,
            tiebreaks=[TiebreakView(*each) for each in line.tiebreaks],
            prize=line.prize,
            status=Entry.Status(line.entry.status),
            seed=line.entry.seed,
            streak=line.entry.sheet.streak,
        )


class BracketSeat(msgspec.Struct, frozen=True):
    """The seat of whoever takes `from_place` at an earlier table or, with none, has that seed."""

    player: PlayerRef | None
    place: int | None
    absent: bool
    from_round: int | None
    from_table: int | None
    from_place: int


class BracketBox(msgspec.Struct, frozen=True):
    """A knockout table, played or still to come."""

    round: int
    table: int
    side: Side
    status: Literal["awaited", "playing", "decided", "skipped"]
    seats: list[BracketSeat]

    @classmethod
    def of(cls, box: BracketMatch, roster: Roster) -> Self:
        place_of = box.match.place_of if box.match else {}
        seats = [
            BracketSeat(
                None if pk is None else roster[pk],
                None if pk is None else place_of.get(pk),
                box.match is not None and pk in box.match.absent,
                source.match[0] if source.match else None,
                source.match[1] if source.match else None,
                source.place,
            )
            for pk, source in zip(box.players, box.sources, strict=True)
        ]
        if box.decided:
            return cls(
                box.round, box.number, box.side, "decided" if box.match else "skipped", seats
            )
        return cls(box.round, box.number, box.side, "playing" if box.match else "awaited", seats)


class TournamentSeat(msgspec.Struct, frozen=True):
    """Where a player is in the event that they are playing. `game` is null between games."""

    tournament: TournamentRef
    status: Tournament.Status
    round: int
    table: int | None
    game: UUID | None
    deadline: datetime | None
    next_round_at: datetime | None
    rank: int | None
    points: float
