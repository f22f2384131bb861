"""What a sign-in may do through its app."""

from functools import lru_cache

import msgspec

from accounts.auth.limits import REQUESTS_BY_PLAYER
from accounts.auth.scopes import scopes_in_force
from accounts.clients.models import BUILT_IN, OPERATOR, ClientApp
from accounts.service_keys.scopes import KEY_MARK
from common.http.rate_limits import RateLimit
from common.refusals import Forbidden, InvalidRequest


class Access(msgspec.Struct, frozen=True, gc=False):
    app_id: str
    scopes: frozenset[str]
    minimum_version: str
    rate_limits: tuple[RateLimit, ...]  # Each is counted by player.
    is_key: bool = False

    @property
    def sign_in_app_id(self) -> str:
        """The app for a sign-in that is made with this token's help."""
        return sign_in_app_of(self.app_id)


def sign_in_app_of(app_id: str) -> str:
    """The operator's tokens have no credentials of their own, and use the built-in app's."""
    return BUILT_IN if app_id == OPERATOR else app_id


# What `access_of` takes, as seen from a token.
ACCESS_COLUMNS = (
    "device__scopes",
    "device__app",
    "device__app__scopes",
    "device__app__minimum_version",
    "device__app__requests_per_minute",
)


@lru_cache(maxsize=4096)
def access_of(
    granted: str, app_id: str, allowed: str, minimum_version: str, per_minute: int | None
) -> Access:
    """The app's terms are read with every token, so a change to them binds the next request."""
    if granted.startswith(KEY_MARK):
        return Access(
            app_id, frozenset(granted.split()[1:]), "", (REQUESTS_BY_PLAYER,), is_key=True
        )
    own = [_rate_limit(app_id, per_minute)] if per_minute else []
    limits = (*own, REQUESTS_BY_PLAYER)
    return Access(app_id, scopes_in_force(granted, allowed), minimum_version, limits)


@lru_cache(maxsize=4096)
def _rate_limit(app_id: str, per_minute: int) -> RateLimit:
    detail = "Too many requests from this app."
    return RateLimit(f"app:{app_id}", per_minute=per_minute, detail=detail)


def app_for_direct_sign_in(client_id: str) -> ClientApp:
    app = ClientApp.objects.filter(pk=client_id).first()
    if app is None:
        raise InvalidRequest("No app has this `client_id`.", field="/client_id")
    require_approved(app)
    if not app.signs_in_directly:
        raise Forbidden("oauth_required", "This app must sign players in through OAuth.")
    return app


def require_approved(app: ClientApp) -> None:
    if app.status == ClientApp.Status.APPROVED:
        return
    if app.pk == BUILT_IN:
        raise Forbidden("client_id_required", "This server takes only the apps it has approved.")
    if app.status == ClientApp.Status.PENDING:
        raise Forbidden("app_not_approved", "The server's operator has yet to approve this app.")
    raise Forbidden("app_suspended", "The server's operator has suspended this app.")
