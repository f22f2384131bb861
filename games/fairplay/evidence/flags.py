"""Turns what the detectors notice into as few flags as a moderator needs to read."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from accounts.models import Player
from accounts.players import lock_player
from games.fairplay.models import Finding, Flag, Screening
from games.play.models import Game


class Suspicion(NamedTuple):
    kind: Flag.Kind
    player: UUID
    other: UUID | None
    about: str  # The ladder or tournament, where a finding holds for just one.
    text: str
    games: Collection[UUID]
    # After a verdict, it takes this many games that nobody has judged to raise the matter again.
    fresh_games_needed: int
    tournament: UUID | None = None

    @property
    def named(self) -> list[UUID]:
        return sorted(filter(None, (self.player, self.other)))

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.player.hex}:{self.other.hex if self.other else ''}:{self.about}"


@transaction.atomic
def raise_flag(suspicion: Suspicion) -> None:
    """Adds it to any open flag of its kind on either player, so that a ring is one flag."""
    players = [lock_player(pk) for pk in suspicion.named]

    alike = Finding.objects.filter(key=suspicion.key)
    finding = alike.filter(flag__status=Flag.Status.OPEN).first()
    if finding is None:
        judged = set(alike.values_list("games", flat=True))
        if judged and len(set(suspicion.games) - judged) < suspicion.fresh_games_needed:
            return
        flag = _open_flag(suspicion, players)
        if suspicion.kind != Flag.Kind.CHOICES:
            Screening.begin(suspicion.named)
        finding = Finding(
            flag=flag, key=suspicion.key, player_id=suspicion.player, other_id=suspicion.other
        )
    finding.text = suspicion.text
    finding.save()
    finding.games.add(*Game.objects.filter(pk__in=suspicion.games).only("pk"))


def _open_flag(suspicion: Suspicion, players: list[Player]) -> Flag:
    about = {"kind": suspicion.kind, "tournament_id": suspicion.tournament}
    alike = Flag.objects.filter(status=Flag.Status.OPEN, **about).order_by("pk")
    if suspicion.tournament is None:
        alike = alike.filter(players__in=players)
    flag = alike.first() or Flag.objects.create(**about)
    flag.players.add(*players)
    return flag
