from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

import msgspec
from django.db import transaction
from django.http import HttpResponse
from rest_framework.request import Request

from accounts import deletion, players, profiles
from accounts.api.sign_ins import Email, Password, remembering_device
from accounts.auth import credentials
from accounts.auth.authentication import Caller, caller_of, player_of
from accounts.auth.scopes import Scope, as_text, check_scope, needs_scope
from accounts.models import LONGEST_ITEM_SLUG, Player
from accounts.shapes import PlayerRef
from common.api import ApiView, Input, Page, PublicView, no_content, operation, reply

OWNER_REFUSALS = ["wrong_password", "player_is_staff"]

ItemSlug = Annotated[str, msgspec.Meta(max_length=LONGEST_ITEM_SLUG)]


class Wearing(msgspec.Struct, frozen=True):
    """The slug of the item in each slot, or null."""

    avatar: str | None
    card_back: str | None
    table: str | None


class WearingChange(Input, frozen=True):
    """The slug of an item that you own, or empty to wear none. Other slots stay as they are."""

    avatar: ItemSlug | None = None
    card_back: ItemSlug | None = None
    table: ItemSlug | None = None


class Me(msgspec.Struct):
    """`scope` is this token's. Without `account` in it, the email and password fields are null.

    `next_rename_at` is null unless you must wait until then to change your name.
    """

    id: UUID
    name: str
    guest: bool
    created_at: datetime
    scope: str
    avatar: str | None
    wearing: Wearing
    country: str | None = None
    next_rename_at: datetime | None = None
    email: str | None = None
    email_verified: bool | None = None
    has_password: bool | None = None

    @classmethod
    def of(cls, player: Player, caller: Caller) -> Self:
        scopes = caller.access.scopes
        shown = PlayerRef.of(player)
        me = cls(
            id=player.id,
            name=player.name,
            guest=player.is_guest,
            created_at=player.created_at,
            scope=as_text(scopes),
            avatar=shown.avatar,
            wearing=Wearing(shown.avatar, shown.card_back, shown.table),
        )
        me.country, me.next_rename_at = player.country or None, profiles.next_rename_at(player)
        if Scope.ACCOUNT in scopes:
            me.email = player.email or None
            me.email_verified = player.email_verified_at is not None
            me.has_password = player.has_usable_password()
        return me


class ProfileChange(Input, frozen=True):
    """`country` is a code from `/countries`, or empty to show none."""

    name: Annotated[str, msgspec.Meta(max_length=200)] | None = None
    country: Annotated[str, msgspec.Meta(max_length=2)] | None = None
    wearing: WearingChange | None = None


class Country(msgspec.Struct, frozen=True):
    code: str
    name: str


class PasswordChange(Input, frozen=True):
    new_password: Password
    password: Password | None = None


class EmailChange(Input, frozen=True):
    email: Email | None
    password: Password | None = None


class MeView(ApiView):
    @operation("get_me", answers={200: Me})
    def get(self, request: Request) -> HttpResponse:
        return reply(Me.of(player_of(request), caller_of(request)))

    @operation(
        "change_profile",
        answers={200: Me},
        refusals={
            403: ["insufficient_scope", "registration_required", "not_owned"],
            409: ["name_taken", "renamed_recently"],
        },
    )
    def patch(self, request: Request, body: ProfileChange) -> HttpResponse:
        """Changes all that you send, or nothing. A new name needs the `account` scope too.

        You can change your name once in 30 days. The old one is held for you for 90.
        """
        caller = caller_of(request)
        with transaction.atomic():
            if body.country is not None:
                profiles.choose_country(caller.pk, body.country)
            if body.name is not None:
                check_scope(caller.access.scopes, Scope.ACCOUNT)
                profiles.choose_name(caller.pk, body.name)
            if body.wearing is not None:
                slots = msgspec.structs.asdict(body.wearing).items()
                players.wear(caller.pk, {slot: slug for slot, slug in slots if slug is not None})
        return reply(Me.of(player_of(request), caller))

    @needs_scope(Scope.ACCOUNT)
    @operation("delete_account", answers={204: None}, refusals={403: ["player_is_staff"]})
    def delete(self, request: Request) -> HttpResponse:
        """Resigns your live games and erases your personal data, for good. Coins are forfeit."""
        player_id = caller_of(request).pk
        deletion.delete_account(player_id, actor_id=player_id)
        return no_content()


class CountriesView(PublicView):
    @operation("list_countries", answers={200: Page[Country]})
    def get(self, request: Request) -> HttpResponse:
        """The countries that a profile can show, all on one page, with their English names."""
        return reply(Page([Country(*each) for each in profiles.countries().items()], None))


class PasswordView(ApiView):
    @needs_scope(Scope.ACCOUNT)
    @operation(
        "change_password",
        answers={204: None},
        refusals={403: [*OWNER_REFUSALS, "registration_required"]},
    )
    def put(self, request: Request, body: PasswordChange) -> HttpResponse:
        """Signs out every other device. `password` is the current one, if you have one."""
        credentials.change_password(
            player_of(request),
            current=body.password,
            new=body.new_password,
            device_id=caller_of(request).device_id,
        )
        return remembering_device(request, no_content())


class EmailView(ApiView):
    @needs_scope(Scope.ACCOUNT)
    @operation(
        "change_email",
        answers={200: Me},
        refusals={403: [*OWNER_REFUSALS, "registration_required"]},
    )
    def put(self, request: Request, body: EmailChange) -> HttpResponse:
        """Null removes the address. A new one is sent a link to verify it, if mail is set up."""
        player = credentials.change_email(
            player_of(request), body.email or "", password=body.password
        )
        return reply(Me.of(player, caller_of(request)))
