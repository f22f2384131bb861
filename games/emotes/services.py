from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import inbox
from accounts.blocking.selectors import blocks_among
from accounts.players import lock_player
from accounts.sanctions.models import Scope
from accounts.sanctions.services import require_unsanctioned
from accounts.selectors import player_or_404
from common import clock
from common.http.rate_limits import RateLimit
from common.refusals import Conflict, Forbidden, InvalidRequest, Refusal
from common.wording import say
from economy.shop import owning
from economy.shop.models import Item
from games.emotes.models import Emote, Mute
from games.emotes.notices import Emoted
from games.play import store
from games.play.models import Game
from games.play.snapshots import GameSnapshot
from games.play.viewing.access import as_seated

EMOTING = RateLimit("emotes", per_minute=20, detail="You have sent too many emotes.")
TIME_FOR_GOODBYES = timedelta(minutes=10)
MOST_MUTES = 1000


def emotes_in_use() -> QuerySet[Emote]:
    return Emote.objects.filter(is_in_use=True).select_related("pack")


def emotes_of(player_id: UUID) -> QuerySet[Emote]:
    packs = Item.objects.filter(owning.owned_by(player_id))
    return emotes_in_use().filter(Q(pack=None) | Q(pack__in=packs))


def send(player_id: UUID, game_id: UUID, slug: str) -> None:
    """The sender is never told who did not hear it."""
    game, seat = as_seated(store.load_game(game_id), player_id)
    emote = _emote_to_send(player_id, slug)
    _require_company(game)
    require_unsanctioned(player_id, Scope.EMOTES)
    EMOTING.spend(player_id)
    sender = game.seats[seat].player
    assert sender is not None
    notice = Emoted(game.id, seat, sender, emote.slug, emote.text, emote.emoji)
    if hearers := _hearers(game, player_id):
        inbox.notify([(hearer, notice) for hearer in hearers])


@transaction.atomic
def mute(player_id: UUID, muted_id: UUID | None) -> None:
    """With None, it mutes everyone."""
    if muted_id == player_id:
        raise Refusal("not_for_oneself", "You cannot mute yourself.")
    lock_player(player_id)
    if muted_id:
        player_or_404(muted_id, active_only=True)
        if Mute.objects.filter(player=player_id).exclude(muted=muted_id).count() >= MOST_MUTES:
            detail = say("You can mute at most {most:,} players.", most=MOST_MUTES)
            raise Conflict("too_many_mutes", detail)
    Mute.objects.get_or_create(player_id=player_id, muted_id=muted_id)


def unmute(player_id: UUID, muted_id: UUID | None) -> None:
    Mute.objects.filter(player=player_id, muted=muted_id).delete()


def _emote_to_send(player_id: UUID, slug: str) -> Emote:
    if (emote := emotes_in_use().filter(slug=slug).first()) is None:
        raise InvalidRequest("There is no such emote.", field="/emote")
    if emote.pack and not owning.owns(player_id, emote.pack):
        raise Forbidden("not_owned", say("You do not own “{name}”.", name=emote.pack.name))
    return emote


def _require_company(game: GameSnapshot) -> None:
    """Before the deal a ranked opponent is hidden, and an invited one has agreed to nothing."""
    if game.state is None:
        raise Conflict("not_started", "No cards have been dealt.")
    long_over = Game.objects.filter(pk=game.id, settled_at__lt=clock.now() - TIME_FOR_GOODBYES)
    if not game.is_live and long_over.exists():
        raise Conflict("table_closed", "This game ended too long ago for emotes.")


def _hearers(game: GameSnapshot, sender_id: UUID) -> set[UUID]:
    seated = {each.player.id for each in game.seats if each.player and each.joined}
    muting = Mute.objects.filter(Q(muted=None) | Q(muted=sender_id), player__in=seated)
    blocked = {pk for pair in blocks_among(seated) if sender_id in pair for pk in pair}
    return seated - {sender_id, *blocked, *muting.values_list("player", flat=True)}
