from datetime import datetime
from typing import Annotated, Self, cast

import msgspec
from django.db import transaction
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.api.me import OWNER_REFUSALS
from accounts.api.sign_ins import (
    APP_REFUSALS,
    Password,
    SignInRequest,
    TypedName,
    app_of,
    signed_in,
    source_of,
)
from accounts.auth.authentication import caller_of, player_of
from accounts.auth.credentials import confirm_owner
from accounts.auth.limits import SIGN_INS_BY_ADDRESS, SIGN_UPS_BY_ADDRESS
from accounts.auth.scopes import Scope, needs_scope
from accounts.auth.tokens import Tokens
from accounts.identities import apple_events, apple_grants, services
from accounts.identities.models import Identity
from accounts.identities.providers import (
    APPLE,
    GOOGLE,
    OPENID,
    Proof,
    Provider,
    ProviderName,
    verify,
)
from accounts.shapes import PlayerRef
from common.api import (
    ApiView,
    Input,
    Page,
    PageQuery,
    PublicView,
    no_content,
    operation,
    paginate,
    reply,
)
from common.http.addresses import address_of
from common.http.rate_limits import RateLimit

BAD_EVENTS_BY_ADDRESS = RateLimit(
    "sign-in-event", per_minute=120, detail="Too many refused notifications."
)

IdToken = Annotated[str, Meta(max_length=8192, pattern=r"^[!-~]+$")]
Nonce = Annotated[
    str,
    Meta(
        min_length=16,
        max_length=200,
        description="Random, and new each time. Give the provider its SHA-256, in hex.",
    ),
]
AppleCode = Annotated[
    str, Meta(min_length=1, max_length=1000, description="Lets the server revoke the grant later.")
]
RedirectUri = Annotated[str, Meta(max_length=2000, description="If Apple's web flow was used.")]

TOKEN_REFUSALS = {422: ["invalid_identity_token"], 503: ["provider_unavailable"]}
SIGN_IN_REFUSALS = {403: APP_REFUSALS, 409: ["not_configured", "name_taken"], **TOKEN_REFUSALS}
LINK_REFUSALS = {
    403: OWNER_REFUSALS,
    409: ["not_configured", "name_taken", "identity_taken"],
    **TOKEN_REFUSALS,
}
UNLINK_REFUSALS = {409: ["last_sign_in"]}


class GoogleSignInRequest(SignInRequest, frozen=True, kw_only=True):
    id_token: IdToken
    nonce: Nonce
    name: TypedName | None = None


class AppleSignInRequest(GoogleSignInRequest, frozen=True, kw_only=True):
    authorization_code: AppleCode
    redirect_uri: RedirectUri = ""


class GoogleLinkRequest(Input, frozen=True, kw_only=True):
    id_token: IdToken
    nonce: Nonce
    name: TypedName | None = None
    password: Password | None = None


class AppleLinkRequest(GoogleLinkRequest, frozen=True, kw_only=True):
    authorization_code: AppleCode
    redirect_uri: RedirectUri = ""


class AppleEvent(msgspec.Struct, frozen=True):
    """Apple may add fields."""

    payload: IdToken


class EventTaken(msgspec.Struct):
    pass


class LinkedIdentity(msgspec.Struct):
    provider: ProviderName
    player: PlayerRef
    linked_at: datetime

    @classmethod
    def of(cls, identity: Identity) -> Self:
        provider = cast(ProviderName, identity.provider)
        return cls(provider, PlayerRef.of(identity.player), identity.linked_at)


class AppleSignInView(PublicView):
    calls_outside = "apple_sign_in"

    @operation(
        "sign_in_with_apple",
        answers={200: Tokens, 201: Tokens},
        refusals=SIGN_IN_REFUSALS,
        keep_answer=False,
    )
    def post(self, request: Request, body: AppleSignInRequest) -> HttpResponse:
        """201 means a new account, called `name` or else given one. A token works only once."""
        return _sign_in(request, APPLE, body)


class AppleEventsView(PublicView):
    calls_outside = "apple_sign_in"

    @operation(
        "take_apple_sign_in_event",
        answers={200: EventTaken},
        refusals={409: ["not_configured"], **TOKEN_REFUSALS},
        keep_answer=False,
    )
    def post(self, request: Request, client_id: str, body: AppleEvent) -> HttpResponse:
        """For Apple to call: Sign in with Apple's server-to-server notifications."""
        with BAD_EVENTS_BY_ADDRESS.counting_failures(address_of(request)):
            apple_events.hear(client_id, body.payload)
        return reply(EventTaken())


class GoogleSignInView(PublicView):
    calls_outside = "google_sign_in"

    @operation(
        "sign_in_with_google",
        answers={200: Tokens, 201: Tokens},
        refusals=SIGN_IN_REFUSALS,
        keep_answer=False,
    )
    def post(self, request: Request, body: GoogleSignInRequest) -> HttpResponse:
        """201 means a new account, called `name` or else given one. A token works only once."""
        return _sign_in(request, GOOGLE, body)


