from functools import cache
from threading import Lock
from typing import Any, get_args

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_GET
from drf_spectacular.generators import SchemaGenerator

from accounts.api.events import AnyNotice
from accounts.auth.scopes import DELEGABLE, scope_needed
from accounts.service_keys.scopes import scopes_admitted
from common.api.components import Schema, nodes_of, reference
from common.api.replies import JSON, encode
from common.api.schema import STAFF
from config.openapi import examples, generators, problems, webhooks
from games.play.viewing.visibility import GameEvent
from games.rules import PlayerMove, SeatedMove
from operations.feed.events import FeedEvent

FIRST_TAGS = ("auth", "games", "me")
UNIONS = {
    "PlayerMove": PlayerMove,
    "SeatedMove": SeatedMove,
    "GameEvent": GameEvent,
    "PlayerEvent": AnyNotice,
    "FeedEvent": FeedEvent,
}

# drf-spectacular is not safe on two threads at once.
_generating = Lock()


@require_GET
def serve(request: HttpRequest) -> HttpResponse:
    with _generating:
        return HttpResponse(_encoded(), content_type=JSON)


@cache
def _encoded() -> bytes:
    return encode(SchemaGenerator().get_schema(public=True))


def finish(result: Schema, generator: Any, **_: Any) -> Schema:
    """drf-spectacular's post-processing hook."""
    handlers = [getattr(view.cls, method.lower()) for *_, method, view in generator.endpoints]
    handlers = [handler for handler in handlers if hasattr(handler, "operation")]
    by_name = {handler.operation.name: handler for handler in handlers}
    schemas = result["components"]["schemas"]

    _name_unions(result)
    schemas |= problems.schemas([handler.operation for handler in handlers])
    result["components"]["securitySchemes"] = _security_schemes()
    for methods in result["paths"].values():
        for method, operation in methods.items():
            handler = by_name[operation["operationId"]]
            _add_scope(operation, method.upper(), handler)
            examples.add_to_refusals(operation["responses"], handler.operation.refusals, schemas)
    result["webhooks"] = webhooks.describe_into(schemas)
    generators.prepare(result)
    examples.add_to(schemas)
    result["tags"] = _tags(result["paths"])
    result["components"]["schemas"] = dict(sorted(schemas.items()))
    return result


def _tags(paths: Schema) -> list[Schema]:
    """In the order in which a client developer needs them."""
    used = {tag for methods in paths.values() for of in methods.values() for tag in of["tags"]}
    names = [*FIRST_TAGS, *sorted(used - {*FIRST_TAGS, STAFF})]
    for_staff = {"name": STAFF, "description": "These need a staff token, or some a service key."}
    return [*({"name": name} for name in names), for_staff]


def _name_unions(document: Schema) -> None:
    """Each becomes one `oneOf` component, for which a generator makes one type."""
    names = {
        frozenset(reference(kind.__name__)["$ref"] for kind in get_args(union)): name
        for name, union in UNIONS.items()
    }
    for node in [node for node in nodes_of(document) if "discriminator" in node]:
        node["oneOf"] = node.pop("anyOf")
        if name := names.get(frozenset(node["discriminator"]["mapping"].values())):
            union = {key: node.pop(key) for key in ("oneOf", "discriminator")}
            document["components"]["schemas"][name] = union
            node |= reference(name)


def _security_schemes() -> Schema:
    flow = {
        "authorizationUrl": reverse("oauth-authorize"),
        "tokenUrl": reverse("oauth-token"),
        "refreshUrl": reverse("oauth-token"),
        "scopes": {scope.value: scope.label for scope in DELEGABLE},
    }
    return {
        "bearer": {
            "type": "http",
            "scheme": "bearer",
            "description": "An access token from `/auth`, the admin or `meldhouse token`.",
        },
        "service_key": {
            "type": "http",
            "scheme": "bearer",
            "description": "A backend's key, from the admin or `meldhouse service_key`.",
        },
        "oauth": {
            "type": "oauth2",
            "description": "A public client, with PKCE (S256). Paying also needs `spend`.",
            "flows": {"authorizationCode": flow},
        },
    }


def _add_scope(operation: Schema, method: str, handler: object) -> None:
    if {"bearer": []} not in operation.get("security", ()):
        operation["security"] = []
        return
    scope = scope_needed(method, handler)
    scopes = [scope.value] if scope else []
    is_delegable = STAFF not in operation["tags"] and (scope is None or scope in DELEGABLE)
    operation["security"] = [
        {"bearer": scopes},
        *([{"oauth": scopes}] if is_delegable else []),
        *({"service_key": [each.value]} for each in scopes_admitted(handler)),
        *([{}] if {} in operation["security"] else []),
    ]
