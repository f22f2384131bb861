from uuid import UUID

from django.db import transaction

from accounts.clients import verdicts
from accounts.clients.models import AppCredentials, ClientApp
from common import audit
from common.realtime import wakeups

RESTRICTIONS = "restrictions"


def approve(app: ClientApp, *, actor_id: UUID | None, reason: str) -> None:
    """Also ends a suspension. The app's sign-ins were kept, and work again."""
    _set_status(app, ClientApp.Status.APPROVED, "approve_app", actor_id, reason)


@transaction.atomic
def suspend(app: ClientApp, *, actor_id: UUID | None, reason: str) -> None:
    """Its tokens stop working but are kept, because a guest has no other way into their account."""
    _set_status(app, ClientApp.Status.SUSPENDED, "suspend_app", actor_id, reason)
    _check_listeners(app)


def change(app: ClientApp, columns: list[str]) -> None:
    """Saving every column could undo a suspension made in the meantime."""
    app.save(update_fields=columns)
    if "scopes" in columns:
        _check_listeners(app)


@transaction.atomic
def save_credentials(credentials: AppCredentials, *, actor_id: UUID, changed: list[str]) -> None:
    """The log names the fields that changed, and never their values."""
    credentials.save()
    verdicts.of(credentials).delete()
    app, service = credentials.app, str(credentials)
    audit.record("set_credentials", app, actor_id=actor_id, service=service, changed=changed)


@transaction.atomic
def remove_credentials(credentials: AppCredentials, *, actor_id: UUID) -> None:
    audit.record("remove_credentials", credentials.app, actor_id=actor_id, service=str(credentials))
    verdicts.of(credentials).delete()
    credentials.delete()


@transaction.atomic
def _set_status(
    app: ClientApp, status: str, action: str, actor_id: UUID | None, reason: str
) -> None:
    if ClientApp.objects.filter(pk=app.pk).exclude(status=status).update(status=status):
        audit.record(action, app, actor_id=actor_id, reason=reason)


def _check_listeners(app: ClientApp) -> None:
    wakeups.send_on_commit(RESTRICTIONS, [wakeups.Wakeup(app.pk.encode(), 1)])
