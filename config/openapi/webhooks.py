"""What the server posts to a webhook: one entry for each type of event."""

from common.api.components import Schema, describe
from common.api.replies import JSON
from operations.feed.events import ENVELOPES
from operations.webhooks.delivery import TestEvent

HEADERS = {
    "webhook-id": "The event's `id`. It is the same each time that the event is sent.",
    "webhook-timestamp": "When this attempt began, in seconds since 1970.",
    "webhook-signature": "As Standard Webhooks describes. While a secret rotates there are more.",
}
RESPONSES = {"2XX": {"description": "Delivered. After any other answer it is sent again."}}


def describe_into(schemas: Schema) -> Schema:
    """Gives the document's `webhooks`, and adds the components that they need."""
    described = {}
    for event in (*ENVELOPES.values(), TestEvent):
        schema, components = describe(event, is_answer=True)
        for name, _, component in components:
            schemas.setdefault(name, component)
        kind = event.__struct_config__.tag
        post = {
            "operationId": f"hear_{kind.replace('.', '_')}",
            "summary": event.__doc__,
            "parameters": [_header(name, text) for name, text in HEADERS.items()],
            "requestBody": {"required": True, "content": {JSON: {"schema": schema}}},
            "responses": RESPONSES,
        }
        described[kind] = {"post": post}
    return described


def _header(name: str, description: str) -> Schema:
    told = {"description": description, "schema": {"type": "string"}}
    return {"name": name, "in": "header", "required": True, **told}