class OpenIdSignInView(PublicView):
    calls_outside = GoogleSignInView.calls_outside  # Another lane would need more connections.

    @operation(
        "sign_in_with_oidc",
        answers={200: Tokens, 201: Tokens},
        refusals=SIGN_IN_REFUSALS,
        keep_answer=False,
    )
    def post(self, request: Request, body: GoogleSignInRequest) -> HttpResponse:
        """As with Google, but with the OpenID Connect issuer that is set up for this app."""
        return _sign_in(request, OPENID, body)


class IdentitiesView(ApiView):
    @needs_scope(Scope.ACCOUNT)
    @operation("list_identities", answers={200: Page[LinkedIdentity]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """The Apple, Google and OpenID Connect accounts that can sign in to yours."""
        linked = Identity.objects.filter(player=caller_of(request).pk).select_related("player")
        return reply(paginate(request, query, linked, order=["id"], show=LinkedIdentity.of))


class AppleLinkView(ApiView):
    calls_outside = "apple_sign_in"

    @needs_scope(Scope.ACCOUNT)
    @operation("link_apple", answers={200: LinkedIdentity}, refusals=LINK_REFUSALS)
    def put(self, request: Request, body: AppleLinkRequest) -> HttpResponse:
        """Needs `password` if you have one. A guest becomes registered, as `name` if given."""
        return _link(request, APPLE, body)

    @needs_scope(Scope.ACCOUNT)
    @operation("unlink_apple", answers={204: None}, refusals=UNLINK_REFUSALS)
    def delete(self, request: Request) -> HttpResponse:
        services.unlink(player_of(request), APPLE.name)
        return no_content()


class GoogleLinkView(ApiView):
    calls_outside = "google_sign_in"

    @needs_scope(Scope.ACCOUNT)
    @operation("link_google", answers={200: LinkedIdentity}, refusals=LINK_REFUSALS)
    def put(self, request: Request, body: GoogleLinkRequest) -> HttpResponse:
        """Needs `password` if you have one. A guest becomes registered, as `name` if given."""
        return _link(request, GOOGLE, body)

    @needs_scope(Scope.ACCOUNT)
    @operation("unlink_google", answers={204: None}, refusals=UNLINK_REFUSALS)
    def delete(self, request: Request) -> HttpResponse:
        services.unlink(player_of(request), GOOGLE.name)
        return no_content()


class OpenIdLinkView(ApiView):
    calls_outside = OpenIdSignInView.calls_outside

    @needs_scope(Scope.ACCOUNT)
    @operation("link_oidc", answers={200: LinkedIdentity}, refusals=LINK_REFUSALS)
    def put(self, request: Request, body: GoogleLinkRequest) -> HttpResponse:
        """Needs `password` if you have one. A guest becomes registered, as `name` if given."""
        return _link(request, OPENID, body)

    @needs_scope(Scope.ACCOUNT)
    @operation("unlink_oidc", answers={204: None}, refusals=UNLINK_REFUSALS)
    def delete(self, request: Request) -> HttpResponse:
        services.unlink(player_of(request), OPENID.name)
        return no_content()


def _sign_in(request: Request, provider: Provider, body: GoogleSignInRequest) -> HttpResponse:
    SIGN_INS_BY_ADDRESS.spend(address_of(request))
    app = app_of(request, body)
    proof = verify(provider, app.pk, id_token=body.id_token, nonce=body.nonce)
    if services.find(proof) is None:
        SIGN_UPS_BY_ADDRESS.spend(address_of(request))
    with transaction.atomic():
        identity, is_new = services.sign_in(proof, name=body.name)
        status = 201 if is_new else 200
        answer = signed_in(identity.player, app, body, status, source_of(request, body))
        _keep_grant(identity, proof, body)
    return answer


def _link(request: Request, provider: Provider, body: GoogleLinkRequest) -> HttpResponse:
    player, app_id = player_of(request), caller_of(request).access.sign_in_app_id
    confirm_owner(player, body.password)
    proof = verify(provider, app_id, id_token=body.id_token, nonce=body.nonce)
    identity = services.find(proof)
    if identity is None or identity.player_id != player.id:  # Otherwise this is a retry.
        with transaction.atomic():
            identity = services.link(player, proof, name=body.name)
            _keep_grant(identity, proof, body)
    return reply(LinkedIdentity.of(identity))


def _keep_grant(identity: Identity, proof: Proof, body: Input) -> None:
    if isinstance(body, AppleSignInRequest | AppleLinkRequest):
        code, redirect_uri = body.authorization_code, body.redirect_uri
        apple_grants.keep(identity, proof, code=code, redirect_uri=redirect_uri)
