from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Device
from accounts.push.models import Target, credentials_for
from accounts.sanctions.models import Sanction, Scope
from common.refusals import NotAuthenticated

# So that no account can multiply what one invitation sends.
MAX_TARGETS = 10


def targets_of(player_id: UUID) -> QuerySet[Target]:
    return Target.objects.filter(device__player=player_id).order_by("-registered_at")


@transaction.atomic
def register(
    device_id: UUID, app_id: str, *, service: str, token: str, languages: Sequence[str] = ()
) -> Target:
    """Takes the token from any other sign-in, in case that one never signed out."""
    credentials_for(service).require(app_id)
    device = Device.objects.filter(pk=device_id).select_for_update(no_key=True).first()
    if device is None:
        raise NotAuthenticated("not_authenticated", "This sign-in has ended.")
    Target.objects.filter(device=device).exclude(token=token).delete()
    (target,) = Target.objects.bulk_create(
        [Target(token=token, service=service, device=device, languages=" ".join(languages))],
        update_conflicts=True,
        unique_fields=["token"],
        update_fields=["service", "device", "languages", "registered_at"],
    )
    if surplus := list(targets_of(device.player_id).values_list("pk", flat=True)[MAX_TARGETS:]):
        targets_of(device.player_id).filter(pk__in=surplus).delete()
    return target


def unregister(device_id: UUID) -> None:
    Target.objects.filter(device=device_id).delete()


def reachable(at: datetime | None = None) -> QuerySet[Target]:
    """A ban keeps a player's sign-ins for when it ends, so it is asked for here."""
    bans = Sanction.objects.barring(Scope.SIGN_IN, at).filter(player=OuterRef("device__player"))
    return Target.objects.filter(
        ~Exists(bans), device__app__is_approved=True, device__player__is_active=True
    )
