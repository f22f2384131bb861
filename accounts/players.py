"""Making and changing accounts."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from accounts import retries
from accounts.models import FormerName, Player, Renaming
from accounts.names import naming
from accounts.names.spelling import clean_name, generated_name
from accounts.passwords import hash_new_password
from accounts.signals import items_chosen, player_dressed, player_registered, player_renamed
from common import audit, clock
from common.db.reads import Read
from common.http.rate_limits import RateLimit
from common.refusals import Conflict, Forbidden, InvalidRequest, NotAuthenticated, token_needed

LONGEST_EMAIL = 254
# Each change is an event in the player's live games.
DRESSING = RateLimit("dressing", per_minute=60, detail="You are changing what you wear too often.")


def create_guest() -> Player:
    return Player.objects.create(
        name=generated_name("Guest"), is_guest=True, password=make_password(None)
    )


def register(
    *,
    name: str | None,
    password: str | None,
    email: str = "",
    guest_id: UUID | None = None,
    for_staff: bool = False,
) -> Player:
    """Makes an account, or turns a guest into one. With no password, only tokens can sign in.

    With no name it gets a generated one. `for_staff` allows the names that are reserved for them.
    """
    email = clean_email(email)
    hashed = make_password(None) if password is None else hash_new_password(password)
    with transaction.atomic():
        player = lock_player(guest_id) if guest_id else Player(is_guest=True)
        if not player.is_guest or player.deleted_at:
            raise Conflict("already_registered", "You already have an account.")
        player.email, player.password, player.is_guest = email, hashed, False
        player.registered_at = clock.now()
        _save_as(player, name, for_staff=for_staff)
        if guest_id:
            announce_name(guest_id)
        player_registered.send(Player, player=player)
    return player


@transaction.atomic
def rename(player_id: UUID, name: str | None, *, is_forced: bool) -> Player:
    """With no name it gets a generated one."""
    player = lock_player(player_id)
    former = {field: getattr(player, field) for field in ("name", "search_key", "look_key")}
    _save_as(player, name, for_staff=player.is_staff)
    FormerName.objects.create(player=player, is_forced=is_forced, **former)
    announce_name(player_id)
    return player


@transaction.atomic
def announce_name(player_id: UUID) -> None:
    """Other apps keep copies of it. A sweep comes back for any that they could not yet change."""
    _pass_name_on(lock_player(player_id), resume_at=None)


def _pass_name_on(player: Player, resume_at: UUID | None) -> None:
    Renaming.objects.filter(player=player).delete()
    answers = player_renamed.send(Player, player=player, resume_at=resume_at)
    if left := [place for _, place in answers if place]:
        Renaming.objects.create(player=player, resume_at=max(left))


@transaction.atomic
def wear(player_id: UUID, slugs: Mapping[str, str]) -> None:
    """Puts an item that they own in each of these slots, or with "", empties the slot."""
    DRESSING.spend(player_id)
    player = lock_player(player_id)
    chosen = {slot: slug for slot, slug in slugs.items() if slug}
    items_chosen.send(Player, player=player, slugs=chosen)
    dress(player, slugs)


def dress(player: Player, slugs: Mapping[str, str]) -> None:
    """Sets what a locked player wears in these slots, with "" for nothing."""
    changes = {slot: slug for slot, slug in slugs.items() if getattr(player, slot) != slug}
    for slot, slug in changes.items():
        setattr(player, slot, slug)
    if changes:
        player.save(update_fields=changes)
        player_dressed.send(Player, player=player)


def continue_renamings() -> None:
    retries.run_due(Renaming.objects.all(), _resume_renaming)


@transaction.atomic
def _resume_renaming(renaming: Renaming) -> None:
    player = lock_player(renaming.player_id)
    # Read again under the lock, since a newer name starts from the top.
    if latest := Renaming.objects.filter(player=player).first():
        _pass_name_on(player, latest.resume_at)


@transaction.atomic
def make_administrator(player: Player) -> None:
    require_registered(player)
    if not player.is_superuser:
        player.is_staff = player.is_superuser = True
        player.save(update_fields=["is_staff", "is_superuser"])
        audit.record("make_administrator", player, actor_id=None)


def lock_player(player_id: UUID) -> Player:
    if not (found := _lock_in_order([player_id])):
        raise Player.DoesNotExist
    return found[0]


def lock_active_player(player_id: UUID) -> Player:
    """For a request that would store personal data, and may have been overtaken by a deletion."""
    if not (player := lock_player(player_id)).is_active:
        raise token_needed()
    return player


def lock_players(player_ids: Collection[UUID]) -> dict[UUID, Player]:
    return {player.id: player for player in _lock_in_order(player_ids)}


@Read
def _lock_in_order(player_ids: Collection[UUID]) -> QuerySet[Player]:
    # `no_key`, or every insert of a row that refers to these players would wait too.
    return Player.objects.filter(pk__in=player_ids).order_by("pk").select_for_update(no_key=True)


def lock_unchanged(player: Player) -> Player:
    """Passwords are checked outside transactions. This refuses if the check has since gone stale,
    because the password was changed or the account deleted."""
    locked = lock_player(player.id)
    if locked.password != player.password or not locked.is_active:
        raise NotAuthenticated("not_authenticated", "This account has just changed. Sign in again.")
    return locked


def require_registered(player: Player) -> None:
    if player.is_guest:
        raise Forbidden("registration_required", "This needs a registered account, not a guest's.")


def clean_email(typed: str) -> str:
    email = typed.strip().lower()
    try:
        if email:
            validate_email(email)
            MaxLengthValidator(LONGEST_EMAIL)(email)  # Lower case can be longer, as with İ.
    except ValidationError:
        raise InvalidRequest("This is not an email address.", field="/email") from None
    return email


def _save_as(player: Player, name: str | None, *, for_staff: bool) -> None:
    if name is None:
        player.name = generated_name("Player")
    else:
        player.name = clean_name(name)
        naming.require_available(player.name, player, for_staff=for_staff)
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise naming.name_taken() from None
