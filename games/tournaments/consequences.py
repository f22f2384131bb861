"""What a correction changes: the difference between a tournament before it and after it."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Self
from uuid import UUID

import msgspec
from django.template.defaultfilters import pluralize

from accounts.shapes import PlayerRef
from economy.models import Wallet
from games.tournaments import selectors
from games.tournaments.models import Entry, MatchGame, Tournament
from games.tournaments.shapes import Roster


class StandingChange(msgspec.Struct, frozen=True):
    player: PlayerRef
    rank_before: int
    rank_after: int
    points_before: float
    points_after: float


class PrizeChange(msgspec.Struct, frozen=True):
    """`debt` is how far below zero the player's wallet is left."""

    player: PlayerRef
    before: int
    after: int
    debt: int


class EntryChange(msgspec.Struct, frozen=True):
    player: PlayerRef
    before: Entry.Status
    after: Entry.Status


class VoidTable(msgspec.Struct, frozen=True):
    round: int
    table: int
    players: list[PlayerRef]


class Consequences(msgspec.Struct, frozen=True):
    """`applied` is false for a preview. Send its `fingerprint` back to make just this change."""

    applied: bool
    summary: list[str]
    status: Tournament.Status
    standings: list[StandingChange]
    prizes: list[PrizeChange]
    entries: list[EntryChange]
    void_tables: list[VoidTable]
    void_games: list[UUID]
    fingerprint: str


@dataclass(frozen=True)
class Snapshot:
    status: Tournament.Status
    has_rounds: bool
    are_prizes_paid: bool
    roster: Roster
    entries: dict[int, str]
    standings: dict[int, tuple[int, float, int]]  # Rank, points and prize, best first.
    matches: dict[int, tuple[int, int, list[int]]]
    undecided: set[int]
    games: set[UUID]

    @classmethod
    def of(cls, tournament: Tournament) -> Self:
        lines = tournament.standings.order_by("position")
        matches = selectors.matches_of(tournament)
        games = MatchGame.objects.filter(pairing__in=matches).exclude(state=MatchGame.State.VOID)
        return cls(
            status=Tournament.Status(tournament.status),
            has_rounds=tournament.has_rounds,
            are_prizes_paid=tournament.prizes_paid_at is not None,
            roster=selectors.roster_of(tournament.entries.all()),
            entries=dict(tournament.entries.values_list("pk", "status")),
            standings={r[0]: r[1:] for r in lines.values_list("entry", "rank", "points", "prize")},
            matches={r[0]: r[1:] for r in matches.values_list("pk", "round", "number", "players")},
            undecided=set(selectors.open_matches(tournament).values_list("pk", flat=True)),
            games=set(games.values_list("game", flat=True)),
        )

    def compared_with(self, after: "Snapshot", *, applied: bool) -> Consequences:
        roster = after.roster
        lines = [(pk, self.standings.get(pk, now), now) for pk, now in after.standings.items()]
        standings = [
            StandingChange(roster[pk], was[0], now[0], was[1], now[1])
            for pk, was, now in lines
            if was[:2] != now[:2]
        ]
        moved = [(roster[pk], was[2], now[2]) for pk, was, now in lines if was[2] != now[2]]
        in_debt = Wallet.objects.filter(pk__in=[player.id for player, *_ in moved], balance__lt=0)
        balances = dict(in_debt.values_list("pk", "balance"))
        prizes = [PrizeChange(who, was, now, -balances.get(who.id, 0)) for who, was, now in moved]
        entries = [
            EntryChange(roster[pk], Entry.Status(self.entries[pk]), Entry.Status(status))
            for pk, status in after.entries.items()
            if self.entries[pk] != status and {self.entries[pk], status} != {"playing", "finished"}
        ]
        void_tables = [
            VoidTable(round_number, number, [roster[player] for player in players])
            for pk, (round_number, number, players) in sorted(self.matches.items())
            if pk not in after.matches
        ]
        void_games = sorted(self.games - after.games)
        # Not the standings, which in a running tournament move with every result.
        at_stake = [after.status, void_games, void_tables, moved]
        found = Consequences(
            applied=applied,
            summary=[],
            status=after.status,
            standings=standings,
            prizes=prizes,
            entries=entries,
            void_tables=void_tables,
            void_games=void_games,
            fingerprint=sha256(msgspec.json.encode(at_stake)).hexdigest()[:32],
        )
        return msgspec.structs.replace(found, summary=self._sentences(after, found))

    def _sentences(self, after: "Snapshot", found: Consequences) -> list[str]:
        said = []
        if after.status != self.status:
            said.append(_NEW_STATUS[after.status])
        for pk in sorted(after.undecided.intersection(self.matches) - self.undecided):
            said.append("Round {}, table {} plays again.".format(*after.matches[pk]))
        if count := len(found.void_tables):
            later = "later " if self.has_rounds else ""
            said.append(f"{count} {later}table{pluralize(count, ' is,s are')} void.")
        if count := len(after.undecided.difference(self.matches)):
            said.append(f"{count} new table{pluralize(count, ' is,s are')} paired.")
        if count := len(found.void_games):
            said.append(f"{count} game{pluralize(count, ' stops,s stop')} counting.")
        if count := len(found.standings):
            said.append(f"The rank or points of {count} player{pluralize(count)} change.")
        said += [f"{each.player.name}: {each.after.label.lower()}." for each in found.entries]
        owed = "" if self.are_prizes_paid or after.are_prizes_paid else ", once signed off"
        for each in found.prizes:
            debt = f", leaving a debt of {each.debt:,}" if each.debt else ""
            change = f"from {each.before:,} to {each.after:,}"
            said.append(f"The prize of {each.player.name} goes {change}{owed}{debt}.")
        return said or ["No standings or prizes change."]


_NEW_STATUS = {
    Tournament.Status.PAUSED: "The tournament reopens, paused until its director resumes it.",
    Tournament.Status.FINISHED: "The tournament finishes.",
    Tournament.Status.CANCELLED: "Nobody is left to win, so it is cancelled and refunded.",
}
