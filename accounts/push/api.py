import re
from datetime import datetime
from typing import Annotated, Literal, Self, cast
from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from accounts.auth.scopes import Scope, needs_scope
from accounts.push import targets
from accounts.push.models import Target, is_apple
from common.api import ApiView, Input, no_content, operation, reply
from common.languages import languages_of
from common.refusals import InvalidRequest

PushService = Literal["fcm", "fcm_fid", "apns", "apns_sandbox"]


class PushToken(Input, frozen=True):
    """FCM's registration token or installation ID, or APNs' device token in hexadecimal."""

    service: PushService
    token: Annotated[str, msgspec.Meta(max_length=2000, pattern=r"^[!-~]+$")]


class PushRegistration(msgspec.Struct):
    device: UUID
    service: PushService
    registered_at: datetime

    @classmethod
    def of(cls, target: Target) -> Self:
        return cls(target.device_id, cast(PushService, target.service), target.registered_at)


class PushView(ApiView):
    @needs_scope(Scope.READ)
    @operation("register_push", answers={200: PushRegistration}, refusals={409: ["not_configured"]})
    def put(self, request: Request, body: PushToken) -> HttpResponse:
        """Sends this sign-in's pushes there, until it ends. Call it at every launch.

        Announcements are pushed in this request's `Accept-Language`, where they have it.
        """
        caller, token = caller_of(request), body.token.strip()
        if is_apple(body.service) and not re.fullmatch("[0-9a-f]+", token := token.lower()):
            raise InvalidRequest("An APNs token is its bytes in hexadecimal.", field="/token")
        app_id = caller.access.sign_in_app_id
        target = targets.register(
            caller.device_id,
            app_id,
            service=body.service,
            token=token,
            languages=languages_of(request),
        )
        return reply(PushRegistration.of(target))

    @needs_scope(Scope.READ)
    @operation("unregister_push", answers={204: None})
    def delete(self, request: Request) -> HttpResponse:
        """Stops this sign-in's pushes. Signing out does too."""
        targets.unregister(caller_of(request).device_id)
        return no_content()
