"""Sending emotes, many at a time. A sender is never told who did not hear one."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts import inbox
from accounts.blocking.selectors import blocks_among
from accounts.sanctions.models import Scope
from accounts.sanctions.services import sanctioned_among
from common import clock
from common.db.reads import Read
from common.http.rate_limits import RateLimit
from common.refusals import Conflict, Forbidden, InvalidRequest, Refusal
from common.wording import say
from economy.shop import owning
from games.emotes.models import Emote, Mute
from games.emotes.notices import Emoted
from games.emotes.services import emotes_in_use
from games.play import store
from games.play.models import Game
from games.play.snapshots import GameSnapshot
from games.play.viewing.access import as_seated

EMOTING = RateLimit("emotes", per_minute=20, detail="You have sent too many emotes.")
TIME_FOR_GOODBYES = timedelta(minutes=10)


class Sending(NamedTuple):
    player_id: UUID
    game_id: UUID
    slug: str


def send(sendings: Sequence[Sending]) -> list[Refusal | None]:
    """For each, its refusal if it has one."""
    games = store.load_games([each.game_id for each in sendings])
    emotes = {emote.slug: emote for emote in _emotes_named({each.slug for each in sendings})}
    barred = sanctioned_among({each.player_id for each in sendings}, Scope.EMOTES)
    refusals: list[Refusal | None] = []
    deliveries: list[tuple[UUID, Emoted]] = []
    for (player_id, _, slug), found in zip(sendings, games, strict=True):
        try:
            game, seat = as_seated(found, player_id)
            emote = _usable(player_id, emotes.get(slug))
            _require_company(game)
            if player_id in barred:
                raise barred[player_id]
            EMOTING.spend(player_id)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            refusals.append(None)
            deliveries += _deliveries(game, seat, emote)
    if heard := _heard(deliveries):
        inbox.notify(heard)
    return refusals


def _usable(player_id: UUID, emote: Emote | None) -> Emote:
    if emote is None:
        raise InvalidRequest("There is no such emote.", field="/emote")
    if emote.pack and not owning.owns(player_id, emote.pack):
        raise Forbidden("not_owned", say("You do not own “{name}”.", name=emote.pack.name))
    return emote


def _require_company(game: GameSnapshot) -> None:
    """Before the deal a ranked opponent is hidden, and an invited one has agreed to nothing."""
    if game.state is None:
        raise Conflict("not_started", "No cards have been dealt.")
    if not game.is_live:
        closing = clock.now() - TIME_FOR_GOODBYES
        if Game.objects.filter(pk=game.id, settled_at__lt=closing).exists():
            raise Conflict("table_closed", "This game ended too long ago for emotes.")


def _deliveries(game: GameSnapshot, seat: int, emote: Emote) -> list[tuple[UUID, Emoted]]:
    sender = game.seats[seat].player
    assert sender is not None
    notice = Emoted(game.id, seat, sender, emote.slug, emote.text, emote.emoji)
    company = [each.player for each in game.seats if each.player and each.joined]
    return [(player.id, notice) for player in company if player.id != sender.id]


def _heard(deliveries: list[tuple[UUID, Emoted]]) -> list[tuple[UUID, Emoted]]:
    """Without those that a mute or a block stops."""
    if not deliveries:
        return []
    hearers = {hearer for hearer, _ in deliveries}
    senders = {notice.player.id for _, notice in deliveries}
    blocks = blocks_among(hearers | senders)
    deaf_to = {*_mutes(hearers, senders), *blocks, *(pair[::-1] for pair in blocks)}
    return [
        (hearer, notice)
        for hearer, notice in deliveries
        if deaf_to.isdisjoint([(hearer, None), (hearer, notice.player.id)])
    ]


@Read
def _emotes_named(slugs: Collection[str]) -> QuerySet[Emote]:
    return emotes_in_use().filter(slug__in=slugs)


@Read
def _mutes(hearers: Collection[UUID], senders: Collection[UUID]) -> QuerySet[Mute, Any]:
    mutes = Mute.objects.filter(Q(muted=None) | Q(muted__in=senders), player__in=hearers)
    return mutes.values_list("player", "muted")
