from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from games.fairplay.evidence import history
from games.fairplay.evidence.history import Sitting
from games.fairplay.models import Appearance


class MemoryArchive:
    """A `history.Archive` of one ladder."""

    def __init__(self) -> None:
        self._sittings: defaultdict[UUID, list[Sitting]] = defaultdict(list)

    def add(self, table: Sequence[Appearance]) -> None:
        for own in table:
            others = [other for other in table if other is not own]
            self._sittings[own.player_id].insert(0, Sitting(own, others))

    def forget_old(self, now: datetime) -> None:
        for sittings in self._sittings.values():
            sittings[:] = [each for each in sittings if each.own.at >= now - history.WINDOW]

    def sittings_of(self, player_id: UUID) -> list[Sitting]:
        return self._sittings[player_id][: history.MOST_GAMES]

    def who_won(self, player_ids: Collection[UUID]) -> set[UUID]:
        return {pk for pk in player_ids if any(own.place == 1 for own, _ in self._sittings[pk])}

    def games_played(self, player_ids: Collection[UUID]) -> dict[UUID, int]:
        return {pk: len(self._sittings[pk]) for pk in player_ids}

    def seats_in_band(
        self, ladder: str, band: tuple[float, float], *, without: UUID, of: UUID
    ) -> tuple[int, int]:
        seats = {
            pk: sum(own.rating is not None and band[0] <= own.rating <= band[1] for own, _ in sat)
            for pk, sat in self._sittings.items()
        }
        return min(history.LARGEST_CROWD, sum(seats.values()) - seats[without]), seats[of]
