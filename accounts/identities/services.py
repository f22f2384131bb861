"""An identity is found by its provider's id alone. An email address never joins two accounts."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from accounts import players
from accounts.identities import apple_grants
from accounts.identities.models import Identity, UsedNonce
from accounts.identities.providers import TITLES, Proof, invalid_token
from accounts.models import Player
from common.refusals import Conflict
from common.wording import say


def find(proof: Proof) -> Identity | None:
    found = Identity.objects.filter(provider=proof.provider, subject=proof.subject)
    return found.select_related("player").first()


@transaction.atomic
def sign_in(proof: Proof, *, name: str | None) -> tuple[Identity, bool]:
    """Also says whether this made an account. `name` is used only then."""
    _use_nonce(proof)
    if identity := find(proof):
        return identity, False
    try:
        with transaction.atomic():
            return _attach(proof, players.register(name=name, password=None)), True
    except Conflict:
        if identity := find(proof):  # Another device was first.
            return identity, False
        raise


@transaction.atomic
def link(player: Player, proof: Proof, *, name: str | None) -> Identity:
    """A guest becomes a registered player. `name` is used only then."""
    _use_nonce(proof)
    player = players.lock_unchanged(player)
    if (identity := find(proof)) and identity.player_id == player.id:
        return identity
    identity = _attach(proof, player)
    if player.is_guest:
        identity.player = players.register(name=name, password=None, guest_id=player.id)
    return identity


@transaction.atomic
def unlink(player: Player, provider: str) -> None:
    player = players.lock_unchanged(player)
    leaving = player.identities.filter(provider=provider)
    has_other_way = player.has_usable_password() or player.identities.exclude(provider=provider)
    if leaving and not has_other_way:
        raise Conflict("last_sign_in", "This is your only way to sign in. Set a password first.")
    forget(leaving)


def forget(identities: QuerySet[Identity]) -> None:
    apple_grants.give_up(identities)
    identities.delete()


def _use_nonce(proof: Proof) -> None:
    """A refusal later in the transaction gives it back, so a taken name can be corrected."""
    _, is_first = UsedNonce.objects.get_or_create(
        digest=proof.nonce_digest, defaults={"expires_at": proof.expires_at}
    )
    if not is_first:
        raise invalid_token("it has been used before")


def _attach(proof: Proof, player: Player) -> Identity:
    try:
        with transaction.atomic():
            return player.identities.create(provider=proof.provider, subject=proof.subject)
    except IntegrityError:
        detail = say(
            "That {provider} account belongs to another player.",
            provider=TITLES[proof.provider],
        )
        raise Conflict("identity_taken", detail) from None
