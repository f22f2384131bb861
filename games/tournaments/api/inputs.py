"""Request bodies. The limits and help of a tournament's terms come from its model."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.core.validators import BaseValidator, MaxLengthValidator
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict

from accounts.models import LONGEST_ITEM_SLUG
from common.api import Input, Reason
from games.rules import RulesetName
from games.tournaments.models import Terms
from games.tournaments.models.terms import MOST_PRIZES
from games.tournaments.pairing import Format, Tiebreak
from games.tournaments.pairing.plan import MOST_PLAYERS
from games.tournaments.services.directing import MOST_SECONDS_ADDED


def term(name: str, **more: Any) -> Meta:
    field: Any = Terms._meta.get_field(name)
    keyword = {"min_value": "ge", "max_value": "le", "max_length": "max_length"}
    lengths = [v for v in field.validators if isinstance(v, MaxLengthValidator)]
    declared = [
        v
        for v in [*field.deconstruct()[3].get("validators", ()), *lengths]
        if isinstance(v, BaseValidator)
    ]
    limits = {keyword[validator.code]: validator.limit_value for validator in declared}
    default = f" By default {field.get_default()}." if field.has_default() else ""
    return Meta(description=f"{field.help_text}{default}".strip() or None, **limits, **more)


Name = Annotated[str, term("name", pattern=r"\S")]
Share = Annotated[int, Meta(ge=0, le=100)]
Number = Annotated[int, Meta(ge=1, le=10_000)]
Coins = Annotated[int, Meta(ge=0, le=1_000_000_000)]


class TournamentChanges(Input, frozen=True, kw_only=True):
    """Terms that are left out stay as they are."""

    name: Name | UnsetType = UNSET
    description: Annotated[str, term("description")] | UnsetType = UNSET
    ruleset: RulesetName | UnsetType = UNSET
    format: Format | UnsetType = UNSET
    seats: Annotated[int, term("seats")] | UnsetType = UNSET
    rounds: Annotated[int, term("rounds")] | UnsetType | None = UNSET
    minutes: Annotated[int, term("minutes")] | UnsetType | None = UNSET
    top_cut: Annotated[int, term("top_cut")] | UnsetType | None = UNSET
    best_of: Annotated[int, term("best_of")] | UnsetType = UNSET
    tiebreaks: Annotated[list[Tiebreak], term("tiebreaks", max_length=4)] | UnsetType | None = UNSET
    seeding: Terms.Seeding | UnsetType = UNSET
    ladder: Annotated[str, term("ladder")] | UnsetType = UNSET
    starts_at: Annotated[datetime, term("starts_at", tz=True)] | UnsetType | None = UNSET
    time_zone: Annotated[str, term("time_zone")] | UnsetType = UNSET
    starts_when_full: Annotated[bool, term("starts_when_full")] | UnsetType = UNSET
    reopens: Annotated[bool, term("reopens")] | UnsetType = UNSET
    repeat_days: Annotated[int, term("repeat_days")] | UnsetType | None = UNSET
    check_in_minutes: Annotated[int, term("check_in_minutes")] | UnsetType | None = UNSET
    capacity: Annotated[int, term("capacity")] | UnsetType | None = UNSET
    waiting_list: Annotated[bool, term("waiting_list")] | UnsetType = UNSET
    late_entry: Annotated[bool, term("late_entry")] | UnsetType = UNSET
    min_rating: Annotated[int, term("min_rating")] | UnsetType | None = UNSET
    max_rating: Annotated[int, term("max_rating")] | UnsetType | None = UNSET
    min_rated_games: Annotated[int, term("min_rated_games")] | UnsetType | None = UNSET
    entry_fee: Annotated[int, term("entry_fee")] | UnsetType = UNSET
    house_cut: Annotated[int, term("house_cut")] | UnsetType = UNSET
    prize_shares: (
        Annotated[list[Share], term("prize_shares", min_length=1, max_length=MOST_PRIZES)]
        | UnsetType
    ) = UNSET
    prizes_need_sign_off: Annotated[bool, term("prizes_need_sign_off")] | UnsetType = UNSET
    turn_seconds: Annotated[int, term("turn_seconds")] | UnsetType = UNSET
    join_seconds: Annotated[int, term("join_seconds")] | UnsetType = UNSET
    break_seconds: Annotated[int, term("break_seconds")] | UnsetType = UNSET
    round_minutes: Annotated[int, term("round_minutes")] | UnsetType = UNSET

    @property
    def terms(self) -> dict[str, Any]:
        given = asdict(self)
        return {name: given[name] for name in Terms.names() if given[name] is not UNSET}


class TournamentEdit(TournamentChanges, frozen=True, kw_only=True):
    """Terms that are left out stay as they are.

    A new `starts_at` moves this event alone. With `move_series`, later events follow from it too.
    """

    move_series: bool = False


class NewTournament(TournamentChanges, frozen=True, kw_only=True):
    """`house_money` is added to the prize pool, and is for those who may grant coins."""

    name: Name
    ruleset: RulesetName
    format: Format
    house_money: Coins = 0


class DirectorNote(Input, frozen=True, kw_only=True):
    """`reason` goes in the audit log."""

    reason: Annotated[str, Meta(max_length=1000)] = ""


class AddedTime(DirectorNote, frozen=True, kw_only=True):
    """For one `table` (of this round, unless `round` says), or for all; between rounds, the break.

    With `to_turn`, the turn in progress or the wait for no-shows gets the time too.
    """

    seconds: Annotated[int, Meta(ge=1, le=MOST_SECONDS_ADDED)]
    round: Number | None = None
    table: Annotated[int, Meta(ge=1, le=10_000_000)] | None = None
    to_turn: bool = False


class HandOver(DirectorNote, frozen=True, kw_only=True):
    director: Annotated[str, Meta(max_length=200, description="Their name.")]


class HouseMoneyRequest(Input, frozen=True):
    amount: Annotated[int, Meta(ge=1, le=1_000_000_000)]
    reason: Reason


class PrizeItemRequest(Input, frozen=True):
    """Everyone who finishes in the first `places` wins the item."""

    item: Annotated[str, Meta(max_length=LONGEST_ITEM_SLUG)]
    reason: Reason
    places: Annotated[int, Meta(ge=1, le=MOST_PRIZES)] = 1


class EntrantRemoval(Input, frozen=True):
    reason: Reason


class NewEntrants(Input, frozen=True):
    """Either `players`, each a name, email or id, or the text of a `csv` file with such a column.

    If a row has an error nobody is added, unless `skip_errors`. A `preview` lists every error.
    """

    players: (
        Annotated[list[Annotated[str, Meta(max_length=320)]], Meta(max_length=MOST_PLAYERS)] | None
    ) = None
    csv: Annotated[str, Meta(max_length=256 * 1024)] | None = None
    preview: bool = False
    skip_errors: bool = False

    def __post_init__(self) -> None:
        if (self.players is None) == (self.csv is None):
            raise ValueError("Send exactly one of `players` and `csv`")


class CorrectionRequest(Input, frozen=True, kw_only=True):
    """A `preview` changes nothing. Its `fingerprint`, sent back, ensures that it still holds."""

    reason: Reason
    preview: bool = False
    fingerprint: Annotated[str, Meta(max_length=64)] | None = None


class ReplayRequest(CorrectionRequest, frozen=True, kw_only=True):
    """With `game`, only that game of the table's match."""

    game: UUID | None = None


class OverrideRequest(ReplayRequest, frozen=True, kw_only=True):
    """`places` align with the table's `players`. Equal places are shared; null is a no-show."""

    places: Annotated[
        list[Annotated[int, Meta(ge=1, le=4)] | None], Meta(min_length=2, max_length=4)
    ]
