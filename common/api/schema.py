"""Describes each `@operation` in OpenAPI, from the msgspec types that it really uses."""

from collections.abc import Iterator
from http import HTTPStatus
from inspect import getdoc
from types import NoneType
from typing import Any, get_args

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent

from common.api.components import Component, Schema, describe, reference
from common.api.idempotency import MAX_KEY_LENGTH
from common.api.operations import Operation
from common.api.problems import PROBLEM_JSON
from common.api.replies import JSON
from common.api.streams import EVENT_STREAM

STAFF = "staff"
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Makes a retry safe: for a day, the same key and request get the first answer.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}
LAST_EVENT_ID = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "Where a stream resumes. It overrides `after`.",
    "schema": {"type": "string", "pattern": "^(0|[1-9][0-9]{0,8})$"},
}
RETRY_AFTER = {
    "Retry-After": {"description": "Seconds.", "required": True, "schema": {"type": "integer"}}
}
SHARED_REFUSALS = {
    "4XX": "A refusal that many requests can meet, such as a bad token or an unknown id",
    "503": "Send the same request again after `Retry-After`",
}


class CsvFile:
    """Stands in an operation's `answers` for a file made by `spreadsheets.csv_response`."""


class OperationSchema(AutoSchema):
    @property
    def declared(self) -> Operation:
        operation: Operation = getattr(self.view, self.method.lower()).operation
        return operation

    def get_operation_id(self) -> str:
        return self.declared.name

    def get_summary(self) -> str:
        words = self.declared.name.capitalize().split("_")
        return " ".join(word.title() if word in ("apple", "google") else word for word in words)

    def get_tags(self) -> list[str]:
        return (
            [STAFF] if "staff_only" in self.declared.refusals.get(403, ()) else super().get_tags()
        )

    def get_description(self) -> str:  # type: ignore[override]
        return getdoc(getattr(self.view, self.method.lower())) or ""

    def get_auth(self) -> list[Schema]:
        """`config.openapi.document` adds the scopes, and describes the schemes."""
        tokens: list[Any] = self.view.get_authenticators()
        return [*({"bearer": []} for _ in tokens), *({} for token in tokens if token.is_optional)]

    def get_request_serializer(self) -> Any:
        return {}  # There are none, and looking for one would log an error for every endpoint.

    get_response_serializers = get_request_serializer

    def get_operation(self, *args: Any, **kwargs: Any) -> Schema | None:
        if operation := super().get_operation(*args, **kwargs):
            if parameters := [*operation.get("parameters", ()), *self._parameters()]:
                operation["parameters"] = parameters
            if body := self.declared.body:
                content = {JSON: self._media(body, is_answer=False)}
                is_required = NoneType not in get_args(body)
                operation["requestBody"] = {"required": is_required, "content": content}
            operation["responses"] = self._responses()
        return operation

    def _parameters(self) -> Iterator[Schema]:
        if query := self.declared.query:
            _, (fields, *others) = describe(query, is_answer=False, is_query=True)
            self._register(others)
            for name, schema in fields.schema["properties"].items():
                yield _query_parameter(name, schema, name in fields.schema["required"])
        if self.declared.takes_idempotency_key:
            yield IDEMPOTENCY_KEY
        if self.declared.streams:
            yield LAST_EVENT_ID

    def _responses(self) -> Schema:
        responses: Schema = {}
        for status, kind in self.declared.answers.items():
            responses[str(status)] = {"description": HTTPStatus(status).phrase}
            if kind is CsvFile:
                responses[str(status)]["content"] = {"text/csv": {"schema": {"type": "string"}}}
            elif kind is not None:
                responses[str(status)]["content"] = {JSON: self._media(kind)}
        if streamed := self.declared.streams:
            responses["200"]["content"][EVENT_STREAM] = self._media(streamed)
        for status, codes in self.declared.refusals.items():
            responses[str(status)] = _refusal(str(status), ", ".join(f"`{c}`" for c in codes))
        for statuses, description in SHARED_REFUSALS.items():
            responses.setdefault(statuses, _refusal(statuses, description))
        return responses

    def _media(self, kind: Any, *, is_answer: bool = True) -> Schema:
        schema, components = describe(kind, is_answer=is_answer)
        self._register(components)
        return {"schema": schema}

    def _register(self, components: list[Component]) -> None:
        """The registry warns of two classes with one name."""
        for name, kind, schema in components:
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, kind)
            self.registry.register_on_missing(component)


def _query_parameter(name: str, schema: Schema, is_required: bool) -> Schema:
    if schema.get("default", ...) is None:  # A query has no null: the parameter is left out.
        del schema["default"]
        schema |= schema.pop("anyOf")[0]
    told = {"description": schema.pop("description")} if "description" in schema else {}
    return {"name": name, "in": "query", "required": is_required, "schema": schema, **told}


def _refusal(status: str, description: str) -> Schema:
    content = {PROBLEM_JSON: {"schema": reference("Problem")}}
    headers = {"headers": RETRY_AFTER} if status in ("429", "503") else {}
    return {"description": description, "content": content, **headers}
